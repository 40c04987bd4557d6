"""Many workers' right and wrong answers, counted at each confidence that they used."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from metacog.checks import Codes, Floats
from metacog.estimate import Estimate, divide
from metacog.roc import auroc2_estimate


@dataclass(frozen=True)
class Tally:
    """One entry for each worker and confidence, in the order of both. `worker` holds places."""

    workers: int
    worker: Codes
    confidence: Floats
    right: Floats
    wrong: Floats

    @classmethod
    def of(cls, workers: int, worker: Codes, correct: Floats, confidence: Floats) -> Self:
        """Count the trials that have a confidence."""
        rated = ~np.isnan(confidence)
        levels, level = np.unique(confidence[rated], return_inverse=True)
        cells, cell = np.unique(worker[rated] * len(levels) + level, return_inverse=True)
        right = np.bincount(cell, correct[rated]).astype(np.float64)
        owner, level = np.divmod(cells, len(levels))
        return cls(workers, owner, levels[level], right, np.bincount(cell) - right)

    def total(self, values: Floats) -> Floats:
        """Sum a value of each entry for each worker."""
        return np.bincount(self.worker, values, self.workers).astype(np.float64)

    def share_from(self, counts: Floats) -> Floats:
        """Return the share of a worker's counts at each confidence or above: their type-2 ROC."""
        totals = self.total(counts)
        return divide(totals.cumsum()[self.worker] - counts.cumsum() + counts, totals[self.worker])

    def auroc2(self) -> Estimate:
        used = np.bincount(self.worker, minlength=self.workers)
        level = np.arange(len(self.worker)) - (used.cumsum() - used)[self.worker]
        # One table for all would be vast if one worker had used very many levels, so workers
        # share a table with those who used about as many.
        size, parts = np.frexp(used)[1], np.empty((5, self.workers))
        for bits in np.unique(size):
            chosen = size == bits
            entries = chosen[self.worker]
            table = np.zeros((2, chosen.sum(), used[chosen].max()))
            row = (chosen.cumsum() - 1)[self.worker[entries]]
            table[:, row, level[entries]] = self.right[entries], self.wrong[entries]
            parts[:, chosen] = list(vars(auroc2_estimate(*table)).values())
        return Estimate(*parts)
