"""What a full run learns of each worker: whether to prefer them, and whether to flag them."""

from collections import defaultdict
from statistics import median

import numpy as np

import aggregation
from metacrowd.database import batches, lock, writing
from metacrowd.projects.models import Project
from metacrowd.results.inputs import MS, WORKER, Row

FEWEST_FOR_TRUST = 5


def update_standing(
    project: Project, crowd: aggregation.Crowd, result: aggregation.Result, rows: list[Row]
) -> None:
    if not rows:
        return
    times = defaultdict(list)
    for row in rows:
        if row[MS] is not None:
            times[row[WORKER]].append(row[MS])
    workers = crowd.workers.tolist()
    signs = aggregation.suspects(crowd, [median(times[worker] or [np.nan]) for worker in workers])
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
