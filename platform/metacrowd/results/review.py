"""Review: the doubtful tasks, what lies behind each label, and the requester's say on it."""

from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import F, Q

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.choices import match, not_a_choice
from metacrowd.projects.models import Project, Status, Stop, Task
from metacrowd.recruitment.models import Reservation
from metacrowd.results import inputs, labels
from metacrowd.results.models import Review, Verdict
from metacrowd.results.runs import latest_fit
from metacrowd.results.webhooks.finishing import watching

# A place in the queue is spelt out, since the task that stood there may move.
CURSOR = r"^[0-9]{1,18}_[0-9]{1,9}_[01]\.[0-9]{1,20}$"


def cursor_at(project: Project, task: int) -> str:
    reports, certainty = project.tasks.values_list("reports", "crowd__certainty").get(pk=task)
    return f"{task}_{reports}_{certainty or 0:.20f}"


def doubtful(project: Project, count: int, *, after: str = "", passed: int = 0) -> list[int]:
    """Return the next tasks to review: those reported, and then the least certain.

    They follow the cursor `after`, or else the first `passed`, which is slow if they are many.
    A task that is still getting answers waits, and so does one in the blind sample.
    """
    due = project.tasks.filter(gold="", review=None, sample_check=None)
    due = due.exclude(asked__gt=0, answer_count__lt=F("need"))
    reported = due.filter(reports__gt=0).order_by("-reports", "pk")
    if project.status == Status.OPEN and not project.study:
        due = due.filter(answer_count__gte=F("wanted"))
    others = due.filter(reports=0, crowd__project=project)
    if after:
        *whole, certainty = after.split("_")
        task, reports = map(int, whole)
        reported = reported.filter(Q(reports__lt=reports) | Q(reports=reports, pk__gt=task))
        if not reports:
            later = Q(crowd__certainty__gt=float(certainty)) | Q(crowd__task__gt=task)
            others = others.filter(later, crowd__certainty__gte=float(certainty))
    urgent = list(reported.values_list("pk", flat=True)[: passed + count])
    rest = others.order_by("crowd__certainty", "crowd__task").values_list("pk", flat=True)
    first = urgent[passed:]
    return first + list(rest[max(0, passed - len(urgent)) :][: count - len(first)])


def cases(project: Project, task_ids: list[int]) -> list[dict[str, Any]]:
    """Return each task's label with its answers, their weights, and any reports."""
    if not task_ids:
        return []
    found = {
        row.pk: labels.label(row, project.method) | {"posts": row.posts, "given": [], "reports": []}
        for row in labels.label_rows(project.tasks.filter(pk__in=task_ids), "posts")
    }
    answers, ignored = inputs.answers_of(project, task_ids), inputs.set_aside(project)
    rows = answers.tolist()
    names = dict(User.objects.filter(pk__in={row[1] for row in rows}).values_list("pk", "name"))
    for row, weight in zip(rows, _weights(project, answers, ignored), strict=True):
        task, worker, label, confidence, prediction, *_ = row
        found[task]["given"].append(
            {"worker": names[worker], "worker_id": worker, "label": label}
            | {"confidence": confidence, "prediction": prediction, "weight": weight}
            | {"counted": worker not in ignored}
        )
    reports = project.leases.filter(task__in=task_ids).exclude(report="").order_by("pk")
    for task, text in reports.values_list("task", "report"):
        found[task]["reports"].append(text)
    return [found[task] for task in task_ids]


def _weights(project: Project, rows: inputs.Records, ignored: set[int]) -> list[float | None]:
    """Return each answer's share of its task's evidence. Below 0, it counts against its label."""
    if not (len(rows) and (latest := latest_fit(project))):
        return [None] * len(rows)
    crowd = inputs.crowd_of(project, rows)
    weights = latest[1].weights(crowd) * ~inputs.is_by(rows, ignored)
    totals = np.bincount(crowd.task, np.abs(weights))[crowd.task]
    return (weights / np.maximum(totals, 1e-12)).tolist()


def review_task(
    project: Project,
    by: User,
    task: str,
    label: str = "",
    *,
    gold: bool = False,
    more: int = 0,
    undo: bool = False,
) -> Task:
    """Settle a task with `label`, by default the crowd's, or ask for `more` answers, or `undo`."""
    if sum([bool(label or gold), bool(more), undo]) > 1:
        raise ValidationError("Give a label, or ask for more answers, or undo: only one of them.")
    with writing():
        found = project.tasks.select_for_update(no_key=True).filter(name=task).first()
        if not found:
            raise ValidationError({"task": "The project has no task with this id."})
        if found.gold or (project.is_draft and not found.answer_count):
            why = "Its gold is its label." if found.gold else "The project has not opened yet."
            raise ValidationError({"task": why})
        with watching(project, [found.pk]):
            if more or undo:
                _reopen(project, found, more)
            else:
                _settle(project, found, by, label, gold)
            found.changes += 1
            found.save()
        enqueue("decide", project.pk)
    return found


def _settle(project: Project, task: Task, by: User, label: str, gold: bool) -> None:
    votes = project.labels.filter(task=task).values_list("votes", flat=True).first() or {}
    crowds = votes.get(project.method, [None])[0]
    choices = task.choices or project.choices
    if not (choice := match(label, choices) if label else crowds):
        why = not_a_choice(label, choices) if label else "The task has no label to confirm."
        raise ValidationError({"label": why})
    verdict = Verdict.GOLD if gold else Verdict.CONFIRMED if choice == crowds else Verdict.CORRECTED
    fields = {"project": project, "verdict": verdict, "label": choice, "by": by}
    Review.objects.update_or_create(task=task, defaults=fields)
    if not project.study:
        Reservation.objects.filter(task=task).delete()
    task.stop, task.contested = Stop.REVIEWED, False
    task.need = task.wanted = min(task.wanted, task.answer_count)


def _reopen(project: Project, task: Task, more: int) -> None:
    if more and project.study:
        raise ValidationError({"more": "In a study, every worker answers every task already."})
    Review.objects.filter(task=task).delete()
    counted = task.answers.exclude(worker__in=inputs.set_aside(project)).count()
    task.stop, task.asked = "", counted + more if more else 0
    task.need = task.answer_count + max(more, project.least_answers - counted)
    if project.answer_limit is None:
        task.wanted = task.need
