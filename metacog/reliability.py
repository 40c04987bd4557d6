"""How well a measure would rank the same workers again (Spearman 1910; Brown 1910)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metacog.checks import column, equally_long
from metacog.correlation import fisher, pearson
from metacog.estimate import Estimate


@dataclass(frozen=True)
class Reliability:
    """The correlation of the halves, and that to expect between two whole tests: 2r / (1 + r).

    Here `trials` counts workers.
    """

    halves: Estimate
    whole: Estimate


def split_half(first: ArrayLike, second: ArrayLike) -> Reliability:
    """Compare each worker's score on one half of their trials with that on the other half.

    Workers with a NaN are left out, and four must remain. `whole` stops at -1.

    >>> found = split_half([0.5, 0.6, 0.7, 0.8], [0.6, 0.5, 0.8, 0.7])
    >>> round(found.halves.value, 2), round(found.whole.value, 2)
    (0.6, 0.75)
    """
    x, y = column("first", first, gaps=True), column("second", second, gaps=True)
    equally_long(first=x, second=y)
    known = ~np.isnan(x + y)
    halves = fisher(*pearson(x[known], y[known], np.zeros(known.sum(), np.intp), 1)).at(0)
    r = np.maximum([halves.value, halves.low, halves.high], -1 / 3)
    value, low, high = 2 * r / (1 + r)
    error = halves.error * 2 / (1 + r[0]) ** 2
    return Reliability(halves, Estimate.of(value, low, high, error, halves.trials))
