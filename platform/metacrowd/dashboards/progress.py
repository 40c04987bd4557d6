"""How far a project has come."""

import math
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import Count, F, OuterRef, Subquery, Sum, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from metacrowd.projects.chores import answers_in_all
from metacrowd.projects.commitments import committed
from metacrowd.projects.models import Answer, Chore, Project, Status, Task
from metacrowd.projects.pay_terms import NOTHING
from metacrowd.recruitment.budget import budget_left
from metacrowd.recruitment.hidden_gold import is_scarce
from metacrowd.recruitment.models import HOLDS_A_PLACE, State
from metacrowd.recruitment.places import active_workers, can_pay_a_newcomer, places_left
from metacrowd.results.completion import why_finished
from metacrowd.results.tallying import LIVE, Group, task_groups


@dataclass(frozen=True)
class Progress:
    """`tasks` and the answers to them leave out the performance test and hidden gold."""

    complete: bool
    tasks: int
    tasks_done: int
    tasks_reported: int
    gold_tasks: int
    gold_is_scarce: bool
    test_tasks: int
    answers_a_task: int | None
    answers_wanted: int
    answers_collected: int
    answers_in_all: int
    answers_imported: int
    budget_left: int | None
    money_left: Decimal | None
    can_pay_a_newcomer: bool
    workers: dict[str, int]
    workers_active: int
    workers_needed: int
    workers_flagged: int
    places_left: int | None
    counted_at: datetime | None


def progress(project: Project) -> Progress:
    each, imported = _answers_a_task(project), project.admissions.filter(state=State.IMPORTED)
    brought = imported.aggregate(answers=Sum("answer_count", default=0))["answers"]
    need: Any = Value(each) if project.study else None
    if project.study and brought:  # its workers answer every task, whatever was imported
        theirs = Answer.objects.filter(task=OuterRef("pk"), worker__imported=True).values("task")
        need += Coalesce(Subquery(theirs.annotate(count=Count("pk")).values("count")), 0)
    groups, counted_at = task_groups(project, need)
    work = [group for group in groups if not (group.in_test or group.probe)]
    set_apart = 0 if project.is_draft else project.test_size + project.probe_count
    counts = {
        "tasks_done": _done(groups),
        "tasks_reported": project.tasks.filter(reports__gt=0, gold="", review=None).count(),
        "gold_tasks": project.loose_gold.count() + set_apart,
        "answers_wanted": sum(group.need * group.tasks for group in work),
        "answers_collected": sum(min(group.answers, group.need) * group.tasks for group in work),
        "answers_in_all": answers_in_all(project),
    }
    states = dict(project.admissions.values_list("state").annotate(Count("pk")))
    active = 0 if project.status == Status.CLOSED else active_workers(project.pk, timezone.now())
    # Each person answers a task once, so the neediest task takes at least this many people.
    needed = max((group.need - group.answers for group in work), default=0)
    if project.study:
        needed = places_left(project) or 0
    elif project.tasks_per_worker:
        missing = counts["answers_wanted"] - counts["answers_collected"]
        needed = max(needed, math.ceil(missing / project.tasks_per_worker)) - max(
            active, project.admissions.filter(reserved_until__gt=timezone.now()).count()
        )
    else:
        needed -= active
    left = None if project.answer_limit is None else budget_left(project)
    done = 0 < project.work_count == counts["tasks_done"]
    if done and counted_at:  # some may have been reopened since
        done = why_finished(project) == "complete" and not Chore.objects.filter(pk=project.pk)
    return Progress(
        **counts,
        complete=done and not (project.is_adaptive and project.is_stale()),
        tasks=project.work_count,
        gold_is_scarce=0 < counts["gold_tasks"] < project.task_count
        and not project.is_draft
        and is_scarce(project),
        test_tasks=project.test_size,
        answers_a_task=each,
        answers_imported=brought,
        budget_left=left,
        money_left=project.budget_money and max(NOTHING, committed(project).money_left),
        can_pay_a_newcomer=can_pay_a_newcomer(project),
        workers={state: states.get(state, 0) for state in State.values},
        workers_active=active,
        workers_needed=max(0, needed) if project.status == Status.OPEN and left != 0 else 0,
        workers_flagged=project.admissions.filter(set_aside=False).exclude(work_flag="").count(),
        places_left=places_left(project),
        counted_at=counted_at,
    )


def _done(groups: list[Group]) -> int:
    return sum(g.tasks for g in groups if g.answers >= g.need and not (g.in_test or g.probe))


def _answers_a_task(project: Project) -> int | None:
    """A study wants an answer from each of its places, or with no cap from all who are in it."""
    if not project.study:
        return project.answers_per_task
    return project.max_workers or project.admissions.filter(state__in=HOLDS_A_PLACE).count() or 1


def tasks_done(projects: list[Project]) -> list[tuple[Project, int]]:
    """Pair each project with its finished tasks, by the index of open ones wherever that tells."""

    def done(project: Project) -> int:
        if project.study:
            return progress(project).tasks_done
        if project.answer_limit is not None or project.task_count > LIVE:
            return _done(task_groups(project)[0])
        return project.work_count - open_tasks.get(project.pk, 0)

    small = [project for project in projects if project.task_count <= LIVE]
    open_tasks = dict(
        Task.objects.filter(project__in=small, answer_count__lt=F("wanted"))
        .values_list("project")
        .annotate(Count("pk"))
    )
    return [(project, done(project)) for project in projects]
