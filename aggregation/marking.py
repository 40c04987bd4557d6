"""Marking workers and methods against gold, on parts of a crowd. The studies share this."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from aggregation import columns
from aggregation.arrays import Codes, Flags, Floats
from aggregation.columns import MISSING
from aggregation.crowd import Crowd
from aggregation.dispatch import aggregate
from metacog.estimate import divide
from metacog.tally import Tally

MOST_ANSWERS, MOST_TASKS, PLENTY = 50_000, 2000, 100
# A minimum that is a sum of floats may lie a hair above the share that it stands for.
HAIR = 1e-9


def gold_part(
    crowd: Crowd, rng: np.random.Generator, fewest: int, first: Collection[Hashable] = ()
) -> Crowd:
    """Return the answers to gold or, if they are very many, those of some tasks and workers.

    The `first` tasks are kept. The others are in a random order that does not depend on the rows'.
    """
    tasks = _by_id(crowd.tasks, np.flatnonzero(crowd.is_gold & (crowd.answer_counts > 0)))
    if len(tasks) < fewest:
        raise ValueError(
            f"this needs {fewest} or more gold tasks with answers, and there are {len(tasks)}"
        )
    if len(crowd.choices) < 2:
        raise ValueError("this needs two or more choices, and there is one")
    drawn, named = rng.permutation(tasks), set(first)
    later = np.array([task not in named for task in crowd.tasks[drawn]])
    within = np.searchsorted(crowd.answer_counts[drawn[later]].cumsum(), MOST_ANSWERS, "right")
    drawn = np.append(drawn[~later], drawn[later][: np.clip(within, PLENTY, MOST_TASKS)])
    rows = np.flatnonzero(np.isin(crowd.task, drawn))
    workers = _by_id(crowd.workers, np.unique(crowd.worker[rows]))
    if len(rows) > 2 * MOST_ANSWERS:
        workers = rng.permutation(workers)[
            : max(2 * MOST_ANSWERS * len(workers) // len(rows), PLENTY)
        ]
        rows = rows[np.isin(crowd.worker[rows], workers)]
        drawn = drawn[np.isin(drawn, crowd.task[rows])]
    rated = crowd.rating is not None and not np.isnan(crowd.rating[rows]).all()
    rating = np.where(np.isnan(crowd.rating), np.nan, crowd.confidence) if rated else None  # type: ignore[arg-type]
    plain = replace(crowd, rating=rating, scale=(1, 5), topic=None, prediction=None)
    found = plain.only(rows).renumbered(drawn, workers)
    return found.only(np.lexsort((found.worker, found.task)))


def _by_id(ids: columns.Objects, places: Codes) -> Codes:
    return places[np.argsort(ids[places].astype(str), kind="stable")]


def is_right(crowd: Crowd) -> Flags:
    return np.asarray(crowd.label == crowd.gold[crowd.task])


def accuracy_of_workers(crowd: Crowd) -> Floats:
    """NaN for those with no answer."""
    return divide(crowd.by_worker(is_right(crowd)), crowd.by_worker())


def auroc2_of_workers(crowd: Crowd) -> Floats:
    """NaN for those without both a right and a wrong answer."""
    if crowd.rating is None or np.isnan(crowd.rating).all():
        return np.full(len(crowd.workers), np.nan)
    tally = Tally.of(len(crowd.workers), crowd.worker, is_right(crowd).astype(float), crowd.rating)
    return np.asarray(tally.auroc2().value)


def credit(crowd: Crowd, method: str, shown: Flags | None = None, **options: Any) -> Floats:
    """Return 1 for each task that a method gets right, told only the `shown` gold.

    A task with no answer earns what a guess would.
    """
    found = 1 / crowd.choice_counts
    if len(crowd.task):
        tasks = crowd.answer_counts > 0
        gold = np.where(False if shown is None else shown, crowd.gold, MISSING)
        labels = aggregate(replace(crowd, gold=gold), method, **options).labels
        found[tasks] = labels == crowd.named(crowd.gold)[tasks]
    return found


def turns(group: Codes, order: Floats | Codes) -> Codes:
    """Number each group's entries from 0, by their `order`."""
    rows, sizes = np.lexsort((order, group)), np.bincount(group)
    found = np.empty_like(rows)
    found[rows] = np.arange(len(rows)) - (sizes.cumsum() - sizes)[group[rows]]
    return found
