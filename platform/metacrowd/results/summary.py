"""The counts behind the results page, which a full run stores so that the page only reads them."""

import math
from collections import Counter
from typing import Any

import numpy as np

import aggregation
from metacrowd.projects.models import Project
from metacrowd.results.comparing import own_labels
from metacrowd.results.inputs import TaskState
from metacrowd.results.writing import Votes

BINS = 10


def summarise(
    project: Project,
    tasks: dict[int, TaskState],
    labels: dict[int, tuple[int, Votes]],
    crowd: aggregation.Crowd,
    fair: dict[int, int],
    own_choices: dict[int, list[str]],
) -> dict[str, Any]:
    """Count the labelled tasks outside the performance test, for each method.

    `labels` are as downloaded, `given` are those that rest on the crowd alone, and `gold` holds
    [truth, label, bin, tasks, sum of probabilities] for gold that the method was not shown.
    `columns` holds the same for each column of the requester's labels.
    A label that is not among the project's choices is counted by its place in its task's own.
    """
    reviewed = dict(project.reviews.values_list("task", "label"))
    patterns: Counter[tuple[Any, ...]] = Counter()
    gold: dict[str, dict[tuple[Any, Any, int], list[float]]] = {}
    methods: list[str] = []
    for task, (answers, votes) in labels.items():
        state, methods = tasks[task], methods or list(votes)
        if state.in_test:
            continue
        found = [state.gold or reviewed.get(task), *(vote[0] for vote in votes.values())]
        if choices := own_choices.get(task):
            found = [label and _kind(project, choices, label) for label in found]
        patterns[tuple(found)] += 1
        # Gold with fewer answers than any ordinary task would get says nothing about those.
        if state.gold and answers >= min(project.least_answers, fair.get(task, 0)):
            for (method, (_, probability, _)), label in zip(votes.items(), found[1:], strict=True):
                cells = gold.setdefault(method, {})
                cells.setdefault((found[0], label, bin_of(probability)), []).append(probability)
    columns = own_labels(project, tasks, list(labels))
    summary = {
        method: {
            "labels": _tally((own or found[n], count) for (own, *found), count in patterns.items()),
            "given": _tally((f[n], count) for (own, *f), count in patterns.items() if not own),
            "agrees": {
                other: sum(count for found, count in patterns.items() if found[n + 1] == found[m])
                for m, other in enumerate(methods, 1)
            },
            "gold": _listed(gold.get(method, {})),
            "columns": [[name, _against(own, labels, method)] for name, own in columns.items()],
        }
        for n, method in enumerate(methods)
    }
    work = np.array([not tasks[task].in_test for task in crowd.tasks], bool)
    alpha = aggregation.krippendorff_alpha(crowd.only(work[crowd.task]))
    return {
        "labelled": patterns.total(),
        "alpha": None if math.isnan(alpha) else alpha,
        "methods": summary,
        "answers": len(crowd.task),
        "unrated": 0 if crowd.rating is None else int(np.isnan(crowd.rating).sum()),
    }


def _against(
    own: dict[int, str], labels: dict[int, tuple[int, Votes]], method: str
) -> list[list[Any]]:
    """Only whether the two agree is kept: the truth is True, and so is a label that matches it."""
    cells: dict[tuple[Any, Any, int], list[float]] = {}
    for task, truth in own.items():
        label, probability, _ = labels[task][1][method]
        cells.setdefault((True, label == truth, bin_of(probability)), []).append(probability)
    return _listed(cells)


def _listed(cells: dict[tuple[Any, Any, int], list[float]]) -> list[list[Any]]:
    return [[*key, len(stated), sum(stated)] for key, stated in cells.items()]


def _kind(project: Project, choices: list[str], label: str) -> str:
    return label if label in project.choices else by_place(choices.index(label))


def by_place(place: int) -> str:
    return f"A task's own choice {place + 1}"


def bin_of(probability: float) -> int:
    return min(int(probability * BINS), BINS - 1)


def _tally(pairs: Any) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for label, count in pairs:
        counts[label] += count
    return dict(counts)
