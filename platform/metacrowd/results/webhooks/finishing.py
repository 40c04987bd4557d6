"""Noticing that tasks have finished, or a whole project, and announcing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Exists, F, OuterRef, Q

from metacrowd.database import insert, writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.models import Chore, Project, Status, Stop, Task
from metacrowd.projects.wanting import note_reopening
from metacrowd.results import labels
from metacrowd.results.changes import NO_LABEL, hold_feed, note_changes
from metacrowd.results.completion import why_finished
from metacrowd.results.models import Event, Finish, Webhook
from metacrowd.results.webhooks.events import announce, record

MOST_IN_EVENT = 1000
# A quick run can stop a task whose label only a full run can make.
LABEL_IS_IN = Q(stop=Stop.REVIEWED) | Q(aggregated__gte=F("changes"))
LABEL_IS_IN |= Q(crowd__rank__gte=2 * F("changes"))


def _finished(project: Project) -> Q:
    """A study's tasks never stop, but are done once each of its places has answered."""
    if project.study and project.max_workers:
        answered = Q(in_test=False, answer_count__gte=project.max_workers)
        return ~Q(stop="") | answered & Q(decided__gte=F("changes"))
    return ~Q(stop="")


@contextmanager
def watching(project: Project, task_ids: Sequence[int]) -> Iterator[None]:
    """Tell the feed and the webhooks what the block does to these tasks, which are locked."""
    heard = {event for hook in project.webhooks.filter(enabled=True) for event in hook.events}
    tasks = project.all_tasks.filter(_finished(project), pk__in=task_ids)
    before = set(tasks.values_list("pk", flat=True)) if heard else set()
    yield
    note_changes(project, task_ids)
    if not heard:
        return
    after = set(tasks.values_list("pk", flat=True))
    if Event.TASK in heard:
        rows = [{"task": task, "project_id": project.pk} for task in after - before]
        insert("results_finish", rows, "ON CONFLICT DO NOTHING")
    if before - after:
        note_reopening(project)
    enqueue("announce_finished", project.pk)


def announce_finished(project_id: int) -> None:
    """The job. It makes one event of many tasks, and one of the project once they are all out."""
    if not (project := Project.objects.filter(pk=project_id).first()):
        return
    if _announce_tasks(project) == MOST_IN_EVENT:
        enqueue("announce_more", project_id)
    elif not project.finishes.exists():
        _announce_project(project)


def _announce_tasks(project: Project) -> int:
    unready = Task.objects.filter(_finished(project), ~LABEL_IS_IN, pk=OuterRef("task"))
    ready = project.finishes.exclude(Exists(unready)).order_by("task")
    with writing():
        hold_feed(project)  # as those do who add to the queue
        ids = list(ready.values_list("task", flat=True)[:MOST_IN_EVENT])
        rows = labels.label_rows(project.all_tasks.filter(_finished(project), pk__in=ids))
        found = [labels.label(row, project.method) for row in rows]
        if tasks := [{name: label[name] for name in ["task", *NO_LABEL]} for label in found]:
            announce(project, Event.TASK, {"tasks": tasks})
        project.finishes.filter(task__in=ids).delete()
    return len(ids)


def _out_of_date(project: Project) -> tuple[str, list[Webhook]]:
    """Return why the project has finished, and the webhooks that know otherwise."""
    if Chore.objects.filter(project=project).exists():
        return "", []  # its tasks are being replanned or deleted
    why = why_finished(project)
    if why and project.is_stale():
        return why, []  # the labels are not final, and a run may yet reopen a task
    truth = project.task_count if why else None
    return why, [h for h in project.webhooks.filter(enabled=True) if h.finished_with != truth]


def _announce_project(project: Project) -> None:
    if not _out_of_date(project)[1]:
        return
    answers = project.answers.count()
    with writing():
        hold_feed(project)  # no plan is stored meanwhile, and no other job announces it
        why, hooks = _out_of_date(project)
        if why:
            data = {"reason": why, "tasks": project.task_count, "answers": answers}
            record([hook for hook in hooks if Event.PROJECT in hook.events], Event.PROJECT, data)
        told = project.webhooks.filter(pk__in=[hook.pk for hook in hooks])
        told.update(finished_with=project.task_count if why else None)


def unannounced_projects() -> set[int]:
    """Return those with news. Closing and reopening are noticed only here."""
    hooks = Webhook.objects.filter(enabled=True).exclude(
        project__status=Status.CLOSED, finished_with=F("project__task_count")
    )
    watched = Project.objects.filter(pk__in=hooks.values("project"))
    queued = Finish.objects.values_list("project", flat=True).distinct()
    return {*queued, *(project.pk for project in watched if _out_of_date(project)[1])}
