"""Fitting one model, by expectation-maximisation with a Newton step for each effect."""

from dataclasses import dataclass, replace

import numpy as np

from aggregation.arrays import Codes, Floats, incidence, row_sum, shares
from aggregation.crowd import Crowd
from aggregation.methods.calibrated.cells import Cells
from aggregation.methods.calibrated.constants import Constants
from aggregation.methods.calibrated.model import Chances, Model, Term, redundancy

PASSES = 8
# With this many gold tasks, gold and what is assumed without it count equally.
GOLD_HALF = 10
# A consensus can be wrong however large it is, so it teaches at most this many tasks' worth about
# the crowd as a whole.
CONSENSUS_CAP = 100
PSEUDO_ANSWERS = 5
TRUST_WITH_GOLD = 0.9


@dataclass(frozen=True)
class Prior:
    mean: Floats
    sd: float


class Fitting:
    """What both readings of one crowd share: its cells, its priors, and what its gold shows."""

    def __init__(
        self,
        crowd: Crowd,
        cells: Cells,
        terms: dict[str, Term],
        priors: dict[str, Prior],
        c: Constants,
    ) -> None:
        self.crowd, self.cells, self.terms, self.priors, self.c = crowd, cells, terms, priors, c
        count, self.classes = len(cells.size), len(crowd.choices)
        self.usual_choices = float(crowd.choice_counts.mean())
        self.by_cell = cells.answers.T
        self.by_label = incidence(cells.label, np.arange(count), (self.classes, count))
        self.by_worker = incidence(cells.worker, np.arange(count), (len(crowd.workers) + 1, count))
        self.gold_answers = cells.answers[np.flatnonzero(crowd.is_gold)]
        self.truth = np.eye(self.classes)[crowd.gold[crowd.is_gold]]
        self.unproven = GOLD_HALF / (GOLD_HALF + len(self.truth))

        # Answers to one task share their errors, so together they teach less about the crowd.
        worth = 1 / redundancy(crowd.answer_counts, c.correlation)
        self.gold_counts = self.gold_answers.T @ self.truth
        self.gold_lessons = self.gold_answers.T @ (self.truth * worth[crowd.is_gold, None])
        # A lone answer is no consensus: it would only confirm itself.
        self.compared = ~crowd.is_gold & (crowd.answer_counts > 1)
        rest = crowd.answer_counts[self.compared]
        self.consensus = worth[self.compared] @ rest / max(rest.sum(), 1)
        self.consensus *= self.unproven * CONSENSUS_CAP / (CONSENSUS_CAP + len(rest))

        votes = np.zeros((count, self.classes))
        votes.put(cells.own, (1 + cells.confidence / 2).clip(0.1))
        self.start = crowd.keep_gold(shares(crowd.rule_out(cells.answers @ votes + 0.01)))

    def run(self, *, balanced: bool) -> tuple[Model, Floats]:
        """Return the model, and its belief about each task before that is tempered."""
        even = np.full(self.classes, 1 / self.classes)
        effects = {name: prior.mean for name, prior in self.priors.items()}
        bias = np.zeros((len(self.crowd.workers) + 1, self.classes))
        model, belief = Model(np.eye(self.classes), even, bias, effects, 0 * even), self.start
        for _ in range(PASSES):
            unchecked = self.by_cell @ (belief * self.compared[:, None])
            confusion, accuracy = self._confusion(self.consensus * unchecked, balanced)
            prevalence = even if balanced else self.class_sizes(belief)
            if self.crowd.menus and not balanced:
                prevalence = prevalence / self.class_sizes(self.crowd.even)
            model = replace(model, confusion=confusion, prevalence=prevalence / prevalence.sum())
            model = self._step(model, unchecked, balanced)
            chances = model.chances(self.cells, self.terms)
            belief = self.crowd.keep_gold(model.posterior(self.crowd, self.cells, chances))
        return self._temper(model, chances, accuracy, balanced), belief

    def class_sizes(self, belief: Floats) -> Floats:
        """Count the tasks in each class, starting from two.

        Gold may have been picked by label, so it counts less. Lone answers do not count: nothing
        shows how often they are wrong, and every rare label would be taken for a slip.
        """
        return (self.compared + self.unproven * self.crowd.is_gold) @ belief + 2

    def _confusion(self, consensus: Floats, balanced: bool) -> tuple[Floats, float]:
        """Return the crowd's confusion, drawn toward errors that favour no label, and accuracy.

        Where tasks differ in their choices, a label's rate is taken over those that have it.
        """
        gold, unchecked = (self.by_label @ self.gold_lessons).T, (self.by_label @ consensus).T
        expected = 0.4 + 0.6 / self.usual_choices
        accuracy = (np.trace(gold + unchecked) + 2 * PSEUDO_ANSWERS * expected) / (
            (gold + unchecked).sum() + 2 * PSEUDO_ANSWERS
        )
        fair = np.full_like(gold, (1 - accuracy) / (self.usual_choices - 1))
        np.fill_diagonal(fair, accuracy)
        offered = self.cells.offered
        if not balanced:
            offers = row_sum(unchecked)[:, None] if offered is None else consensus.T @ offered
            unchecked += self.c.symmetry * (offers * fair - unchecked)
        counts = gold + unchecked + PSEUDO_ANSWERS * fair
        if offered is None:
            return shares(counts), float(accuracy)
        offers = (self.gold_lessons + consensus).T @ offered
        return counts / (offers + PSEUDO_ANSWERS), float(accuracy)

    def _step(self, model: Model, unchecked: Floats, balanced: bool) -> Model:
        chances = model.chances(self.cells, self.terms)
        counts = self.gold_counts + self.c.unchecked * unchecked
        weight = self.by_worker @ row_sum(counts)
        effects = dict(model.effects)
        for names, seen in (
            (["crowd_slope"], self.gold_lessons + self.consensus * unchecked),
            # Surprise is there to overrule a consensus, so no consensus may teach it.
            (["crowd_surprise"] if self.cells.surprise.any() else [], self.gold_lessons),
            ([name for name in self.terms if not name.startswith("crowd")], counts),
        ):
            if not names:
                continue
            right = seen * chances.right
            surplus = seen.take(self.cells.own) - row_sum(right)
            curvature = row_sum(right * (1 - chances.right))
            for name in names:
                (at, by), prior = self.terms[name], self.priors[name]
                pull = _sums(at, surplus * by, prior) - (effects[name] - prior.mean) / prior.sd**2
                step = (pull / (_sums(at, curvature * by**2, prior) + prior.sd**-2)).clip(-1, 1)
                effects[name] = effects[name] + step
                surplus -= curvature * by * step.take(at)  # what is left for the next effect
        bias = model.bias + self._bias_step(model, chances, counts, weight)
        # What workers have in common belongs to the crowd, where gold has the greater say.
        for values, share in (
            (effects["skill"], 1),
            (effects["slope"], 1),
            (bias, 1 if balanced else 0.5),
        ):
            values[:-1] -= share * (weight @ values) / (weight.sum() or 1)
        return replace(model, effects=effects, bias=bias)

    def _bias_step(self, model: Model, chances: Chances, counts: Floats, weight: Floats) -> Floats:
        if self.cells.offered is None:
            scaled = self.by_worker @ (counts / chances.total)
            wrong = scaled @ model.confusion - scaled * model.confusion.diagonal()
        else:
            wrong = self.by_worker @ (counts / chances.total @ model.errors * self.cells.offered)
        expected = np.exp(model.bias) * wrong
        expected += self.by_worker @ (counts * chances.right)
        place = self.cells.worker * self.classes + self.cells.label
        given = np.bincount(place, row_sum(counts), expected.size).reshape(expected.shape)
        precision = self.c.bias_sd**-2
        curvature = expected * (1 - expected / (weight[:, None] + 1e-9)) + precision
        # A worker's biases move together, so a whole step for each would overshoot.
        return 0.7 * ((given - expected - precision * model.bias) / curvature).clip(-1, 1)

    def _temper(self, model: Model, chances: Chances, accuracy: float, balanced: bool) -> Model:
        """Allow for what the model leaves out, by assumption at first and then by the gold."""
        sure, lessons = self.cells.confidence @ self.gold_lessons, self.gold_lessons.sum(axis=0)
        sure -= lessons * sure.sum() / max(lessons.sum(), 1)
        vote = 0 if balanced else self.c.vote * self.unproven
        return replace(
            model,
            sureness=sure / (lessons + self.c.slope_sd**-2),
            vote=vote * max(np.log(accuracy / (1 - accuracy) * (self.usual_choices - 1)), 0),
            own=1 - vote,
            trust=TRUST_WITH_GOLD + self.unproven * (self.c.trust - TRUST_WITH_GOLD),
            correlation=self._correlation(chances),
        )

    def _correlation(self, chances: Chances) -> float:
        """Estimate from gold how far two answers to one task are right or wrong together."""
        surplus = -chances.right
        surplus.put(self.cells.own, surplus.take(self.cells.own) + 1)
        sums, squares = (
            row_sum(self.gold_answers @ surplus**power * self.truth) for power in (1, 2)
        )
        size = self.crowd.answer_counts[self.crowd.is_gold]
        if not (size > 1).any():
            return self.c.correlation
        found = (sums**2 - squares) / (size * (size - 1)).clip(1) / (squares.sum() / size.sum())
        weight = (size > 1) * (size / redundancy(size, self.c.correlation)) ** 2
        prior = 20 * GOLD_HALF
        return float(
            np.clip((weight @ found + prior * self.c.correlation) / (weight.sum() + prior), 0, 1)
        )


def _sums(at: Codes | int, values: Floats, prior: Prior) -> Floats:
    """Sum by place. Cells with no place, at -1, move nothing. A lone place is everyone's."""
    if isinstance(at, int):
        return values.sum(keepdims=True)
    return np.bincount(at + 1, values, len(prior.mean) + 1)[1:].astype(np.float64)
