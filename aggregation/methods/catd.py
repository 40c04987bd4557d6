"""Confidence-aware truth discovery: Li et al. (2014), in Saab et al., table 1.

A worker weighs the lower 95% bound of their precision, χ²(0.025, n) / errors, so that a short
record counts for little. The confidence in its name is that bound's, not the worker's.
"""

from aggregation.arrays import Floats
from aggregation.crowd import Crowd
from aggregation.methods.iterating import reweigh


def vote(crowd: Crowd, iterations: int = 30) -> Floats:
    """Return each choice's share of the weight. Half an error keeps a flawless worker finite.

    >>> answers = {"task": [1, 2, 3, 3], "worker": [1, 1, 1, 2], "label": list("aaab")}
    >>> vote(Crowd.read(answers))[2].round(2).tolist()
    [1.0, 0.0]
    """
    from scipy.special import chdtri  # slow to load, and only this method needs it

    bound = chdtri(crowd.by_worker(), 0.975)
    return reweigh(crowd, lambda errors: bound / (errors + 0.5), iterations)
