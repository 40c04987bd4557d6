"""How far a project has come."""

import math
from dataclasses import dataclass

from django.db.models import Case, Count, F, IntegerField, Max, Q, Sum, When
from django.db.models.functions import Least
from django.utils import timezone

from metacrowd.projects.models import Project, Status, Task
from metacrowd.recruitment.models import HOLDS_A_PLACE, State
from metacrowd.recruitment.places import active_workers, places_left


@dataclass(frozen=True)
class Progress:
    """`tasks` and the answers to them leave out the performance test."""

    tasks: int
    tasks_done: int
    gold_tasks: int
    test_tasks: int
    answers_a_task: int
    answers_wanted: int
    answers_collected: int
    answers_in_all: int
    workers: dict[str, int]
    workers_active: int
    workers_needed: int
    places_left: int | None

    @property
    def complete(self) -> bool:
        return 0 < self.tasks == self.tasks_done


def progress(project: Project) -> Progress:
    each = _answers_a_task(project)
    wanted = Case(When(in_test=False, then=each), default=0) if project.study else F("wanted")
    counts = project.tasks.aggregate(
        tasks_done=Count("pk", filter=Q(in_test=False, answer_count__gte=wanted)),
        gold_tasks=Count("pk", filter=~Q(gold="")),
        answers_wanted=Sum(wanted, default=0),
        answers_collected=Sum(
            Least("answer_count", wanted, output_field=IntegerField()), default=0
        ),
        answers_in_all=Sum("answer_count", default=0),
        most_missing=Max(wanted - F("answer_count"), default=0, output_field=IntegerField()),
    )
    states = dict(project.admissions.values_list("state").annotate(Count("pk")))
    active = active_workers(project.pk, timezone.now())
    # Each person answers a task once, so the neediest task takes at least this many people.
    needed = counts.pop("most_missing")
    if project.study:
        needed = places_left(project) or 0
    elif project.tasks_per_worker:
        missing = counts["answers_wanted"] - counts["answers_collected"]
        needed = max(needed, math.ceil(missing / project.tasks_per_worker)) - max(
            active, project.admissions.filter(reserved_until__gt=timezone.now()).count()
        )
    else:
        needed -= active
    return Progress(
        **counts,
        tasks=project.work_count,
        test_tasks=project.test_size,
        answers_a_task=each,
        workers={state: states.get(state, 0) for state in State.values},
        workers_active=active,
        workers_needed=max(0, needed) if project.status == Status.OPEN else 0,
        places_left=places_left(project),
    )


def _answers_a_task(project: Project) -> int:
    """A study wants an answer from each of its places, or with no cap from all who are in it."""
    if not project.study:
        return project.answers_per_task
    return project.max_workers or project.admissions.filter(state__in=HOLDS_A_PLACE).count() or 1


def answer_counts(projects: list[Project]) -> list[tuple[Project, int, int]]:
    """Return each project with the answers that it has collected and wants."""
    missing = dict(
        Task.objects.filter(project__in=projects, answer_count__lt=F("wanted"))
        .values_list("project")
        .annotate(missing=Sum(F("wanted") - F("answer_count")))
    )
    wanted = {project: project.work_count * project.answers_per_task for project in projects}
    counts = {p: (wanted[p] - missing.get(p.pk, 0), wanted[p]) for p in projects}
    for study in (project for project in projects if project.study):
        found = progress(study)
        counts[study] = found.answers_collected, found.answers_wanted
    return [(project, *counts[project]) for project in projects]
