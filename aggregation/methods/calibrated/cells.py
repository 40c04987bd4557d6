"""Answers grouped into cells that the model cannot tell apart.

Busy workers give far more answers than they have cells, so the arithmetic is done once a cell, and
one sparse product carries it to the tasks or back.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from aggregation.arrays import Codes, Flags, Floats, compress, incidence
from aggregation.crowd import Crowd

STEP = 0.25  # of a standard deviation
LEVELS = 33


@dataclass(frozen=True)
class Ranks:
    """Turns a rating into its standardised rank, so that neither its scale nor outliers matter."""

    ratings: Floats
    scores: Floats

    @classmethod
    def of(cls, values: Floats | None) -> Self:
        given = np.empty(0) if values is None else values[~np.isnan(values)]
        ratings, counts = np.unique(given, return_counts=True)
        if len(ratings) < 2:
            return cls(np.zeros(1), np.zeros(1))
        ranks = np.cumsum(counts) - (counts + len(given)) / 2
        return cls(ratings, ranks / np.sqrt(counts @ ranks**2 / len(given)))

    def levels(self, values: Floats | None) -> Codes | int:
        """Return scores in whole steps, counted from the lowest. No rating gets the middle one."""
        middle = LEVELS // 2
        if values is None or len(self.ratings) < 2:
            return middle
        steps = np.nan_to_num(np.interp(values, self.ratings, self.scores / STEP), copy=False)
        return steps.round().clip(-middle, middle).astype(np.intp) + middle


@dataclass(frozen=True)
class Cells:
    """Arrays with one entry a cell, and `answers`, which counts them for each task.

    `topic` is -1 where there is none. `surprise` is high where a worker expects few to agree.
    `offered` has the columns that a cell's tasks have, and is None if all have all.
    """

    answers: csr_array
    size: Floats
    worker: Codes
    label: Codes
    topic: Codes
    confidence: Floats
    surprise: Floats
    offered: Flags | None
    classes: int

    @cached_property
    def own(self) -> Codes:
        """Where each cell's own label stands in a flattened table of cells by choices."""
        return np.arange(len(self.label)) * self.classes + self.label

    @classmethod
    def of(cls, crowd: Crowd, confidence: Ranks, prediction: Ranks) -> Self:
        parts = (
            (crowd.worker, len(crowd.workers)),
            (crowd.label, len(crowd.choices)),
            (0 if crowd.topic is None else crowd.topic + 1, len(crowd.topics) + 1),
            (confidence.levels(crowd.rating), LEVELS),
            (prediction.levels(crowd.prediction), LEVELS),
        )
        key = np.zeros_like(crowd.worker)
        for part, size in parts:
            if not isinstance(part, int):
                key = key * size + part
        if crowd.menus:
            key = compress(key)[1] * len(crowd.menus.names) + crowd.menus.pattern[crowd.task]
        keys, cell = compress(key)
        example = np.empty(len(keys), dtype=np.intp)
        example[cell] = np.arange(len(cell))
        worker, label, topic, sure, expects = (
            np.broadcast_to(part, cell.shape)[example] for part, _ in parts
        )
        return cls(
            answers=incidence(crowd.task, cell, (len(crowd.tasks), len(keys))),
            size=np.bincount(cell).astype(np.float64),
            worker=worker,
            label=label,
            topic=topic - 1,
            confidence=STEP * (sure - LEVELS // 2),
            surprise=STEP * (LEVELS // 2 - expects),
            offered=None if crowd.offered is None else crowd.offered[crowd.task[example]],
            classes=len(crowd.choices),
        )
