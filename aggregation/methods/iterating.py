"""The loop of the methods that estimate workers from labels, and labels from workers, in turn."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array

from aggregation.arrays import Floats, blocks, entries, row_max, shares
from aggregation.crowd import Crowd


def settle(
    crowd: Crowd, step: Callable[[Floats], Floats], iterations: int, tolerance: float
) -> Floats:
    """Start from the vote, and repeat `step` until no task's distribution moves by `tolerance`."""
    if iterations < 0:
        raise ValueError(f"iterations must be 0 or more, not {iterations!r}")
    belief = crowd.keep_gold(shares(crowd.votes))
    for _ in range(iterations):
        before, belief = belief, crowd.keep_gold(step(belief))
        if all(np.abs(belief[rows] - before[rows]).max() < tolerance for rows in blocks(belief)):
            break
    return belief


def ballots(crowd: Crowd) -> coo_array:
    """Return who gave each label to each task, with a row for each cell of `crowd.votes`."""
    shape = len(crowd.tasks) * len(crowd.choices), len(crowd.workers)
    return entries(crowd.task * len(crowd.choices) + crowd.label, crowd.worker, shape)


def reweigh(crowd: Crowd, weigh: Callable[[Floats], Floats], iterations: int) -> Floats:
    """Vote again and again. `weigh` turns each worker's number of errors into their weight.

    An error is an answer that differs from the leading label. A tie shares the credit.
    """
    given = ballots(crowd)

    def step(belief: Floats) -> Floats:
        leading = shares((belief >= row_max(belief)[:, None] - 1e-9).astype(float))
        scores = given @ weigh(given.T @ (1 - leading.ravel()))
        return shares(crowd.or_votes(scores.reshape(belief.shape)))

    return settle(crowd, step, iterations, 1e-9)
