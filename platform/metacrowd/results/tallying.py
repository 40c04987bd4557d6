"""Counting a project's tasks by where they stand. For a large one a job does, and pages read that.

Counters that workers' requests kept up would all lock the same row.
"""

import time
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, F
from django.utils import timezone

from metacrowd.database import writing
from metacrowd.projects.chores import answers_in_all
from metacrowd.projects.models import Chore, Project
from metacrowd.recruitment.models import State
from metacrowd.results.models import Tally

LIVE = 30_000  # tasks: up to this many are counted for each request
REST = 20  # times as long as the job took


class Group(NamedTuple):
    """`tasks` are alike in the other fields."""

    in_test: bool
    probe: bool
    stop: str
    need: int
    answers: int
    tasks: int


def task_groups(project: Project, need: Any = None) -> tuple[list[Group], datetime | None]:
    """Return the groups, and when they were counted if that was not now.

    `need` stands in for each task's own, in a project that is small.
    """
    if stored := _stored(project):
        return list(map(Group._make, stored.groups)), stored.at
    return _groups(project, need), None


def imported_answers(project: Project) -> list[Any]:
    """Return rows of whether the task is in the test, whether it is hidden gold, and how many."""
    stored = _stored(project)
    return stored.imported if stored else _imported(project)


def _stored(project: Project) -> Tally | None:
    return Tally.objects.filter(project=project).first() if project.task_count > LIVE else None


def _groups(project: Project, need: Any = None) -> list[Group]:
    tasks = project.tasks.annotate(needed=F("need") if need is None else need)
    rows = tasks.values_list("in_test", "probe", "stop", "needed", "answer_count")
    return list(map(Group._make, rows.annotate(Count("pk"))))


def _imported(project: Project) -> list[Any]:
    if not project.admissions.filter(state=State.IMPORTED).exists():
        return []
    free = project.answers.filter(worker__imported=True)
    return list(free.values_list("task__in_test", "task__probe").annotate(Count("pk")))


def _mark(project: Project) -> str:
    """Return a text that changes whenever the counts may have."""
    run = project.runs.order_by("pk").values_list("pk", flat=True).last()
    planning = project.edits, run, project.is_stale(), Chore.objects.filter(pk=project.pk).exists()
    sizes = project.task_count, project.test_size, project.probe_count, project.least_answers
    releasing = project.imports.filter(held_from__isnull=False).exists()
    return " ".join(map(str, [*sizes, answers_in_all(project), *planning, releasing]))


def untallied_projects() -> list[int]:
    marks = dict(Tally.objects.values_list("project", "mark"))
    resting = Tally.objects.filter(next_at__gt=timezone.now()).values("project")
    large = Project.objects.filter(task_count__gt=LIVE).exclude(pk__in=resting)
    return [project.pk for project in large if marks.get(project.pk) != _mark(project)]


def tally(project_id: int) -> None:
    """The job. The mark is read first, so that a change meanwhile is counted again."""
    if not (project := Project.objects.filter(pk=project_id).first()):
        return
    began, at, mark = time.monotonic(), timezone.now(), _mark(project)
    counts = {"groups": _groups(project), "imported": _imported(project), "mark": mark, "at": at}
    counts["next_at"] = at + timedelta(seconds=REST * (time.monotonic() - began))
    with writing():
        if Project.objects.select_for_update(no_key=True).filter(pk=project_id):
            Tally.objects.update_or_create(project=project, defaults=counts)
