"""Reading a project's labels and answers, in the one form that pages, API and files share."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from metacrowd.projects import searching
from metacrowd.projects.models import Project, Task
from metacrowd.recruitment.models import Admission
from metacrowd.results.models import Verdict

Rows = QuerySet[Any, Any]
LABELLED = Q(crowd__isnull=False) | Q(review__isnull=False)
SHOW = [("differing", "The methods differ"), *(s for s in searching.SHOW if s[0] != "test")]
FIELDS = ["pk", "name", "gold", "stop", "crowd__answers", "crowd__votes", "crowd__run"]
FIELDS += ["review__verdict", "review__label", "sample_check__label"]


def find_labelled(project: Project, search: str, show: str) -> QuerySet[Task]:
    tasks = project.tasks.filter(LABELLED)
    if show == "differing":
        tasks, show = tasks.filter(crowd__methods_differ=True), ""
    return searching.find_tasks(tasks, search, show)


def label_rows(tasks: QuerySet[Task], *more: str) -> Rows:
    """Return tasks with their votes. `more` names further fields of the task to read."""
    return tasks.order_by("pk").values_list(*FIELDS, *more, named=True)


def label(row: Any, method: str) -> dict[str, Any]:
    """Return a task's gold, or the requester's own label, or else the method's, if it has one."""
    votes = row.crowd__votes or {}
    own = row.gold or row.review__label or row.sample_check__label
    chosen = (own, 1.0, False) if own else votes.get(method, (None, None, False))
    return {
        "task": row.name,
        **_vote(*chosen),
        "answers": row.crowd__answers or 0,
        "gold": own if row.gold or row.review__verdict == Verdict.GOLD else None,
        "review": row.review__verdict or ("checked" if row.sample_check__label else None),
        "stopped": row.stop or None,
        "run": row.crowd__run,
        "methods": {name: _vote(*vote) for name, vote in votes.items()},
    }


def _vote(label: str | None, probability: float | None, tied: bool) -> dict[str, Any]:
    return {"label": label, "probability": probability, "tied": tied}


ANSWER_FIELDS = {
    "task": "task__name",
    "worker": "worker__name",
    "label": "label",
    "confidence": "confidence",
    "prediction": "prediction",
    "ms": "ms",
    "test": "task__in_test",
    "counted": "counted",
    "simulated": "worker__simulated",
    "answered_at": "answered_at",
}


def answer_rows(project: Project) -> Rows:
    aside = Admission.objects.filter(project=project, worker=OuterRef("worker"), set_aside=True)
    rows = project.answers.annotate(counted=~Exists(aside)).order_by("pk")
    return rows.values_list("pk", *ANSWER_FIELDS.values(), named=True)


def answer(row: Any) -> dict[str, Any]:
    fields = dict(zip(ANSWER_FIELDS, row[1:], strict=True))
    return fields | {"answered_at": row.answered_at.isoformat(timespec="milliseconds")}
