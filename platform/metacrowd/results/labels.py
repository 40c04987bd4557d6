"""Reading a project's labels and answers, in the one form that pages, API and files share."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Case, CharField, F, Func, Q, QuerySet, Value, When
from django.db.models.functions import Concat

from metacrowd.accounts.models import User
from metacrowd.projects import searching
from metacrowd.projects.models import Project, Task
from metacrowd.results.models import Verdict

Rows = QuerySet[Any, Any]
LABELLED = Q(crowd__isnull=False) | Q(review__isnull=False)
SHOW = [("differing", "The methods differ"), *(s for s in searching.SHOW if s[0] != "test")]
COLUMNS = ["task", "label", "probability", "answers", "tied", "gold", "review", "stopped"]
FACTS = ["name", "gold", "stop", "crowd__answers"]
FACTS += ["review__verdict", "review__label", "sample_check__label"]
FIELDS = ["pk", *FACTS, "crowd__votes", "crowd__run"]


def find_labelled(tasks: QuerySet[Task], search: str, show: str) -> QuerySet[Task]:
    tasks = tasks.filter(LABELLED)
    if show == "differing":
        tasks, show = tasks.filter(crowd__methods_differ=True), ""
    return searching.find_tasks(tasks, search, show)


def label_rows(tasks: QuerySet[Task], *more: str) -> Rows:
    """Return tasks with their votes. `more` names further fields of the task to read."""
    return tasks.order_by("pk").values_list(*FIELDS, *more, named=True)


def outcome(
    vote: Sequence[Any] | None,
    task: str,
    gold: str,
    stop: str,
    answers: int | None,
    verdict: str | None,
    reviewed: str | None,
    checked: str | None,
) -> tuple[Any, ...]:
    """Return the `COLUMNS` of a task.

    Its label is its gold, or the requester's own, or else the method's `vote`, if it has one.
    """
    own = gold or reviewed or checked
    label, probability, tied = (own, 1.0, False) if own else vote or (None, None, False)
    is_gold = gold or (verdict and verdict == Verdict.GOLD)
    review = verdict or ("checked" if checked else None)
    return (
        task,
        label,
        probability,
        answers or 0,
        tied,
        own if is_gold else None,
        review,
        stop or None,
    )


def label(row: Any, method: str) -> dict[str, Any]:
    """Return one of `label_rows`, with every method's vote."""
    votes = row.crowd__votes or {}
    found = outcome(votes.get(method), *(getattr(row, name) for name in FACTS))
    methods = {name: _vote(*vote) for name, vote in votes.items()}
    return dict(zip(COLUMNS, found, strict=True), run=row.crowd__run, methods=methods)


def _vote(label: str | None, probability: float | None, tied: bool) -> dict[str, Any]:
    return {"label": label, "probability": probability, "tied": tied}


ANSWER_FIELDS = {
    "task": "task__name",
    "worker": "by",
    "label": "label",
    "confidence": "confidence",
    "prediction": "prediction",
    "ms": "ms",
    "test": "task__in_test",
    "counted": "counted",
    "simulated": "worker__simulated",
    "answered_at": "at",
}


class _Iso(Func):
    """A time as ISO 8601 text, in UTC to the millisecond. Python would take far longer over it."""

    template = (
        """to_char(%(expressions)s AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"+00:00"')"""
    )
    output_field = CharField()

    def as_sqlite(self, compiler: Any, connection: Any, **more: Any) -> Any:
        # The stored text has no fraction when that is 0.
        template = "replace(substr(%(expressions)s || '.000', 1, 23), ' ', 'T') || '+00:00'"
        return self.as_sql(compiler, connection, template=template, **more)


def answer_rows(project: Project) -> Rows:
    """Return answers, each as its id, its worker's and the `ANSWER_FIELDS`."""
    aside = project.admissions.filter(set_aside=True).values("worker")
    rows = project.answers.annotate(
        by=_worker_name(project), counted=~Q(worker__in=aside), at=_Iso("answered_at")
    )
    if project.hidden_from is not None:
        rows = rows.filter(task__lt=project.hidden_from)
    return rows.order_by("pk").values_list("pk", "worker_id", *ANSWER_FIELDS.values(), named=True)


def _worker_name(project: Project) -> Case:
    """Tell an imported worker from a namesake who has joined, or they would count as one."""
    joined = project.admissions.filter(worker__imported=False).values("worker__name")
    namesakes = User.objects.filter(admissions__project=project, imported=True, name__in=joined)
    marked = Concat("worker__name", Value(" (imported)"))
    among = When(worker__in=list(namesakes.values_list("pk", flat=True)), then=marked)
    return Case(among, default=F("worker__name"))


def answer(row: Any) -> dict[str, Any]:
    """Write its time as the rest of the API does, which needs no escaping in `?since=`."""
    found = dict(zip(ANSWER_FIELDS, row[2:], strict=True))
    return found | {"worker_id": row.worker_id, "answered_at": row.at.replace("+00:00", "Z")}
