"""The chance of each answer given each truth, and the evidence that follows for a task."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aggregation.arrays import Codes, Floats, row_sum, softmax
from aggregation.crowd import Crowd
from aggregation.methods.calibrated.cells import Cells

Term = tuple[Codes | int, Floats | float]


def redundancy(answers: Codes, correlation: float) -> Floats:
    """Return how many of a task's answers it takes to equal an independent one."""
    return 1 + correlation * np.maximum(answers - 1.0, 0)


def terms(cells: Cells, worker: Codes, topic: Codes, pair: Codes | None) -> dict[str, Term]:
    """Return the effects that add up to skill: each cell's place in each, and what it multiplies.

    `pair` is a cell's worker and topic together. The last place of an effect is 0, and serves the
    workers and topics that a fit has not met.
    """
    found: dict[str, Term] = {
        "crowd_slope": (0, cells.confidence),
        "crowd_surprise": (0, cells.surprise),
        "skill": (worker, 1.0),
        "slope": (worker, cells.confidence),
    }
    return found if pair is None else found | {"topic": (topic, 1.0), "topic_skill": (pair, 1.0)}


@dataclass(frozen=True)
class Chances:
    """For each cell and truth: the chance of a right answer, and the sum that makes it a chance."""

    skill: Floats
    right: Floats
    total: Floats


@dataclass(frozen=True)
class Model:
    """What is learnt under one reading of the classes' balance.

    `confusion` is the crowd's chance of each label (column) for each truth (row). `sureness` is the
    mean confidence that each truth draws. `vote` is the log-odds that any answer adds to its label.
    """

    confusion: Floats
    prevalence: Floats
    bias: Floats
    effects: dict[str, Floats]
    sureness: Floats
    vote: float = 0.0
    own: float = 1.0
    trust: float = 1.0
    correlation: float = 0.0

    @property
    def errors(self) -> Floats:
        return self.confusion - np.diag(self.confusion.diagonal())

    def widened(self, width: int) -> Self:
        """Return the model with more columns, each like the average of those that it has."""
        known = len(self.prevalence)
        confusion = np.full((width, width), self.errors.sum() / (known * (known - 1)))
        np.fill_diagonal(confusion, self.confusion.diagonal().mean())
        confusion[:known, :known] = self.confusion
        more = 0, width - known
        return replace(
            self,
            confusion=confusion,
            prevalence=np.pad(self.prevalence, more, "mean"),
            bias=np.pad(self.bias, ((0, 0), more)),
            sureness=np.pad(self.sureness, more),
        )

    def chances(self, cells: Cells, found: dict[str, Term]) -> Chances:
        worker = found["skill"][0]
        skill = np.zeros(len(cells.label))
        for name, (at, by) in found.items():
            skill += self.effects[name].take(at) * by
        lean = np.exp(self.bias)
        straight = self.confusion.diagonal() * lean
        right = straight.take(worker, axis=0)  # many times as fast as indexing, on a narrow table
        right *= np.exp(skill)[:, None]
        if cells.offered is None:
            total = (lean @ self.confusion.T - straight).take(worker, axis=0)
        else:
            total = (lean.take(worker, axis=0) * cells.offered) @ self.errors.T
        total += right
        right /= total
        return Chances(skill, right, total)

    def evidence(self, cells: Cells, chances: Chances) -> Floats:
        """Return the log-odds that one answer of each cell adds to each truth."""
        evidence = np.log(self.confusion.T).take(cells.label, axis=0)
        evidence -= np.log(chances.total)
        if self.sureness.any():
            evidence += np.outer(cells.confidence, self.sureness) - self.sureness**2 / 2
        evidence *= self.own
        evidence.ravel()[cells.own] += self.own * chances.skill + self.vote
        return evidence

    def lead(self, cells: Cells, chances: Chances) -> Floats:
        """Return how much more one answer of each cell adds to its own label than to the others."""
        evidence = self.evidence(cells, chances)
        own = evidence.take(cells.own)
        if cells.offered is not None:
            others = row_sum(evidence * cells.offered) - own
            return own - others / (cells.offered.sum(axis=1) - 1)
        return own - (row_sum(evidence) - own) / (evidence.shape[1] - 1)

    def weight(self, answers: Codes) -> Floats:
        """Return what the log-odds of that many answers are worth, given their common errors."""
        return self.trust / redundancy(answers, self.correlation)

    def posterior(self, crowd: Crowd, cells: Cells, chances: Chances) -> Floats:
        scores = cells.answers @ self.evidence(cells, chances)
        scores += self.own * np.log(self.prevalence)
        if self.trust != 1 or self.correlation:
            scores *= self.weight(crowd.answer_counts)[:, None]
        return softmax(crowd.rule_out(scores, -np.inf))
