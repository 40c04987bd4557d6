"""What a run reads: the state of the tasks, then their answers, and what the methods are told."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import aggregation
from metacrowd.database import MAX_ID, slots, sql
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.models import CONFIDENCE, Project
from metacrowd.recruitment.models import State
from metacrowd.results.models import Verdict

SCALE = CONFIDENCE[0], CONFIDENCE[-1]
COLUMNS = "task", "worker", "label", "confidence", "prediction"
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


# An answer is a plain tuple, since a run may hold millions: COLUMNS, then id, revision and ms.
Row = tuple[Any, ...]
TASK, WORKER, ID, REVISION, MS = 0, 1, 5, 6, 7


def task_states(project: Project, condition: str, limit: str = "") -> dict[int, TaskState]:
    """Read these before the answers, so that one which arrives meanwhile leaves its task stale."""
    query = f"SELECT {', '.join(TaskState._fields)} FROM projects_task WHERE project_id = %s"
    rows = sql(f"{query} AND {LANDED} AND {condition} {limit}", project.pk, project.pk)
    return {row[0]: TaskState(*row) for row in rows}


def answers_of(project: Project, tasks: Sequence[int] | None = None) -> list[Row]:
    """Return the answers to these tasks, or to all, in the order of their arrival."""
    where = "project_id = %s" if tasks is None else f"task_id IN {slots(len(tasks))}"
    return sql(
        "SELECT task_id, worker_id, label, confidence, prediction, id, revision, ms"
        f" FROM projects_answer WHERE {where} ORDER BY id",
        *([project.pk] if tasks is None else tasks),
    )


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
            {task: topic for task, _, topic in rows if topic},
        )


def columns(project: Project, rows: Iterable[Row], topics: Mapping[Any, str]) -> dict[str, Any]:
    rows, names = list(rows), COLUMNS if project.ask_prediction else COLUMNS[:-1]
    table = {name: [row[place] for row in rows] for place, name in enumerate(names)}
    return table | {"topic": list(map(topics.get, table["task"]))} if topics else table


def crowd_of(
    project: Project,
    rows: Sequence[Row],
    gold: dict[int, str] | None = None,
    traits: Traits | None = None,
) -> aggregation.Crowd:
    """Without `traits` it reads them, which suits the answers to a few tasks."""
    own, topics = traits or Traits.of(project, list({row[TASK] for row in rows}))
    return aggregation.Crowd.read(
        columns(project, rows, topics),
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
    def of(cls, project: Project, tasks: dict[int, TaskState]) -> "Knowledge":
        gold = {task.id: task.gold for task in tasks.values() if task.gold}
        gold |= dict(project.reviews.filter(verdict=Verdict.GOLD).values_list("task", "label"))
        ignored = dict.fromkeys(set_aside(project), True)
        gold = {task: label for task, label in gold.items() if task in tasks}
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
