"""What a full run learns of each worker: whether to prefer them, and whether to flag them."""

from collections import defaultdict

import numpy as np

import aggregation
from aggregation.arrays import Floats
from metacrowd.database import batches, lock, writing
from metacrowd.projects.models import Project

FEWEST_FOR_TRUST = 5


def update_standing(
    project: Project, crowd: aggregation.Crowd, result: aggregation.Result, ms: Floats
) -> None:
    """`ms` has the time of each of the crowd's answers, or NaN."""
    if not len(ms):
        return
    workers = crowd.workers.tolist()
    signs = aggregation.suspects(crowd, _median_times(crowd, ms))
    flags = np.select(list(signs.values()), list(signs), "")
    known = crowd.by_worker() >= FEWEST_FOR_TRUST
    usual = np.median(result.reliability[known]) if known.any() else 1
    trusted = known & (result.reliability > usual) & (flags == "") & project.is_adaptive
    found = dict(zip(workers, zip(trusted.tolist(), flags.tolist(), strict=True), strict=True))
    changes = defaultdict(list)
    for pk, worker, *old in project.admissions.values_list("pk", "worker", "trusted", "work_flag"):
        if worker in found and found[worker] != tuple(old):
            changes[found[worker]].append(pk)
    for (is_trusted, flag), admissions in changes.items():
        for batch in batches(admissions, 20):  # few, since each waits for its worker's request
            with writing():
                lock("recruitment_admission", batch)
                project.admissions.filter(pk__in=batch).update(trusted=is_trusted, work_flag=flag)


def _median_times(crowd: aggregation.Crowd, ms: Floats) -> Floats:
    """One sort of keys that hold both the worker and the time, which is whole and under 2³²."""
    timed = ~np.isnan(ms)
    keys = np.sort(crowd.worker[timed] << 32 | ms[timed].astype(np.int64))
    counts = crowd.by_worker(timed).astype(np.intp)
    middle = (counts.cumsum() - counts + [(counts - 1) // 2, counts // 2])[:, counts > 0]
    medians = np.full(len(counts), np.nan)
    medians[counts > 0] = (keys[middle] % 2**32).mean(axis=0)
    return medians
