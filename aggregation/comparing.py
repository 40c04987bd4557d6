"""Judging methods on gold that they were not shown."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from aggregation.columns import MISSING
from aggregation.crowd import Crowd
from aggregation.dispatch import METHODS, aggregate, method_named
from aggregation.menus import Own
from aggregation.progress import Progress, silent
from aggregation.result import Result
from metacog import share_estimate


@dataclass(frozen=True)
class Accuracy:
    """`right` of `tasks` gold tasks, with Wilson's 95% interval from `low` to `high`."""

    method: str
    right: int
    tasks: int
    accuracy: float
    low: float
    high: float


def compare(
    answers: Any,
    gold: Mapping[Any, Hashable] | None = None,
    methods: Sequence[str] | None = None,
    *,
    folds: int = 5,
    choices: Sequence[Hashable] | None = None,
    scale: tuple[float, float] | None = None,
    task_choices: Own | None = None,
    pretests: Any = None,
    progress: Progress = silent,
) -> list[Accuracy]:
    """Return the `held_out` accuracy of each method: by default, all that suit the columns.

    >>> answers = {"task": [1, 2, 3, 4], "worker": ["w"] * 4, "label": list("abab")}
    >>> [row] = compare(answers, dict(enumerate("abbb", 1)), ["majority"])
    >>> row.accuracy, round(row.low, 2), round(row.high, 2)
    (0.75, 0.3, 0.95)
    """
    crowd = Crowd.read(answers, gold=gold, choices=choices, scale=scale, task_choices=task_choices)
    if not crowd.is_gold.any():
        raise ValueError("gold names none of the answered tasks, so there is nothing to compare on")
    if isinstance(methods, str):
        methods = [methods]
    elif methods is None:
        methods = [name for name, method in METHODS.items() if method.suits(crowd)]
    truth, rows = crowd.named(crowd.gold)[crowd.is_gold], []
    for name in methods:
        options = {"pretests": pretests} if name == "calibrated" else {}
        labels = held_out(crowd, name, folds=folds, **options).labels[crowd.is_gold]
        rows.append(_accuracy(name, int((labels == truth).sum()), len(truth)))
        progress(len(rows) / len(methods))
    return rows


def held_out(
    answers: Any,
    method: str = "calibrated",
    *,
    gold: Mapping[Any, Hashable] | None = None,
    choices: Sequence[Hashable] | None = None,
    scale: tuple[float, float] | None = None,
    task_choices: Own | None = None,
    folds: int = 5,
    **options: Any,
) -> Result:
    """Return `aggregate`'s result, but with each gold task labelled as if it were not gold.

    The gold is dealt into folds, and each is labelled by a run that was shown only the others.
    """
    if folds < 2:
        raise ValueError(f"folds must be at least 2, not {folds!r}")
    crowd = Crowd.read(answers, gold=gold, choices=choices, scale=scale, task_choices=task_choices)
    if not method_named(method).learns:
        return aggregate(replace(crowd, gold=np.full_like(crowd.gold, MISSING)), method, **options)
    result = aggregate(crowd, method, **options)
    # In order of id first, so that the order of the rows changes nothing.
    tasks = sorted(np.flatnonzero(crowd.is_gold), key=lambda task: str(crowd.tasks[task]))
    dealt = np.random.default_rng(0).permutation(np.array(tasks, dtype=np.intp))
    for fold in (dealt[start::folds] for start in range(min(folds, len(dealt)))):
        shown = crowd.gold.copy()
        shown[fold] = MISSING
        blind = aggregate(replace(crowd, gold=shown), method, **options)
        for name in ("labels", "probability", "tied", "distribution"):
            getattr(result, name)[fold] = getattr(blind, name)[fold]
    return result


def _accuracy(method: str, right: int, tasks: int) -> Accuracy:
    share = share_estimate(right, tasks)
    return Accuracy(method, right, tasks, share.value, share.low, share.high)
