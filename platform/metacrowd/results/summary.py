"""The counts behind the results page, which a full run stores so that the page only reads them."""

import math
import operator
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

import aggregation
from aggregation.arrays import Codes, Floats
from aggregation.columns import MISSING, Objects, factorize
from metacrowd.projects.models import Project
from metacrowd.results.comparing import own_labels
from metacrowd.results.inputs import places
from metacrowd.results.writing import Labels

BINS = 10


def summarise(
    project: Project,
    labels: Labels,
    crowd: aggregation.Crowd,
    fair: Codes,
    own_choices: dict[int, list[str]],
) -> dict[str, Any]:
    """Count the labelled tasks outside the performance test, for each method.

    `labels` are as downloaded, `given` are those that rest on the crowd alone, and `gold` holds
    [truth, label, bin, tasks, sum of probabilities] for gold that the method was not shown.
    `columns` holds the same for each column of the requester's labels.
    A label that is not among the project's choices is counted by its place in its task's own.
    """
    tasks = labels.tasks
    at = np.flatnonzero((labels.answers > 0) & ~tasks["in_test"])
    names, (own, *found) = _kinds(project, labels, at, own_choices)
    votes = dict(zip(labels.votes, found, strict=True)) if labels.answers.any() else {}
    # Gold with fewer answers than any ordinary task would get says nothing about those.
    gold = (tasks["gold"][at] != "") & (labels.answers >= fair.clip(max=project.least_answers))[at]
    columns = own_labels(
        project, tasks["id"][(labels.answers > 0) & (tasks["gold"] == "")].tolist()
    )
    summary = {
        method: {
            "labels": _tally(names, np.where(own == MISSING, vote, own)),
            "given": _tally(names, vote[own == MISSING]),
            "agrees": {other: int((vote == theirs).sum()) for other, theirs in votes.items()},
            "gold": _cells(names[own[gold]], names[vote[gold]], labels.votes[method][1][at[gold]]),
            "columns": [[name, _against(said, labels, method)] for name, said in columns.items()],
        }
        for method, vote in votes.items()
    }
    work = ~tasks["in_test"][places(tasks, crowd.tasks)]
    alpha = aggregation.krippendorff_alpha(crowd.only(work[crowd.task]))
    return {
        "labelled": len(at),
        "alpha": None if math.isnan(alpha) else alpha,
        "methods": summary,
        "answers": len(crowd.task),
        "unrated": 0 if crowd.rating is None else int(np.isnan(crowd.rating).sum()),
    }


def _against(own: dict[int, str], labels: Labels, method: str) -> list[list[Any]]:
    """Only whether the two agree is kept: the truth is True, and so is a label that matches it."""
    at, (label, probability, _) = places(labels.tasks, list(own)), labels.votes[method]
    return _cells([True] * len(at), map(operator.eq, label[at], own.values()), probability[at])


def _kinds(
    project: Project, labels: Labels, at: Codes, own_choices: dict[int, list[str]]
) -> tuple[Objects, Codes]:
    """Return the kinds of label, and a row of places among them: first for these tasks' gold or
    review, and then for each method.
    """
    reviewed = dict(project.reviews.values_list("task", "label"))
    ids = labels.tasks["id"][at].tolist()
    own = [gold or reviewed.get(pk) for pk, gold in zip(ids, labels.tasks["gold"][at], strict=True)]
    found = np.array([own, *(label[at] for label, _, _ in labels.votes.values())], object)
    for column, task in zip(found.T, ids, strict=True):
        if choices := own_choices.get(task):
            column[:] = [label and _kind(project, choices, label) for label in column]
    names, codes = factorize(found.ravel(), "label")
    return names, codes.reshape(found.shape)


def _kind(project: Project, choices: list[str], label: str) -> str:
    return label if label in project.choices else by_place(choices.index(label))


def by_place(place: int) -> str:
    return f"A task's own choice {place + 1}"


def bin_of(probability: float) -> int:
    return min(int(probability * BINS), BINS - 1)


def _tally(names: Objects, codes: Codes) -> dict[str, int]:
    return {names[code]: count for code, count in enumerate(np.bincount(codes).tolist()) if count}


def _cells(truths: Iterable[Any], labels: Iterable[Any], probabilities: Floats) -> list[list[Any]]:
    cells = defaultdict(list)
    for truth, label, probability in zip(truths, labels, probabilities.tolist(), strict=True):
        cells[truth, label, bin_of(probability)].append(probability)
    return [[*key, len(found), sum(found)] for key, found in cells.items()]
