"""Correlations, and that of response time with confidence (Nili Ahmadabadi et al., 5.2)."""

import numpy as np
from numpy.typing import ArrayLike

from metacog.checks import Codes, Floats, numbers
from metacog.estimate import Estimate, Z, divide

FEWEST = 4


def time_confidence(seconds: ArrayLike, confidence: ArrayLike) -> Estimate:
    """Return Spearman's correlation over one worker's trials, or over each worker's row of them.

    It is negative when surer answers come sooner. Trials with a NaN are left out. It is undefined
    for fewer than four trials, or if either never varies.

    >>> round(time_confidence([0.9, 1.2, 2.0, 3.1, float("nan")], [5, 4, 4, 1, 3]).value, 2)
    -0.95
    """
    time = numbers("seconds", seconds, gaps=True)
    rating = numbers("confidence", confidence, gaps=True)
    if time.shape != rating.shape or time.ndim not in (1, 2):
        shapes = f"{time.shape} and {rating.shape}"
        raise ValueError(f"seconds and confidence must each hold every trial, but are {shapes}")
    workers, trials = np.atleast_2d(time).shape
    each = spearman(time.ravel(), rating.ravel(), np.arange(workers).repeat(trials), workers)
    return each if time.ndim == 2 else each.at(0)


def spearman(x: Floats, y: Floats, group: Codes, groups: int) -> Estimate:
    """Return each group's rank correlation, with the interval of Bonett and Wright (2000)."""
    known = ~np.isnan(x + y)
    group = group[known]
    value, size = pearson(_ranks(x[known], group), _ranks(y[known], group), group, groups)
    return fisher(value, size, 1 + value**2 / 2)


def pearson(x: Floats, y: Floats, group: Codes, groups: int) -> tuple[Floats, Floats]:
    """Return each group's correlation and size."""

    def total(values: Floats | None) -> Floats:
        return np.bincount(group, values, groups).astype(np.float64)

    size = total(None)
    x, y = (values - divide(total(values), size)[group] for values in (x, y))
    scale = np.sqrt(total(x * x) * total(y * y))
    defined = (size >= FEWEST) & (scale > 1e-12)
    return divide(total(x * y), scale * defined).clip(-1, 1), size


def fisher(value: Floats, size: Floats, inflation: Floats | float = 1) -> Estimate:
    """Return the estimate of a correlation whose z has the variance inflation / (size - 3)."""
    spread = np.sqrt(inflation / (size - 3).clip(1))
    limit = 1 - 1 / size.clip(1) ** 2  # a perfect correlation would have an interval of no width
    inner = value.clip(-limit, limit)
    low, high = (np.tanh(np.arctanh(inner) + side * spread) for side in (-Z, Z))
    return Estimate.of(value, low, high, (1 - inner**2) * spread, size)


def _ranks(values: Floats, group: Codes) -> Floats:
    """Rank within groups, ties sharing their mean. A group's ranks start where the last's end."""
    distinct, level = np.unique(values, return_inverse=True)
    _, tie, tied = np.unique(group * len(distinct) + level, return_inverse=True, return_counts=True)
    return (tied.cumsum() - tied / 2)[tie]
