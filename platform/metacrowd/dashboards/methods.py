"""The methods side by side, and the spread of the labels."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count
from django.db.models.fields.json import KT

from metacrowd.projects.models import Method, Project

MEANINGS: dict[str, str] = {
    Method.CALIBRATED: "Learns how far to trust each worker and their confidence.",
    Method.MAJORITY: "Every answer counts the same.",
    Method.CONFIDENCE_WEIGHTED: "An answer counts as many times as its confidence.",
    Method.DK_LOW: "Takes high confidence as a sign of low skill, so sure answers count least.",
    Method.DK_HIGH: "The same, but takes doubt as a sign of real expertise.",
}


@dataclass(frozen=True)
class MethodSummary:
    method: Method
    meaning: str
    gold_right: int
    accuracy: float | None
    agreement: float | None


@dataclass(frozen=True)
class Comparison:
    labelled: int
    gold: int
    methods: list[MethodSummary]
    distribution: list[tuple[str, int]]


def compare_methods(project: Project) -> Comparison:
    """Leave out the performance test, since workers were chosen for doing well on it."""
    rows = project.labels.filter(task__in_test=False)
    first, *others = (KT(f"votes__{method}__0") for method in Method.values)
    # Reading the JSON takes most of the time, and where the methods agree once is enough.
    agreed = rows.filter(methods_differ=False).values_list("task__gold", first)
    patterns = [(g, *[one] * len(Method), n) for g, one, n in agreed.annotate(Count("pk"))]
    differing = rows.filter(methods_differ=True).values_list("task__gold", first, *others)
    patterns += differing.annotate(Count("pk"))
    right: Counter[str] = Counter()
    agreeing: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    golden = 0
    for gold, *labels, tasks in patterns:
        votes = dict(zip(Method.values, labels, strict=True))
        spread[gold or votes[project.method]] += tasks
        golden += tasks if gold else 0
        right.update({method: tasks for method, label in votes.items() if label == gold})
        agreeing.update({m: tasks for m, label in votes.items() if label == votes[project.method]})
    labelled = spread.total()
    summaries = [
        MethodSummary(
            method,
            MEANINGS[method],
            right[method],
            accuracy=right[method] / golden if golden else None,
            agreement=agreeing[method] / labelled if labelled else None,
        )
        for method in Method
    ]
    return Comparison(labelled, golden, summaries, [(c, spread[c]) for c in project.choices])
