"""Making the record of each run, and keeping the latest fit."""

import pickle
import zlib
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import numpy as np

import aggregation
from metacrowd.projects.models import Project
from metacrowd.results.inputs import SCALE, Knowledge, Records, Traits, is_by, only
from metacrowd.results.models import Latest, Run
from metacrowd.results.run_records import PARTS, record

VERSION = version("metacrowd")
SETTINGS = ["method", "choices", "answers_per_task", "target_probability", "max_answers"]
SETTINGS += ["min_answers"]


def _new_run(project: Project, answers: int, basis: int | None) -> Run:
    settings = {name: getattr(project, name) for name in SETTINGS}
    settings |= {"scale": SCALE, "version": VERSION}
    return Run(project=project, settings=settings, answers=answers, basis=basis)


def quick_run(project: Project, rows: Records, traits: Traits, basis: int) -> Run:
    parts = {part: list(found.items()) for part, found in traits._asdict().items()}
    return record(_new_run(project, len(rows), basis), parts, rows)


def full_run(
    project: Project, rows: Records, known: Knowledge, fit: aggregation.Fit | None
) -> tuple[Run, dict[str, Any]]:
    """Return an unsaved run that holds what is new since the last, and the fields of `Latest`."""
    keys = rows["id"] << 20 | rows["revision"]
    now = {part: getattr(known, part) for part in PARTS}
    last = Latest.objects.filter(project=project, version=VERSION).values_list("seen").first()
    old_keys, old = pickle.loads(zlib.decompress(last[0])) if last else (keys[:0], {})
    inputs: dict[str, Any] = {
        part: [(key, value) for key, value in now[part].items() if before.get(key) != value]
        + [(key, None) for key in before if key not in now[part]]
        for part in PARTS
        for before in [old.get(part, {})]
    }
    new = only(rows, ~np.isin(keys, old_keys))
    counted = int((~is_by(rows, known.set_aside)).sum())
    seen = zlib.compress(pickle.dumps((keys, now)), 1)
    caches = {"version": VERSION, "fit": pickle.dumps(fit), "seen": seen}
    run = _new_run(project, counted, None)
    return record(run, inputs | {"whole": not last}, new), caches


def latest_fit(project: Project) -> tuple[int, aggregation.Fit] | None:
    """Return the latest full run's id and fit, unless another version made it, or it has none."""
    found = Latest.objects.filter(project=project, version=VERSION).values_list("run", "run__at")
    return _load_fit(project.pk, *row) if (row := found.first()) else None


@lru_cache(maxsize=16)
def _load_fit(project_id: int, *which: object) -> tuple[int, aggregation.Fit] | None:
    run, blob = Latest.objects.values_list("run", "fit").get(project_id=project_id)
    return (run, fit) if (fit := pickle.loads(blob)) else None
