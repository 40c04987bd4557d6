"""Conflict resolution on heterogeneous data: Li et al. (2014), in Saab et al., table 1.

A worker weighs minus the log of their share of all workers' error rates.
"""

import numpy as np

from aggregation.arrays import Floats
from aggregation.crowd import Crowd
from aggregation.methods.iterating import reweigh


def vote(crowd: Crowd, iterations: int = 30) -> Floats:
    """Return each choice's share of the weight. Half an error keeps a flawless worker finite.

    >>> answers = {"task": [1, 1, 1], "worker": [1, 2, 3], "label": list("aab")}
    >>> vote(Crowd.read(answers)).round(2).tolist()
    [[0.86, 0.14]]
    """
    given = crowd.by_worker()

    def weigh(errors: Floats) -> Floats:
        rate = (errors + 0.5) / (given + 1)
        return np.log(rate.sum() / rate)

    return reweigh(crowd, weigh, iterations)
