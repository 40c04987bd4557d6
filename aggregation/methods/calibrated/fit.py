"""A finished fit, which scores any answers: those that it learnt from, or new ones."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from aggregation.arrays import Codes, Flags, Floats, shares
from aggregation.columns import MISSING, Objects, places, recode
from aggregation.crowd import Crowd
from aggregation.menus import padded, shared
from aggregation.methods.calibrated.cells import Cells, Ranks
from aggregation.methods.calibrated.model import Model, Term, terms


@dataclass(frozen=True)
class Layout:
    """The workers, topics and ratings that a fit has met, and where it keeps each."""

    workers: Objects
    ignored: Flags
    topics: Objects
    pairs: Codes
    confidence: Ranks
    prediction: Ranks
    scale: tuple[float, float] | None

    @classmethod
    def of(
        cls, crowd: Crowd, ignored: Flags, cells: Cells, confidence: Ranks, prediction: Ranks
    ) -> Self:
        pairs = np.unique((cells.worker * len(crowd.topics) + cells.topic)[cells.topic != MISSING])
        return cls(
            crowd.workers,
            np.append(ignored, False),
            crowd.topics,
            pairs,
            confidence,
            prediction,
            crowd.scale,
        )

    def check_scale(self, crowd: Crowd) -> None:
        """Refuse another stated scale, or a rating more than four spans beyond the fit's ends."""
        if crowd.rating is None or len(self.confidence.ratings) < 2:
            return
        low, high = self.scale or self.confidence.ratings[[0, -1]]
        differs = (
            crowd.scale is not None and self.scale is not None and tuple(crowd.scale) != (low, high)
        )
        if differs or (np.abs(crowd.rating - (low + high) / 2) > 4.5 * (high - low)).any():
            raise ValueError(f"column 'confidence' is not on the fit's scale, {low:g} to {high:g}")

    def place(self, crowd: Crowd, cells: Cells) -> dict[str, Term]:
        """Return where each of a crowd's cells finds its effects."""
        worker = places(crowd.workers, self.workers)[cells.worker]
        topic = recode(cells.topic, places(crowd.topics, self.topics))
        pair = None
        if len(self.pairs):
            key = worker * len(self.topics) + topic
            pair = np.searchsorted(self.pairs, key).clip(max=len(self.pairs) - 1)
            pair[(self.pairs[pair] != key) | (worker == MISSING) | (topic == MISSING)] = MISSING
        return terms(cells, worker, topic, pair)


@dataclass(frozen=True)
class Fit:
    """Pass it to `aggregate` as `fit` to score new answers. It can be pickled.

    `models` pairs each model with its weight. `swing` is the log-odds of a typical answer.
    """

    choices: Objects
    answers: int
    layout: Layout
    models: list[tuple[float, Model]]
    reliability: Floats
    swing: float

    def matched(self, crowd: Crowd) -> tuple[Self, Crowd]:
        """Return the fit and the crowd with the same columns: either may have met longer lists."""
        if shared(crowd.choices) != shared(self.choices):
            raise ValueError(
                f"the fit has the choices {shared(self.choices)}, and the answers do not"
            )
        if (width := len(crowd.choices)) <= len(self.choices):
            return self, crowd.widened(len(self.choices))
        models = [(weight, model.widened(width)) for weight, model in self.models]
        return replace(self, choices=padded(self.choices, width), models=models), crowd

    def score(self, everyone: Crowd) -> Floats:
        """Return each task's distribution, once `matched`. A new worker counts as a typical one."""
        if not len(everyone.task):
            return everyone.votes
        self.layout.check_scale(everyone)
        crowd = everyone.without(self.layout.ignored[places(everyone.workers, self.layout.workers)])
        cells = Cells.of(crowd, self.layout.confidence, self.layout.prediction)
        return self.score_cells(everyone, crowd, cells, self.layout.place(crowd, cells))

    def score_cells(
        self, everyone: Crowd, crowd: Crowd, cells: Cells, found: dict[str, Term]
    ) -> Floats:
        """`crowd` is `everyone` less the ignored workers, who only tip tasks with no others."""
        parts = (
            w * model.posterior(crowd, cells, model.chances(cells, found))
            for w, model in self.models
        )
        scores = sum(parts, np.zeros(1))
        if (alone := crowd.answer_counts == 0).any():
            given = everyone.answer_counts[alone, None].clip(1)
            scores[alone] = shares(1 + 0.02 * (everyone.votes[alone] / given))
        return scores

    def read(self, answers: Any, choices: Any = None, **options: Any) -> tuple[Self, Crowd]:
        """Read answers as `Crowd.read` does, by default with the fit's choices, and match them."""
        if choices is None and not isinstance(answers, Crowd):
            choices = shared(self.choices)
        return self.matched(Crowd.read(answers, choices=choices, **options))

    def weights(self, answers: Any) -> Floats:
        """Return the log-odds that each answer adds to its own label, before any tempering."""
        fit, crowd = self.read(answers)
        alone = replace(
            crowd,
            tasks=np.empty(len(crowd.task), object),
            task=np.arange(len(crowd.task)),
            menus=crowd.menus and replace(crowd.menus, menu=crowd.menus.menu[crowd.task]),
        )
        cells = Cells.of(alone, self.layout.confidence, self.layout.prediction)
        found = self.layout.place(alone, cells)
        leads = (w * model.lead(cells, model.chances(cells, found)) for w, model in fit.models)
        ignored = self.layout.ignored[places(crowd.workers, self.layout.workers)]
        return np.where(ignored[crowd.worker], 0.0, cells.answers @ sum(leads, np.zeros(1)))

    def reliability_of(self, workers: Objects) -> Floats:
        return self.reliability[places(workers, self.layout.workers)]

    def gain(self, distribution: Floats, answers: Codes, more: Codes) -> Floats:
        """Return how much `more` answers should raise each task's chance of a right label.

        They help only by overturning the label. The lead of the top choice over the second is taken
        to move by a normal step, which shrinks as the answers repeat each other's errors.
        """
        _, model = max(self.models, key=lambda weighted: weighted[0])
        second, top = np.sort(distribution, axis=1)[:, -2:].T
        news = (answers + more) * model.weight(answers + more) - answers * model.weight(answers)
        step = 2 * top * second / (top + second) * self.swing * np.sqrt(model.trust * news.clip(0))
        # The expected overshoot of a normal step, by the logistic curve that stands in for it.
        return 0.58 * step * np.log1p(np.exp(-1.7 * (top - second) / (step + 1e-12)))
