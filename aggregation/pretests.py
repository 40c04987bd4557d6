"""Workers' scores from tests that they took before the work."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from aggregation import columns
from aggregation.arrays import Floats
from aggregation.columns import MISSING, Objects

MEASURES = "accuracy", "auroc2"


@dataclass(frozen=True)
class Pretests:
    """Each of `scores` is aligned with `workers`, and is NaN for whoever lacks it."""

    workers: Objects
    scores: dict[str, Floats]

    @classmethod
    def read(cls, pretests: Any) -> Self:
        """Read a table of `worker` and either measure or both. A worker's last score counts."""
        if pretests is None:
            return cls(columns.objects([]), {})
        table = columns.pick(pretests, ["worker"], MEASURES)
        workers, worker = columns.factorize(table.pop("worker"), "worker")
        if not table:
            raise ValueError("pretests needs a column 'accuracy' or 'auroc2'")
        scores = {name: np.full(len(workers), np.nan) for name in table}
        for name, column in table.items():
            values = columns.within(columns.numbers(column, name), name, 0, 1)
            given = (worker != MISSING) & ~np.isnan(values)
            scores[name][worker[given]] = values[given]
        return cls(workers, scores)

    def of(self, workers: Objects, measure: str) -> Floats | None:
        """Return the score of each of these workers, or None if none of them has one."""
        if measure not in self.scores:
            return None
        place = columns.match(workers, self.workers, "pretests", "worker")
        found = np.append(self.scores[measure], np.nan)[place]
        return None if np.isnan(found).all() else found

    def given(self, measure: str) -> Floats:
        """Return the scores of all who have one, with or without answers."""
        scores = self.scores.get(measure, np.empty(0))
        return scores[~np.isnan(scores)]
