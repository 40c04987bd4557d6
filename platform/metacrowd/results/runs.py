"""The record of each run, from which its labels can be made again, and the latest fit."""

import json
import pickle
import zlib
from functools import lru_cache
from importlib.metadata import version
from typing import Any

import numpy as np

import aggregation
from metacrowd.accounts.models import User
from metacrowd.database import rows_with
from metacrowd.projects.models import Project
from metacrowd.results.inputs import (
    COLUMNS,
    ID,
    REVISION,
    SCALE,
    TASK,
    WORKER,
    Knowledge,
    Row,
    Traits,
    as_pretests,
    columns,
)
from metacrowd.results.models import Latest, Run

VERSION = version("metacrowd")
SETTINGS = ["method", "choices", "answers_per_task", "target_probability", "max_answers"]
SETTINGS += ["min_answers"]
# A memory test is kept by its id and not its score, which must go when its worker deletes it.
PARTS = ["gold", "memory_tests", "set_aside", "choices", "topics"]


def _pack(value: Any) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def _unpack(blob: bytes | memoryview) -> Any:
    return json.loads(zlib.decompress(blob))


def _new_run(project: Project, inputs: dict[str, Any], answers: int, basis: int | None) -> Run:
    settings = {name: getattr(project, name) for name in SETTINGS}
    settings |= {"scale": SCALE, "version": VERSION}
    return Run(
        project=project, settings=settings, answers=answers, inputs=_pack(inputs), basis=basis
    )


def quick_run(project: Project, rows: list[Row], traits: Traits, basis: int) -> Run:
    inputs: dict[str, Any] = {part: list(found.items()) for part, found in traits._asdict().items()}
    inputs["answers"] = [row[: ID + 1] for row in rows]
    return _new_run(project, inputs, len(rows), basis)


def full_run(
    project: Project, rows: list[Row], known: Knowledge, fit: aggregation.Fit | None
) -> tuple[Run, dict[str, Any]]:
    """Return an unsaved run that holds what is new since the last, and the fields of `Latest`."""
    keys = np.array([row[ID] << 20 | row[REVISION] for row in rows], dtype=np.int64)
    now = {part: getattr(known, part) for part in PARTS}
    last = Latest.objects.filter(project=project, version=VERSION).values_list("seen").first()
    old_keys, old = pickle.loads(zlib.decompress(last[0])) if last else (keys[:0], {})
    inputs: dict[str, Any] = {
        part: [(key, value) for key, value in now[part].items() if before.get(key) != value]
        + [(key, None) for key in before if key not in now[part]]
        for part in PARTS
        for before in [old.get(part, {})]
    }
    new = np.flatnonzero(~np.isin(keys, old_keys)).tolist()
    inputs |= {"whole": not last, "answers": [rows[place][: ID + 1] for place in new]}
    counted = sum(row[WORKER] not in known.set_aside for row in rows)
    seen = zlib.compress(pickle.dumps((keys, now)), 1)
    caches = {"version": VERSION, "fit": pickle.dumps(fit), "seen": seen}
    return _new_run(project, inputs, counted, None), caches


def latest_fit(project: Project) -> tuple[int, aggregation.Fit] | None:
    """Return the latest full run's id and fit, unless another version made it, or it has none."""
    found = Latest.objects.filter(project=project, version=VERSION).values_list("run", "run__at")
    return _load_fit(project.pk, *row) if (row := found.first()) else None


@lru_cache(maxsize=16)
def _load_fit(project_id: int, *which: object) -> tuple[int, aggregation.Fit] | None:
    run, blob = Latest.objects.values_list("run", "fit").get(project_id=project_id)
    return (run, fit) if (fit := pickle.loads(blob)) else None


def inputs_of(run: Run) -> dict[str, Any]:
    """Return what a run gave to `aggregation.aggregate`, with tasks and workers by their names."""
    state: dict[str, dict[int, Any]] = {part: {} for part in [*PARTS, "answers"]}
    chain = run.project.runs.filter(basis=None, pk__lte=run.pk).order_by("pk")
    for blob in [run.inputs] if run.basis else chain.values_list("inputs", flat=True).iterator(20):
        inputs = _unpack(blob)
        if inputs.get("whole"):
            state = {part: {} for part in state}
        state["answers"] |= {row[ID]: row for row in inputs["answers"]}
        for part in PARTS:
            changed = state[part] | dict(inputs.get(part, []))
            state[part] = {key: value for key, value in changed.items() if value is not None}
    ids = {row[TASK] for row in state["answers"].values()}
    ids.update(state["gold"], state["choices"])
    tasks = dict(rows_with("projects_task", ["id", "name"], "id", sorted(ids)))
    workers = _names(run.project)
    gold, own, topics = (
        {tasks[task]: value for task, value in state[part].items() if task in tasks}
        for part in ("gold", "choices", "topics")
    )
    rows = [
        (tasks[task], workers[worker], *rest[: len(COLUMNS) - 2])
        for _, (task, worker, *rest) in sorted(state["answers"].items())
        if worker not in state["set_aside"]
    ]
    tests = list(state["memory_tests"].values())
    scores = rows_with("pretests_memorytest", ["worker_id", "auroc2"], "id", tests)
    return {
        "answers": columns(run.project, rows, topics),
        "gold": gold,
        "task_choices": own,
        "pretests": as_pretests({workers[pk]: auroc2 for pk, auroc2 in scores}) if scores else None,
    }


def _names(project: Project) -> dict[int, str]:
    """An imported worker may have a namesake, and the two must not count as one."""
    people = User.objects.filter(admissions__project=project).order_by("imported", "pk")
    names: dict[str, int] = {}
    for pk, name in people.values_list("pk", "name"):
        while name in names:
            name += " (imported)"
        names[name] = pk
    return {pk: name for name, pk in names.items()}
