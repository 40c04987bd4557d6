"""The type-2 ROC: how well a person's confidence tells their right answers from their wrong ones.

Fleming and Lau (2014), "How to measure metacognition". No cell is padded, so someone who always
gives the same confidence scores exactly 0.5.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metacog.checks import Floats, column, counts, equally_long, outcomes
from metacog.estimate import Estimate, divide, wilson

# A placement's variance, as a part of A(1 - A), is 1/3 for an area A of 0.5 and no ties. That
# stands in for the observed part where answers are few, or where A is near 0 or 1.
USUAL_PART, USUAL_WEIGHT = 1 / 3, 0.75


@dataclass(frozen=True)
class Type2Roc:
    """A curve from (0, 0) to (1, 1), with one step for each confidence level, highest first.

    `hits` is the share of right answers given at that level or above, and `false_alarms` the share
    of wrong ones. Without both right and wrong answers the curve is empty and `area` is NaN.
    """

    false_alarms: Floats
    hits: Floats
    area: float


def auroc2(correct: ArrayLike, confidence: ArrayLike) -> float:
    """Return P(confidence when right > confidence when wrong) + P(equal) / 2, or NaN if undefined.

    >>> auroc2([True, True, False, False], [5, 3, 3, 1])
    0.875
    >>> auroc2([True, True], [5, 3])
    nan
    """
    return type2_roc(correct, confidence).area


def type2_roc(correct: ArrayLike, confidence: ArrayLike) -> Type2Roc:
    """Return the curve of one person's trials. Confidence may be on any numeric scale."""
    outcome, rating = outcomes("correct", correct), column("confidence", confidence)
    equally_long(correct=outcome, confidence=rating)
    _, level = np.unique(rating, return_inverse=True)
    return roc_from_counts(np.bincount(level, outcome), np.bincount(level, 1 - outcome))


def roc_from_counts(right: ArrayLike, wrong: ArrayLike) -> Type2Roc:
    """Return the curve from the numbers of right and of wrong answers at each level, lowest first.

    >>> roc_from_counts(right=[1, 3], wrong=[1, 1]).hits.tolist()
    [0.0, 0.75, 1.0]
    """
    rights, wrongs = counts(right=column("right", right), wrong=column("wrong", wrong))
    if not (rights.any() and wrongs.any()):
        return Type2Roc(np.empty(0), np.empty(0), float("nan"))
    hits = np.concatenate([[0], np.cumsum(rights[::-1])])
    alarms = np.concatenate([[0], np.cumsum(wrongs[::-1])])
    return Type2Roc(alarms / alarms[-1], hits / hits[-1], float(area_under(rights, wrongs)))


def auroc2_estimate(right: ArrayLike, wrong: ArrayLike) -> Estimate:
    """Return AUROC2 from counts at each level, lowest first: one worker's, or a row for each.

    The variance is that of DeLong, DeLong and Clarke-Pearson (1988), steadied where right or wrong
    answers are few. The interval is Wilson's for a share with that variance, so it stays within
    0 to 1 and never has no width.

    >>> area = auroc2_estimate(right=[10, 20, 40], wrong=[15, 10, 5])
    >>> round(area.value, 2), round(area.low, 2), round(area.high, 2)
    (0.75, 0.64, 0.84)
    """
    rights, wrongs = counts(right=right, wrong=wrong)
    area, trials = area_under(rights, wrongs), rights.sum(-1) + wrongs.sum(-1)
    inverse_size = np.zeros_like(area)
    for own, other, mean in ((rights, wrongs, area), (wrongs, rights, 1 - area)):
        placement = divide(_below(other), other.sum(-1, keepdims=True))
        squares = (own * (placement - mean[..., None]) ** 2).sum(-1)
        size = own.sum(-1)
        weight = np.maximum(size - 1, 0) * area * (1 - area)
        part = (squares + USUAL_WEIGHT * USUAL_PART) / (weight + USUAL_WEIGHT)
        inverse_size = inverse_size + divide(part, size)
    return wilson(area, 1 / inverse_size, trials)


def area_under(right: Floats, wrong: Floats) -> Floats:
    # Dividing whole counts once keeps an area of exactly 0.55 from passing a threshold of 0.55.
    return np.minimum(divide((right * _below(wrong)).sum(-1), right.sum(-1) * wrong.sum(-1)), 1)


def _below(levels: Floats) -> Floats:
    """Count the answers under each level, and half of those at it."""
    return levels.cumsum(-1) - levels / 2
