"""Chores that must read everything before they can write: at once, or in a job with progress."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import F

from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.projects import chores
from metacrowd.projects.models import Chore, ChoreKind, Project

T = TypeVar("T")
Report = Callable[[int], None]


@dataclass(frozen=True)
class LongChore(Generic[T]):
    """`run` takes the project, the one that it reads, and a function to tell of tasks done.

    It opens its own transactions, and starts over if its process dies.
    """

    kind: ChoreKind
    run: Callable[[Project, Project, Report], T]

    def start(self, project: Project, source: Project, tasks: int) -> T | None:
        """Return the result, or None if a job has it to do. The caller has locked the project."""
        if chore := Chore.objects.filter(project=project).first():
            raise chores.under_way(chore)
        chores.note_error(project, "")
        if chores.is_small(tasks + chores.answers_in_all(source)):
            return self.run(project, source, lambda count: None)
        Chore.objects.create(project=project, kind=self.kind, source=source, total=max(tasks, 1))
        enqueue(self.kind.value, project.pk)
        return None

    def register(self) -> None:
        overdue = partial(chores.unfinished, [self.kind])
        HANDLERS[self.kind.value] = Handler(self._job, "long", delay=timedelta(), overdue=overdue)

    def _job(self, project_id: int) -> None:
        row, error = Chore.objects.filter(project=project_id, kind=self.kind), ""

        def report(count: int) -> None:
            with writing():
                row.update(done=F("done") + count)

        with writing():
            row.update(done=0)
        if not (chore := row.select_related("project", "source").first()):
            return
        try:
            self.run(chore.project, chore.source, report)
        except ValidationError as refusal:
            error = " ".join([f"{self.kind.label} did nothing.", *refusal.messages])
        with writing():
            chores.note_error(chore.project, error)
            row.delete()
