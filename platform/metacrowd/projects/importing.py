"""Adding tasks to a project in one transaction: all of them, or none."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.db.models import QuerySet

from metacrowd.accounts.models import User
from metacrowd.database import sql, writing
from metacrowd.projects import chores
from metacrowd.projects.editing import locked, locked_draft, refuse_while_busy
from metacrowd.projects.images import discard_unused
from metacrowd.projects.landing import FACTS, Added, Landing
from metacrowd.projects.models import ChoreKind, Project, Task
from metacrowd.projects.new_tasks import BadTaskError, NewTask, checked

MOST_PROBLEMS = 20
BATCH, BATCH_CHARACTERS = 10_000, 8_000_000


def in_batches(tasks: Iterable[NewTask]) -> Iterator[list[NewTask]]:
    batch: list[NewTask] = []
    size = 0
    for task in tasks:
        batch.append(task)
        size += sum(map(len, task.posts)) + sum(map(len, chain(*task.extra.items())))
        if len(batch) == BATCH or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def add_tasks(project: Project, tasks: Iterable[NewTask]) -> Added:
    """Store tasks. One that is there already takes what is new, but gold only in a draft."""
    problems: list[tuple[str, str]] = []

    def refuse(where: object, cause: str) -> None:
        problems.append((str(where), cause))

    def good() -> Iterator[NewTask]:
        for task in tasks:
            try:
                yield checked(task)
            except BadTaskError as problem:
                refuse(task.where, str(problem))

    with writing():
        refuse_while_busy(current := locked(project))
        landing = Landing(current, refuse)
        for batch in in_batches(good()):
            landing.add(batch)
        if more := len(problems[MOST_PROBLEMS:]):
            problems[MOST_PROBLEMS:] = [(NON_FIELD_ERRORS, f"{more:,} more tasks have problems.")]
        if problems or landing.added == Added():
            raise ValidationError(dict(problems) or "There are no tasks to add.")
        landing.publish(current)
    project.refresh_from_db(fields=["task_count", "extra_columns", *FACTS])
    return landing.added


def remove_tasks(project: Project) -> Project:
    """Start a draft afresh. Any answers that were imported into it go too."""
    with writing():
        chores.start(project := locked_draft(project, "Tasks can be removed"), CLEARING)
    return project


def delete_tasks(project: Project, tasks: QuerySet[Task]) -> None:
    """Delete tasks with what refers to them, which the ORM would load every one to find."""
    ids, parameters = tasks.values("pk").query.sql_with_params()
    links: Any = Task._meta.get_fields(include_hidden=True)
    for model in (link.related_model for link in links if link.auto_created and link.is_relation):
        sql(f"DELETE FROM {model._meta.db_table} WHERE task_id IN ({ids})", *parameters)
    gone = sql(f"DELETE FROM projects_task WHERE id IN ({ids}) RETURNING id", *parameters)
    project.task_count -= len(gone)
    project.save(update_fields=["task_count"])


def forget_tasks(project: Project, _: Project) -> None:
    """Delete what is left of deleted tasks: runs, images, and the workers known only by them."""
    User.objects.filter(imported=True, admissions__project=project).delete()
    project.runs.all().delete()
    for name in (fields := ["task_count", "extra_columns", *FACTS]):
        setattr(project, name, getattr(Project(), name))
    project.save(update_fields=fields)
    transaction.on_commit(partial(discard_unused, project.pk), robust=True)


CLEARING = chores.Steps(ChoreKind.CLEAR, delete_tasks, forget_tasks, touches_answers=True)
