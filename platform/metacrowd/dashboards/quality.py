"""Whether a project's labels can be used: their measured accuracy, and each method's."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

import aggregation
import metacog
from metacrowd.projects.models import Method, Project
from metacrowd.results.checking import STANDS_FOR, current_sample
from metacrowd.results.models import Latest
from metacrowd.results.summary import bin_of, by_place

FEWEST, AMPLE_SAMPLE = 10, 30
Cells = list[list[Any]]  # truth, label, bin, tasks, sum of probabilities
Source = Literal["sample", "column", "gold"]
MEANINGS: dict[str, str] = {
    Method.CALIBRATED: "Learns how far to trust each worker and their confidence.",
    Method.MAJORITY: "Every answer counts the same.",
    Method.CONFIDENCE_WEIGHTED: "An answer counts as many times as its confidence.",
    Method.MAX_CONFIDENCE: "Only the surest answers count.",
    Method.DK_LOW: "Takes high confidence as a sign of low skill, so sure answers count least.",
    Method.DK_HIGH: "The same, but takes doubt as a sign of real expertise.",
    Method.DK_FITTED: "Weighs each confidence by how often it is right on your gold.",
    Method.SURPRISINGLY_POPULAR: "Picks the label that is commoner than workers expect.",
    Method.DAWID_SKENE: "Learns which labels each worker confuses.",
    Method.ONE_COIN: "Learns one accuracy for each worker.",
    Method.CATD: "Trusts workers who agree with the rest, once they have answered enough.",
    Method.CRH: "A mild correction to the majority, by each worker's errors.",
}


@dataclass(frozen=True)
class Measured:
    """`covers` is how many tasks had labels when a sample was drawn, if far more have now."""

    source: Source
    value: float
    low: float
    high: float
    right: int
    tasks: int
    covers: int | None = None


@dataclass(frozen=True)
class Comparison:
    """How often the crowd's label is the one in a column of the requester's file."""

    column: str
    gave_gold: bool
    value: float
    low: float
    high: float
    same: int
    tasks: int


@dataclass(frozen=True)
class Band:
    stated: float
    right: int
    tasks: int


@dataclass(frozen=True)
class MethodSummary:
    method: Method
    meaning: str
    gold_right: int
    gold_accuracy: float | None
    sample_accuracy: float | None
    column_agreement: float | None
    agreement: float | None

    @property
    def needs_confidence(self) -> bool:
        return aggregation.METHODS[self.method].needs == "confidence"


@dataclass(frozen=True)
class Quality:
    labelled: int
    gold: int
    sample: int
    accuracy: Measured | None
    to_check: int  # more tasks of a random sample, before there is an `accuracy`
    columns: list[Comparison]
    bands: list[Band]
    distribution: dict[str, int]
    agreement: float | None
    methods: list[MethodSummary]
    answers: int
    unrated: int  # imported with no confidence

    @property
    def lacks_confidence(self) -> bool:
        return 0 < self.unrated == self.answers


def quality(project: Project) -> Quality:
    """Leave out the performance test, since workers were chosen for doing well on it."""
    summary = Latest.objects.filter(project=project).values_list("summary", flat=True).first()
    summary = summary or {"labelled": 0, "alpha": None, "methods": {}}
    empty: dict[str, Any] = {"labels": {}, "given": {}, "agrees": {}, "gold": [], "columns": []}
    stored = {method: empty | summary["methods"].get(method, {}) for method in project.methods}
    sample, pool = _sample(project)
    chosen, labelled = Method(project.method), summary["labelled"]
    gold, checked, given = stored[chosen]["gold"], sample[chosen], stored[chosen]["given"]
    columns = dict(stored[chosen]["columns"])
    true: Cells = next(
        (cells for name, cells in columns.items() if name in project.gold_columns), []
    )
    accuracy, cells = None, []
    if _tasks(checked) >= (AMPLE_SAMPLE if max(_tasks(gold), _tasks(true)) >= FEWEST else FEWEST):
        outgrown = pool < STANDS_FOR * sum(given.values())
        accuracy, cells = _plain("sample", checked, pool if outgrown else None), checked
    elif _tasks(true) >= max(FEWEST, _tasks(gold)):
        accuracy, cells = _plain("column", true), true
    elif _tasks(gold) >= FEWEST:
        accuracy, cells = _weighted(project, gold, given), gold
    methods = [
        MethodSummary(
            method,
            MEANINGS[method],
            _right(found["gold"]),
            gold_accuracy=_share(found["gold"]),
            sample_accuracy=_share(sample[method]),
            column_agreement=next((_share(cells) for _, cells in found["columns"]), None),
            agreement=found["agrees"][chosen] / labelled if chosen in found["agrees"] else None,
        )
        for method, found in stored.items()
    ]
    counts = stored[chosen]["labels"]
    kinds = [*project.choices, *map(by_place, range(project.most_choices))]
    spread = {k: counts.get(k, 0) for k in kinds if k in counts or not project.most_choices}
    return Quality(
        labelled=labelled,
        gold=_tasks(gold),
        sample=_tasks(checked),
        accuracy=accuracy,
        to_check=0 if accuracy else FEWEST - _tasks(checked),
        columns=[_comparison(project, *column) for column in columns.items()],
        bands=_bands(cells),
        distribution=spread,
        agreement=summary["alpha"],
        methods=methods,
        answers=summary.get("answers", 0),
        unrated=summary.get("unrated", 0),
    )


def _comparison(project: Project, column: str, cells: Cells) -> Comparison:
    found = _plain("column", cells)
    share = found.value, found.low, found.high
    return Comparison(column, column in project.gold_columns, *share, found.right, found.tasks)


def _sample(project: Project) -> tuple[dict[str, Cells], int]:
    """Set the requester's blind labels beside each method's own, whatever review did since."""
    cells: dict[str, Cells] = defaultdict(list)
    rows = list(current_sample(project).values_list("label", "task__crowd__votes", "pool"))
    for truth, votes, _ in rows:
        for method, (label, probability, _) in (votes or {}).items():
            cells[method].append([truth, label, bin_of(probability), 1, probability])
    return cells, max((pool for *_, pool in rows), default=0)


def _tasks(cells: Cells) -> int:
    return sum(cell[3] for cell in cells)


def _right(cells: Cells) -> int:
    return _tasks([cell for cell in cells if cell[0] == cell[1]])


def _share(cells: Cells) -> float | None:
    return _right(cells) / _tasks(cells) if cells else None


def _plain(source: Source, cells: Cells, covers: int | None = None) -> Measured:
    share = metacog.share_estimate(_right(cells), _tasks(cells))
    return Measured(
        source, share.value, share.low, share.high, _right(cells), _tasks(cells), covers
    )


def _weighted(project: Project, gold: Cells, given: dict[str, int]) -> Measured:
    if not given:  # every task is gold, so its mix is the project's
        return _plain("gold", gold)
    kinds = project.choices
    if project.most_choices:
        kinds = sorted({*given, *(kind for cell in gold for kind in cell[:2])})
    if len(kinds) < 2:
        return _plain("gold", gold)
    place, confusion = kinds.index, np.zeros((len(kinds),) * 2)
    for truth, label, _, tasks, _ in gold:
        confusion[place(truth), place(label)] += tasks
    found = aggregation.weighted_accuracy(confusion, [given.get(c, 0) for c in kinds])
    return Measured("gold", *found, _right(gold), _tasks(gold))


def _bands(cells: Cells) -> list[Band]:
    """Group by stated probability, joining neighbours until each band has enough tasks."""
    groups: list[Cells] = [[]]
    for number in sorted({cell[2] for cell in cells}):
        if _tasks(groups[-1]) >= FEWEST:
            groups.append([])
        groups[-1] += [cell for cell in cells if cell[2] == number]
    if len(groups) > 1 and _tasks(groups[-1]) < FEWEST:
        groups[-2:] = [groups[-2] + groups[-1]]
    return [Band(sum(c[4] for c in g) / _tasks(g), _right(g), _tasks(g)) for g in groups if g]
