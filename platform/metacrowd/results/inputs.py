"""What a run reads: the state of the tasks, then their answers, and what the methods are told."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import aggregation
from aggregation import arrays
from aggregation.arrays import Codes, Flags
from aggregation.columns import objects
from metacrowd.database import MAX_ID, slots, sql
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.models import CONFIDENCE, Project
from metacrowd.recruitment.models import State
from metacrowd.results.models import Verdict

SCALE = CONFIDENCE[0], CONFIDENCE[-1]
COLUMNS = "task", "worker", "label", "confidence", "prediction"
PAGE = 50_000  # rows read at once
# Leaves out the tasks of an import under way. It takes the project's id.
LANDED = f"id < (SELECT coalesce(p.hidden_from, {MAX_ID}) FROM projects_project p WHERE p.id = %s)"


class TaskState(NamedTuple):
    id: int
    changes: int
    aggregated: int
    answer_count: int
    gold: str
    in_test: bool
    probe: bool
    asked: int
    reports: int
    need: int
    stop: str
    contested: bool
    gain: float


# A run may hold millions of tasks and answers, so they are records in arrays, in order of id.
Records = NDArray[Any]
TASK = np.dtype([(name, "O" if t is str else t) for name, t in TaskState.__annotations__.items()])
ANSWER = np.dtype(
    {
        "names": [*COLUMNS, "id", "revision", "ms"],
        "formats": [int, int, object, object, object, int, int, float],
    }
)


def task_states(project: Project, condition: str, most: int | None = None) -> Records:
    """Read these before the answers, so that one which arrives meanwhile leaves its task stale."""
    query = f"SELECT {', '.join(TaskState._fields)} FROM projects_task WHERE project_id = %s"
    query += f" AND {LANDED} AND {condition}"
    if most is None:
        return _in_pages(TASK, query, project.pk, project.pk)
    return _records(TASK, sorted(sql(f"{query} LIMIT {most}", project.pk, project.pk)))


def answers_of(project: Project, tasks: Sequence[int] | None = None) -> Records:
    """Return the answers to these tasks, or to all, in the order of their arrival."""
    query = (
        "SELECT task_id, worker_id, label, confidence, prediction, id, revision, ms"
        " FROM projects_answer WHERE"
    )
    if tasks is None:
        return _in_pages(ANSWER, f"{query} project_id = %s", project.pk)
    return _records(ANSWER, sql(f"{query} task_id IN {slots(len(tasks))} ORDER BY id", *tasks))


def _in_pages(kind: np.dtype, query: str, *parameters: Any) -> Records:
    found, last = _records(kind, []), 0
    while rows := sql(f"{query} AND id > %s ORDER BY id LIMIT {PAGE}", *parameters, last):
        found.resize(len(found) + len(rows), refcheck=False)  # joining pages would hold all twice
        found[-len(rows) :] = _records(kind, rows)
        if len(rows) < PAGE:
            break
        last = int(found["id"][-1])
    return found


def _records(kind: np.dtype, rows: list[tuple[Any, ...]]) -> Records:
    found = np.array(rows, kind)
    for name in {"label", "gold", "stop"}.intersection(kind.names or ()):
        found[name] = objects(list(map(sys.intern, found[name])))
    return found


def only(records: Records, kept: Flags) -> Records:
    return records if kept.all() else records[kept]


def is_by(answers: Records, workers: Iterable[int]) -> Flags:
    return np.isin(answers["worker"], list(workers))


def places(tasks: Records, ids: ArrayLike) -> Codes:
    """Return where each of these ids stands in `tasks`, which must have them all."""
    return np.searchsorted(tasks["id"], np.asarray(ids, int))


def set_aside(project: Project) -> set[int]:
    """Return the workers whose answers do not count."""
    return set(project.admissions.filter(set_aside=True).values_list("worker", flat=True))


def imported_workers(project: Project) -> set[int]:
    return set(project.admissions.filter(state=State.IMPORTED).values_list("worker", flat=True))


def _memory_tests(project: Project) -> list[tuple[int, int, Any]]:
    """Return the worker, id and AUROC2 of each sound memory test, if the project uses that test."""
    tests = MemoryTest.objects.filter(
        worker__admissions__project=project, current=True, flag="", auroc2__isnull=False
    )
    return list(tests.values_list("worker", "pk", "auroc2")) if project.has_memory_test else []


def memory_scores(project: Project) -> dict[int, float]:
    return {worker: auroc2 for worker, _, auroc2 in _memory_tests(project)}


def as_pretests(auroc2: dict[Any, float]) -> dict[str, list[Any]]:
    return {"worker": list(auroc2), "auroc2": list(auroc2.values())}


class Traits(NamedTuple):
    """The own choices and the topics of the tasks that have them."""

    choices: dict[int, list[str]]
    topics: dict[int, str]

    @classmethod
    def of(cls, project: Project, tasks: Sequence[int] | None = None) -> "Traits":
        """Read those of these tasks, or of all that have answers."""
        if tasks is not None and not tasks:
            return cls({}, {})
        where = "project_id = %s AND changes > 0" if tasks is None else f"id IN {slots(len(tasks))}"
        rows = sql(
            "SELECT id, choices, topic FROM projects_task"
            f" WHERE {where} AND (choices IS NOT NULL OR topic <> '')",
            *([project.pk] if tasks is None else tasks),
        )
        return cls(
            {task: json.loads(own) for task, own, _ in rows if own},
            {task: sys.intern(topic) for task, _, topic in rows if topic},
        )


def crowd_of(
    project: Project,
    answers: Records,
    gold: dict[int, str] | None = None,
    traits: Traits | None = None,
) -> aggregation.Crowd:
    """Without `traits` it reads them, which suits the answers to a few tasks."""
    own, topics = traits or Traits.of(project, np.unique(answers["task"]).tolist())
    table = {name: answers[name] for name in (COLUMNS if project.ask_prediction else COLUMNS[:-1])}
    if topics:
        tasks, task = arrays.compress(answers["task"])
        table["topic"] = objects(list(map(topics.get, tasks.tolist())))[task]
    return aggregation.Crowd.read(
        table,
        gold=gold,
        choices=project.choices,
        scale=SCALE,
        task_choices=own,
    )


@dataclass(frozen=True)
class Knowledge:
    """What a full run knows beside the answers, each part keyed by a task's or a worker's id."""

    gold: dict[int, str]
    auroc2: dict[int, float]
    memory_tests: dict[int, int]  # the ids of those that gave `auroc2`
    set_aside: dict[int, bool]
    choices: dict[int, list[str]]
    topics: dict[int, str]

    @classmethod
    def of(cls, project: Project, tasks: Records) -> "Knowledge":
        gold = dict(tasks[["id", "gold"]][tasks["gold"] != ""].tolist())
        gold |= dict(project.reviews.filter(verdict=Verdict.GOLD).values_list("task", "label"))
        ignored = dict.fromkeys(set_aside(project), True)
        gold = dict(compress(gold.items(), np.isin(list(gold), tasks["id"])))
        tests = _memory_tests(project)
        scores = {worker: auroc2 for worker, _, auroc2 in tests}
        ids = {worker: test for worker, test, _ in tests}
        return cls(gold, scores, ids, ignored, *Traits.of(project))

    @property
    def traits(self) -> Traits:
        return Traits(self.choices, self.topics)

    def options(self, method: str) -> dict[str, Any]:
        if method != "calibrated" or not self.auroc2:
            return {}
        return {"pretests": as_pretests(self.auroc2)}
