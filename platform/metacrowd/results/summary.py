"""The counts behind the results page, which a full run stores so that the page only reads them."""

import math
from collections import Counter
from typing import Any

import numpy as np

import aggregation
from metacrowd.projects.models import Project
from metacrowd.results.inputs import TaskState
from metacrowd.results.writing import Votes

BINS = 10


def summarise(
    project: Project,
    tasks: dict[int, TaskState],
    labels: dict[int, tuple[int, Votes]],
    crowd: aggregation.Crowd,
    fair: dict[int, int],
) -> dict[str, Any]:
    """Count the labelled tasks outside the performance test, for each method.

    `labels` are as downloaded, `given` are those that rest on the crowd alone, and `gold` holds
    [truth, label, bin, tasks, sum of probabilities] for gold that the method was not shown.
    """
    reviewed = dict(project.reviews.values_list("task", "label"))
    patterns: Counter[tuple[Any, ...]] = Counter()
    gold: dict[str, dict[tuple[str, str, int], list[float]]] = {}
    methods: list[str] = []
    for task, (answers, votes) in labels.items():
        state, methods = tasks[task], methods or list(votes)
        if state.in_test:
            continue
        patterns[state.gold or reviewed.get(task), *(vote[0] for vote in votes.values())] += 1
        # Gold with fewer answers than any ordinary task would get says nothing about those.
        if state.gold and answers >= min(project.least_answers, fair.get(task, 0)):
            for method, (label, probability, _) in votes.items():
                cells = gold.setdefault(method, {})
                cells.setdefault((state.gold, label, bin_of(probability)), []).append(probability)
    summary = {
        method: {
            "labels": _tally((own or found[n], count) for (own, *found), count in patterns.items()),
            "given": _tally((f[n], count) for (own, *f), count in patterns.items() if not own),
            "agrees": {
                other: sum(count for found, count in patterns.items() if found[n + 1] == found[m])
                for m, other in enumerate(methods, 1)
            },
            "gold": [[*key, len(p), sum(p)] for key, p in gold.get(method, {}).items()],
        }
        for n, method in enumerate(methods)
    }
    work = np.array([not tasks[task].in_test for task in crowd.tasks], bool)
    alpha = aggregation.krippendorff_alpha(crowd.only(work[crowd.task]))
    return {
        "labelled": patterns.total(),
        "alpha": None if math.isnan(alpha) else alpha,
        "methods": summary,
    }


def bin_of(probability: float) -> int:
    return min(int(probability * BINS), BINS - 1)


def _tally(pairs: Any) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for label, count in pairs:
        counts[label] += count
    return dict(counts)
