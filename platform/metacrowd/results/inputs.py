"""What a run reads: the state of the tasks, then their answers, and what the methods are told."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import aggregation
from metacrowd.database import slots, sql
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.models import CONFIDENCE, Project
from metacrowd.results.models import Verdict

SCALE = CONFIDENCE[0], CONFIDENCE[-1]
COLUMNS = "task", "worker", "label", "confidence", "prediction"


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
    return {row[0]: TaskState(*row) for row in sql(f"{query} AND {condition} {limit}", project.pk)}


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


def columns(project: Project, rows: Iterable[Row]) -> dict[str, Any]:
    rows, names = list(rows), COLUMNS if project.ask_prediction else COLUMNS[:-1]
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def crowd_of(
    project: Project, rows: Iterable[Row], gold: dict[int, str] | None = None
) -> aggregation.Crowd:
    table = columns(project, rows)
    return aggregation.Crowd.read(table, gold=gold, choices=project.choices, scale=SCALE)


@dataclass(frozen=True)
class Knowledge:
    """What a full run knows beside the answers, each part keyed by a task's or a worker's id."""

    gold: dict[int, str]
    auroc2: dict[int, float]
    set_aside: dict[int, bool]

    @classmethod
    def of(cls, project: Project, tasks: dict[int, TaskState]) -> "Knowledge":
        gold = {task.id: task.gold for task in tasks.values() if task.gold}
        gold |= dict(project.reviews.filter(verdict=Verdict.GOLD).values_list("task", "label"))
        tests = MemoryTest.objects.filter(
            worker__admissions__project=project, current=True, flag="", auroc2__isnull=False
        )
        scores: Any = tests.values_list("worker", "auroc2") if project.has_memory_test else []
        return cls(gold, dict(scores), dict.fromkeys(set_aside(project), True))

    def options(self, method: str) -> dict[str, Any]:
        if method != "calibrated" or not self.auroc2:
            return {}
        return {"pretests": {"worker": list(self.auroc2), "auroc2": list(self.auroc2.values())}}
