"""Workers with their stored scores, as far as the viewer may see them."""

from dataclasses import dataclass
from typing import Any

from django.db.models import (
    Case,
    F,
    FilteredRelation,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    Value,
    When,
)
from django.db.models.functions import Coalesce

from metacrowd.accounts.models import Role, User
from metacrowd.pretests.models import Flag
from metacrowd.projects.models import Project
from metacrowd.recruitment.ending import has_ended
from metacrowd.recruitment.models import Admission, State

Workers = QuerySet[Any, Any]
SORTS: dict[str, Any] = {
    "name": F("name"),
    "answers": F("answer_count"),
    "gold_answers": Coalesce("score__trials", 0),
    "accuracy": F("score__firm_accuracy"),
    "gold_auroc2": F("score__firm_auroc2"),
    "memory_accuracy": F("memory__firm_accuracy"),
    "auroc2": F("memory__firm_auroc2"),
    "overconfidence": Coalesce("score__firm_overconfidence", "memory__firm_overconfidence"),
}
PROJECT_SORTS: dict[str, Any] = {
    "test_right": F("here__test_right"),
    "seconds": F("here__seconds"),
}
FROM_ADMISSION = ["state", "reason", "test_right", "test_size", "test_guess", "seconds"]
FROM_ADMISSION += ["age", "gender", "likeness", "work_flag", "set_aside"]
MAY_BE_UNSET = ["memory_flag", "completion_code", "gender", "likeness", "work_flag"]


@dataclass(frozen=True)
class Scope:
    """The workers of one project or, with none, of all that the viewer manages."""

    viewer: User
    project: Project | None = None

    @property
    def is_site(self) -> bool:
        return self.viewer.is_admin and not self.project

    def within(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Keep the rows that belong to the scope's projects."""
        if self.project:
            return rows.filter(project=self.project)
        return (
            rows if self.is_site else rows.filter(project__in=Project.objects.run_by(self.viewer))
        )

    @property
    def admissions(self) -> QuerySet[Admission]:
        return self.within(Admission.objects.all())

    def workers(self) -> Workers:
        """Join each worker to their `memory` test, their `score` and, in a project, `here`."""
        rows: Workers = User.objects.annotate(memory=_joined("memory_tests", current=True))
        if self.project:
            return rows.annotate(
                here=_joined("admissions", project=self.project),
                score=_joined("project_scores", project=self.project),
            ).filter(here__isnull=False)
        if self.is_site:
            return rows.annotate(score=_joined("overall_score")).filter(role=Role.WORKER)
        rows = rows.annotate(score=_joined("owner_scores", owner=self.viewer))
        return rows.filter(pk__in=self.admissions.values("worker"))


def _joined(relation: str, **conditions: Any) -> FilteredRelation:
    where = {f"{relation}__{name}": value for name, value in conditions.items()}
    return FilteredRelation(relation, condition=Q(**where))


def find(scope: Scope, query: dict[str, Any]) -> Workers:
    """Search, filter and sort. Scores with too few trials come last, whichever the direction."""
    rows, search = scope.workers(), Q(name__icontains=query["search"])
    if scope.project:
        rows = rows.alias(answer_count=F("here__answer_count"), code=_code(scope.project))
        search |= Q(code__icontains=query["search"])
    else:
        theirs = scope.admissions.filter(worker=OuterRef("pk")).values("worker")
        total = Subquery(theirs.annotate(total=Sum("answer_count")).values("total"))
        rows = rows.alias(answer_count=Coalesce(total, 0))
    if query["search"]:
        rows = rows.filter(search)
    if query["state"]:
        rows = rows.filter(pk__in=scope.admissions.filter(state=query["state"]).values("worker"))
    if query["show"] == "flagged":
        rows = rows.filter(memory__flag__in=Flag.values)
    elif query["show"] == "repeats":
        rows = rows.filter(pk__in=scope.admissions.exclude(likeness="").values("worker"))
    elif query["show"] == "careless":
        rows = rows.filter(pk__in=scope.admissions.exclude(work_flag="").values("worker"))
    if not (sort := query["sort"]):
        return rows.order_by("pk")
    column = (SORTS | PROJECT_SORTS)[sort.removeprefix("-")]
    direction = column.desc if sort.startswith("-") else column.asc
    return rows.order_by(direction(nulls_last=True), "pk")


def _code(project: Project) -> Case:
    """A completion code is proof of work, so it is neither shown nor found before it is given."""
    ended = [s for s in State if project.gives_codes and has_ended(Admission(state=s), project)]
    given = Q(here__state__in=ended) | Q(here__code_given=True)
    return Case(When(given, then="here__completion_code"), default=Value(""))


def records(scope: Scope, rows: Workers) -> list[dict[str, Any]]:
    """Read rows that `find` gave, in the form that the table, the file and the API share."""
    columns: dict[str, Any] = {name: F(name) for name in ("id", "name", "simulated", "deleted")}
    columns |= {name: SORTS[name] for name in ("answers", "gold_answers")}
    columns |= {"memory_flag": F("memory__flag")}
    columns |= {"on_gold": F("score__estimates"), "in_memory": F("memory__estimates")}
    if scope.project:
        columns |= {name: F(f"here__{name}") for name in FROM_ADMISSION}
        columns |= {"completion_code": F("code"), "consent_version": F("here__consent__version")}
        columns |= {"twin": F("here__twin_id"), "twin_name": F("here__twin__name")}
    found = rows.values_list(*columns.values())
    return [_with_measures(dict(zip(columns, row, strict=True))) for row in found]


def _with_measures(record: dict[str, Any]) -> dict[str, Any]:
    gold, memory = record.pop("on_gold") or {}, record.pop("in_memory") or {}
    record |= {name: None for name in MAY_BE_UNSET if record.get(name) == ""}
    gold = gold if record["gold_answers"] else {}
    by_memory = bool(memory) and not (gold and gold["overconfidence"]["enough"])
    measures = {
        "accuracy": gold.get("accuracy"),
        "gold_auroc2": gold.get("auroc2"),
        "memory_accuracy": memory.get("accuracy"),
        "auroc2": memory.get("auroc2"),
        "overconfidence": (memory if by_memory else gold).get("overconfidence"),
    }
    source = "memory_test" if by_memory else "gold" if gold else None
    values = {name: found and found["value"] for name, found in measures.items()}
    return record | values | {"overconfidence_from": source, "measures": measures}
