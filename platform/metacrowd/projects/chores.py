"""Changing all of a project's tasks: at once if they are few, or else in a job with progress."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet, Sum

from metacrowd.database import writing_one_of_many
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.models import Chore, ChoreKind, Project, Task
from metacrowd.web.scanning import span_of

AT_ONCE, BATCH = 30_000, 5000  # rows: in a request, and in one transaction of the job
ANSWER_COSTS = 4  # rows of a batch: with its lease, it lies scattered over several indexes
SECONDS = 1  # after which the job lets the other prompt ones run
REPLACEABLE = ChoreKind.APPLY, ChoreKind.APPLY_AFRESH


@dataclass(frozen=True)
class Steps:
    """`each` takes the project and some tasks, and `last` the project and the one they are of.

    Both run in a transaction that has locked the project.
    """

    kind: ChoreKind
    each: Callable[[Project, QuerySet[Task]], None]
    last: Callable[[Project, Project], None]
    touches_answers: bool = False


def start(project: Project, steps: Steps, source: Project | None = None) -> None:
    """Take the steps over the tasks of `source`, by default the project's own, which is locked.

    This takes the place of any chore that is under way.
    """
    source = source or project
    Chore.objects.filter(project=project).delete()
    note_error(project, "")
    if is_small(source.task_count + (steps.touches_answers and answers_in_all(source))):
        steps.each(project, source.tasks)
        steps.last(project, source)
    else:
        extent = {"after": span_of(Task, source.pk).start - 1, "total": source.task_count}
        Chore.objects.create(project=project, kind=steps.kind, source=source, **extent)
        enqueue("chore", project.pk)


def is_small(rows: int) -> bool:
    return rows <= AT_ONCE


def answers_in_all(project: Project) -> int:
    return project.admissions.aggregate(n=Sum("answer_count", default=0))["n"]


def note_error(project: Project, error: str) -> None:
    if project.chore_error != error:
        project.chore_error = error
        project.save(update_fields=["chore_error"])


def carry_on(steps: Mapping[str, Steps], project_id: int) -> None:
    """The job. Each batch is stored with its place, so none is done twice."""
    until = time.monotonic() + SECONDS
    while _advance(steps, project_id):
        if time.monotonic() > until:
            return enqueue("chore", project_id)
    return None


def _advance(all_steps: Mapping[str, Steps], project_id: int) -> bool:
    with writing_one_of_many():
        project = Project.objects.select_for_update(no_key=True).filter(pk=project_id).first()
        chore = Chore.objects.filter(project=project_id, kind__in=list(all_steps)).first()
        if not (project and chore):
            return False
        steps, rest = all_steps[chore.kind], chore.source.tasks.filter(pk__gt=chore.after)
        if not (rows := list(rest.order_by("pk").values_list("pk", "answer_count")[:BATCH])):
            chore.delete()
            steps.last(project, chore.source)
            return False
        sizes = accumulate(
            1 + answers * ANSWER_COSTS * steps.touches_answers for _, answers in rows
        )
        count = max(1, sum(size <= BATCH for size in sizes))
        chore.after, chore.done = rows[count - 1][0], chore.done + count
        steps.each(project, rest.filter(pk__lte=chore.after))
        chore.save()
    return True


def unfinished(kinds: Iterable[str]) -> list[int]:
    return list(Chore.objects.filter(kind__in=list(kinds)).values_list("project", flat=True))


def refuse_during_chore(project: Project) -> None:
    """Refuse while a job works on its tasks, unless a later change can take that job's place."""
    involved = Chore.objects.filter(Q(project=project) | Q(source=project))
    if chore := involved.exclude(kind__in=REPLACEABLE).first():
        raise under_way(chore)


def under_way(chore: Chore) -> ValidationError:
    return ValidationError(f"{chore.get_kind_display()} is under way. Wait until it has ended.")
