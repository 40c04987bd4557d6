"""A measure with its uncertainty, and the interval of a share."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from metacog.checks import Floats, numbers

Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations
Values = Any  # a float for one worker, an array for many


@dataclass(frozen=True)
class Estimate:
    """A value, its 95% interval and standard error, and the number of trials behind it.

    Each is a float for one worker and an array for many. Where the value is undefined, all but
    `trials` are NaN.
    """

    value: Values
    low: Values
    high: Values
    error: Values
    trials: Values

    @classmethod
    def of(cls, value: Values, low: Values, high: Values, error: Values, trials: Values) -> Self:
        """Give the parts one shape, and stretch the interval to hold the value."""
        spread = np.where(np.isnan(value), np.nan, error)
        parts = value, np.minimum(low, value), np.maximum(high, value), spread, trials
        return cls(*map(plain, np.broadcast_arrays(*parts)))

    @classmethod
    def normal(cls, value: Values, error: Values, trials: Values) -> Self:
        return cls.of(value, value - Z * error, value + Z * error, error, trials)

    def at(self, place: Any) -> Self:
        """Return the estimate of one worker, or of some, out of many."""
        return type(self)(*(plain(part[place]) for part in vars(self).values()))


def plain(values: Values) -> Values:
    """Return a float, or an array that shares no memory with the caller's."""
    return np.array(values, dtype=np.float64) if np.ndim(values) else float(values)


def divide(top: Values, bottom: Values) -> Floats:
    """Return the quotient, and NaN where `bottom` is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


def share_estimate(right: ArrayLike, trials: ArrayLike) -> Estimate:
    """Return the share right, with the score interval of Wilson (1927). Any shapes that broadcast.

    >>> share = share_estimate(right=10, trials=10)
    >>> share.value, round(share.low, 3), share.high
    (1.0, 0.722, 1.0)
    """
    part, whole = numbers("right", right), numbers("trials", trials)
    if ((part < 0) | (part > whole * (1 + 1e-9))).any():
        raise ValueError("right must be from 0 to the number of trials")
    return wilson(np.minimum(divide(part, whole), 1), whole, whole)


def wilson(share: Floats, size: Floats, trials: Floats) -> Estimate:
    """Return the estimate of a share that varies as one of `size` independent trials would.

    The error is that of Agresti and Coull (1998), which is not 0 at a share of 0 or 1.
    """
    padded = size + Z**2
    centre = (share * size + Z**2 / 2) / padded
    half = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4) / padded
    error = np.sqrt(centre * (1 - centre) / padded)
    return Estimate.of(share, (centre - half).clip(0), (centre + half).clip(max=1), error, trials)
