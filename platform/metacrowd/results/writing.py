"""Storing labels."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Self

import numpy as np

import aggregation
from aggregation.arrays import Codes, Flags, Floats
from aggregation.columns import Objects
from metacrowd.database import batches, insert, writing, writing_one_of_many
from metacrowd.results.changes import note_changes
from metacrowd.results.inputs import Records, places
from metacrowd.results.models import Run

BATCH = 500
FIELDS = ["answers", "votes", "methods_differ", "certainty", "run", "rank"]
REPLACE = (
    f"ON CONFLICT (task_id) DO UPDATE SET {', '.join(f'{n} = excluded.{n}' for n in FIELDS)}"
    " WHERE excluded.rank > results_crowdlabel.rank"
    " OR excluded.rank = results_crowdlabel.rank AND excluded.run > results_crowdlabel.run"
)


@dataclass(frozen=True)
class Labels:
    """Each method's vote on each of `tasks`. A task with no `answers` that count has none."""

    tasks: Records
    answers: Codes
    votes: dict[str, tuple[Objects, Floats, Flags]] = field(default_factory=dict)

    @classmethod
    def of(cls, tasks: Records) -> Self:
        return cls(tasks, np.zeros(len(tasks), np.intp))

    def take(self, result: aggregation.Result, kept: Flags | slice = slice(None)) -> None:
        """Set a method's label, probability and tie, for all of its tasks or those `kept`."""
        at, size = places(self.tasks, result.tasks[kept]), len(self.tasks)
        if result.method not in self.votes:
            self.votes[result.method] = np.full(size, None), np.zeros(size), np.zeros(size, bool)
        found = result.labels, result.probability, result.tied, result.answers
        for column, values in zip((*self.votes[result.method], self.answers), found, strict=True):
            column[at] = values[kept]


def write_labels(run: Run, labels: Labels) -> None:
    labelled, ids = np.flatnonzero(labels.answers), labels.tasks["id"]
    for start in range(0, len(labelled), BATCH):
        rows = _rows(run, labels, batch := labelled[start : start + BATCH])
        with writing_one_of_many():
            insert("results_crowdlabel", rows, REPLACE)
            note_changes(run.project, ids[batch].tolist())
    if run.basis is None:
        for tasks in batches(ids[labels.answers == 0].tolist(), BATCH):
            with writing():
                if run.project.labels.filter(task__in=tasks, run__lt=run.pk).delete()[0]:
                    note_changes(run.project, tasks)


def _rows(run: Run, labels: Labels, at: Codes) -> list[dict[str, object]]:
    chosen = np.array([label[at] for label, _, _ in labels.votes.values()])
    columns = {
        "task_id": labels.tasks["id"][at].tolist(),
        "answers": labels.answers[at].tolist(),
        "votes": _as_json(labels, at),
        "methods_differ": (chosen != chosen[0]).any(axis=0).tolist(),
        "certainty": labels.votes["calibrated"][1][at].tolist(),
        "rank": (2 * labels.tasks["changes"][at] + (run.basis is None)).tolist(),
    }
    rows = zip(*columns.values(), strict=True)
    same = {"project_id": run.project_id, "run": run.pk}
    return [dict(zip(columns, row, strict=True), **same) for row in rows]


def _as_json(labels: Labels, at: Codes) -> list[str]:
    """Fill in one template, in half the time that `json` takes over each task's votes."""
    template = "{" + ",".join(f'"{method}":[%s,%r,%s]' for method in labels.votes) + "}"
    parts: list[Iterable[object]] = []
    text, flag = cache(json.dumps), ["false", "true"].__getitem__
    for label, probability, tied in labels.votes.values():
        parts += map(text, label[at]), probability[at].tolist(), map(flag, tied[at].tolist())
    return [template % row for row in zip(*parts, strict=True)]
