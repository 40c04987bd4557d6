"""From a crowd to a `Fit`: the priors, both readings of the classes' balance, and their weights."""

from typing import Any

import numpy as np

from aggregation.arrays import Floats
from aggregation.crowd import Crowd
from aggregation.methods.calibrated.cells import Cells, Ranks
from aggregation.methods.calibrated.constants import Constants
from aggregation.methods.calibrated.fit import Fit, Layout
from aggregation.methods.calibrated.fitting import PSEUDO_ANSWERS, Fitting, Prior
from aggregation.methods.calibrated.model import Model
from aggregation.methods.calibrated.one_key import one_key_workers
from aggregation.pretests import Pretests

BALANCED = 2.5  # the log-odds of balanced classes, before any answer is seen
NEGLIGIBLE = 0.02
SURPRISE_SLOPE = 0.3
TOPIC_SD = 0.5


def learn(
    everyone: Crowd, pretests: Any = None, constants: Constants | None = None
) -> tuple[Floats, Fit]:
    """Return the scores and the fit. `pretests` has `worker`, with `accuracy` or `auroc2`."""
    c, ignored = constants or Constants(), one_key_workers(everyone)
    crowd = everyone.without(ignored)
    confidence, prediction = Ranks.of(crowd.rating), Ranks.of(crowd.prediction)
    cells = Cells.of(crowd, confidence, prediction)
    layout = Layout.of(crowd, ignored, cells, confidence, prediction)
    terms = layout.place(crowd, cells)
    skill, slope = _expected(crowd, Pretests.read(pretests))
    priors = {
        "crowd_slope": Prior(np.array([c.slope]), c.slope_sd),
        "crowd_surprise": Prior(np.array([SURPRISE_SLOPE]), c.slope_sd),
        "skill": Prior(skill, c.skill_sd),
        "slope": Prior(slope, c.slope_sd),
        "topic": Prior(np.zeros(len(layout.topics) + 1), TOPIC_SD),
        "topic_skill": Prior(np.zeros(len(layout.pairs) + 1), TOPIC_SD),
    }
    readings = _readings(Fitting(crowd, cells, terms, priors, c))

    right, swing = np.zeros(len(everyone.task)), 0.0
    for weight, model, belief in readings:
        right += weight * belief.take(everyone.task * len(crowd.choices) + everyone.label)
        lead = model.lead(cells, model.chances(cells, terms))
        swing += weight * np.sqrt(cells.size @ lead**2 / cells.size.sum())
    # Each worker starts with a few answers as good as the crowd's, and so does a stranger.
    checked = (everyone.is_gold | (everyone.answer_counts > 1))[everyone.task]
    guess = readings[0][1].confusion.diagonal().mean()
    typical = (right @ checked + PSEUDO_ANSWERS * guess) / (checked.sum() + PSEUDO_ANSWERS)
    reliability = everyone.by_worker(right * checked) + PSEUDO_ANSWERS * typical
    reliability /= everyone.by_worker(checked) + PSEUDO_ANSWERS
    models = [(weight, model) for weight, model, _ in readings]
    fit = Fit(
        crowd.choices, len(crowd.task), layout, models, np.append(reliability, typical), swing
    )
    return fit.score_cells(everyone, crowd, cells, terms), fit


def _readings(fitting: Fitting) -> list[tuple[float, Model, Floats]]:
    """Weigh "the classes are balanced, and the crowd leans" against "the classes are unbalanced".

    The first is the simpler, which counts for more the more tasks there are. Against it stand a
    lean too strong to believe, and classes that come out uneven although it assumed otherwise.
    """
    crowd = fitting.crowd
    log_odds = BALANCED + np.log1p(len(crowd.tasks) / 1000) - (_lean(crowd) / 0.09) ** 2
    readings = []
    if _chance(log_odds) > NEGLIGIBLE:
        model, belief = fitting.run(balanced=True)
        sizes = fitting.class_sizes(belief)
        if crowd.menus:
            even = fitting.class_sizes(crowd.even)
            log_odds -= 0.2 * ((sizes - even) ** 2 / even).sum()
        else:
            log_odds -= 0.2 * ((sizes - sizes.mean()) ** 2).sum() / sizes.mean()
        if _chance(log_odds) > NEGLIGIBLE:
            readings.append((_chance(log_odds), model, belief))
    if _chance(-log_odds) > NEGLIGIBLE:
        readings.append((_chance(-log_odds), *fitting.run(balanced=False)))
    total = sum(weight for weight, _, _ in readings)
    return [(weight / total, model, belief) for weight, model, belief in readings]


def _lean(crowd: Crowd) -> float:
    """Return how unevenly the labels are used, given how often each is on offer."""
    used = np.log(crowd.votes.sum(axis=0) + 1)
    if not crowd.menus:
        return float(used.var())
    even = crowd.answer_counts @ crowd.even + 1
    return float(np.cov(used - np.log(even), aweights=even, ddof=0))


def _chance(log_odds: float) -> float:
    return float((1 + np.tanh(log_odds / 2)) / 2)


def _expected(crowd: Crowd, pretests: Pretests) -> tuple[Floats, Floats]:
    """Return the prior means of each worker's skill and slope, from how they stood in pre-tests.

    A short test is noisy, so half of the log-odds carry over. An AUROC2 that is 0.1 higher would
    add about 0.36 to the slope in the same kind of task, and a quarter of that carries to another.
    """
    skill, slope = np.zeros((2, len(crowd.workers) + 1))
    for measure, effect, share in (("accuracy", skill, 0.5), ("auroc2", slope, 0.9)):
        if (scores := pretests.of(crowd.workers, measure)) is not None:
            if measure == "accuracy":
                scores = np.log(scores + 0.05) - np.log(1.05 - scores)
            effect[:-1] = share * np.nan_to_num(scores - np.nanmean(scores))
    return skill, slope
