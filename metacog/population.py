"""Shrinking a noisy estimate toward what is usual among workers.

True values are taken to be normal across workers, and each estimate to be normal round its true
value: the empirical Bayes model of Efron and Morris (1975).
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metacog.checks import column, equally_long
from metacog.estimate import Estimate, Z

FEWEST = 3


@dataclass(frozen=True)
class Population:
    """The mean and standard deviation of workers' true values, without their sampling noise."""

    mean: float
    spread: float


def fit_population(values: ArrayLike, errors: ArrayLike) -> Population:
    """Fit estimates and their standard errors, leaving out NaNs. A spread needs three of them.

    The spread maximises the restricted likelihood times the spread itself (Chung, Rabe-Hesketh and
    Choi 2013). It is therefore never 0, which would give every worker the same value for certain.

    >>> crowd = fit_population([0.5, 0.6, 0.7, 0.8, float("nan")], [0.05] * 5)
    >>> round(crowd.mean, 2), round(crowd.spread, 2)
    (0.65, 0.15)
    """
    value, error = column("values", values, gaps=True), column("errors", errors, gaps=True)
    equally_long(values=value, errors=error)
    if (error < 0).any():
        raise ValueError("errors must be 0 or more")
    known = ~np.isnan(value + error)
    value, error = value[known], error[known]
    if len(value) < FEWEST:
        return Population(float(value.mean()) if len(value) else math.nan, math.nan)

    def fit(spread: float) -> tuple[float, float]:
        weight = 1 / (error**2 + spread**2)
        mean = weight @ value / weight.sum()
        misfit = weight @ (value - mean) ** 2 - np.log(weight).sum() + np.log(weight.sum())
        return math.log(spread) - misfit / 2, float(mean)

    best = float(np.ptp(value) + np.median(error)) or 1e-9
    for reach in (1e4, 2.6, 1.11, 1.011):  # each grid spans the neighbours of the last one's best
        best = max(best * np.geomspace(1 / reach, reach, 21), key=fit)
    return Population(fit(best)[1], float(best))


def shrink(estimate: Estimate, population: Population) -> Estimate:
    """Return the posterior of each worker's true value. With no spread known, nothing moves.

    >>> lucky = Estimate(value=0.8, low=0.68, high=0.92, error=0.06, trials=100)
    >>> round(shrink(lucky, Population(mean=0.6, spread=0.06)).value, 2)
    0.7
    """
    mean, spread = population.mean, population.spread
    if spread < 0:
        raise ValueError(f"the population's spread must be 0 or more, not {spread:g}")
    if math.isnan(mean + spread):
        return estimate
    trust = spread**2 / (spread**2 + estimate.error**2)
    value, error = mean + trust * (estimate.value - mean), estimate.error * np.sqrt(trust)
    # A normal interval knows no bounds, so it is kept to what the worker or the crowd allows.
    low = np.maximum(value - Z * error, np.minimum(estimate.low, mean - Z * spread))
    high = np.minimum(value + Z * error, np.maximum(estimate.high, mean + Z * spread))
    return Estimate.of(value, low, high, error, estimate.trials)
