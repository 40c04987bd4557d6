"""Every measure for every worker, from columns of trials."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from metacog.bias import check_chance, mean_gap
from metacog.checks import Codes, Floats, column, equally_long, outcomes
from metacog.correlation import spearman
from metacog.detection import MetaD, meta_d
from metacog.dk_curve import DkCurve, fit_dk_curve
from metacog.estimate import Estimate, divide, share_estimate
from metacog.population import Population, fit_population, shrink
from metacog.reliability import Reliability, split_half
from metacog.tally import Tally

MOST_LEVELS, BINS = 11, 5


@dataclass(frozen=True)
class Scores:
    """Arrays run over `workers`, who are in order of first appearance.

    `stated` is the probability that each entry of `tally` was read as, on the given `scale`.
    `reliability` holds "accuracy" and "auroc2", from each worker's odd and even trials.
    """

    workers: list[Any]
    accuracy: Estimate
    auroc2: Estimate
    shrunk_auroc2: Estimate
    overconfidence: Estimate
    detection: MetaD | None
    time_confidence: Estimate | None
    tally: Tally
    stated: Floats
    scale: tuple[float, float]
    population: Population
    reliability: dict[str, Reliability]
    dk_curve: DkCurve


def score(
    worker: Iterable[Hashable],
    correct: ArrayLike,
    confidence: ArrayLike,
    *,
    stimulus: ArrayLike | None = None,
    seconds: ArrayLike | None = None,
    scale: tuple[float, float] | None = None,
    chance: float = 0.5,
) -> Scores:
    """Score a crowd. A trial whose confidence is NaN counts toward accuracy alone.

    `stimulus` says whether the second of two choices was the true one, and gives `detection`. The
    ends of `scale`, by default the lowest and highest confidence, are read as `chance` and 1.

    >>> scores = score(list("aaaabbbb"), [1, 1, 0, 0, 1, 1, 1, 0], [5, 3, 3, 1, 2, 2, 2, 2])
    >>> scores.workers, scores.accuracy.value.tolist(), scores.auroc2.value.tolist()
    (['a', 'b'], [0.5, 0.75], [0.875, 0.5])
    """
    workers, who = _places(worker)
    right, rating = outcomes("correct", correct), column("confidence", confidence, gaps=True)
    second = None if stimulus is None else outcomes("stimulus", stimulus)
    time = None if seconds is None else column("seconds", seconds, gaps=True)
    equally_long(worker=who, correct=right, confidence=rating, stimulus=second, seconds=time)
    check_chance(chance)
    size = len(workers)
    accuracy, tally = _accuracy(size, who, right), Tally.of(size, who, right, rating)
    area, (low, high) = tally.auroc2(), _ends(tally.confidence, scale)
    population = fit_population(area.value, area.error)
    shrunk = shrink(area, population)
    along = divide(tally.confidence - low, high - low)
    stated, given = chance + (1 - chance) * along, tally.right + tally.wrong
    squares = tally.right * (1 - stated) ** 2 + tally.wrong * stated**2
    # As in the DK weighting of answers, y is a fifth of the confidence on a scale from 1 to 5.
    y = (1 + 4 * divide(tally.total(given * along), tally.total(given))) / 5
    return Scores(
        workers=workers,
        accuracy=accuracy,
        auroc2=area,
        shrunk_auroc2=replace(shrunk, low=shrunk.low.clip(0), high=shrunk.high.clip(max=1)),
        overconfidence=mean_gap(*map(tally.total, (given * stated, tally.right, squares, given))),
        detection=(
            None if second is None else _detection(size, who, right, rating, second, low, high)
        ),
        time_confidence=None if time is None else spearman(time, rating, who, size),
        tally=tally,
        stated=stated,
        scale=(low, high),
        population=population,
        reliability=_reliability(size, who, right, rating),
        dk_curve=fit_dk_curve(accuracy.value, y),
    )


def _places(worker: Any) -> tuple[list[Any], Codes]:
    places: dict[Any, int] = defaultdict(count().__next__)
    try:
        ids = worker.tolist() if hasattr(worker, "tolist") else worker
        who = np.fromiter(map(places.__getitem__, ids), np.intp)
    except TypeError as error:
        raise ValueError(f"worker must be a flat sequence of ids: {error}") from None
    for one, place in places.items():
        same = one == one  # False for NaN, and pandas' NA for its NA
        if one is None or not (same is True or same is np.True_):
            raise ValueError(f"worker is missing at index {np.argmax(who == place)}")
    return list(places), who


def _accuracy(size: int, who: Codes, right: Floats) -> Estimate:
    return share_estimate(np.bincount(who, right, size), np.bincount(who, minlength=size))


def _ends(ratings: Floats, scale: tuple[float, float] | None) -> tuple[float, float]:
    if scale is None:
        return (float(ratings.min()), float(ratings.max())) if len(ratings) else (np.nan, np.nan)
    if len(ends := column("scale", scale).tolist()) != 2 or ends[0] >= ends[1]:
        raise ValueError(f"scale must be (lowest, highest), not {scale!r}")
    low, high = ends
    slack = 1e-6 * (high - low)  # 0.8 in 32 bits is a hair above 0.8
    if len(outside := ratings[(ratings < low - slack) | (ratings > high + slack)]):
        raise ValueError(f"confidence holds {outside[0]:g}, outside the scale {low:g} to {high:g}")
    return low, high


def _detection(
    size: int, who: Codes, right: Floats, rating: Floats, second: Floats, low: float, high: float
) -> MetaD:
    if (rated := ~np.isnan(rating)).any():
        who, right, second = who[rated], right[rated], second[rated]
        levels, level = _levels(rating[rated], low, high)
    else:  # the type-1 measures need no confidence
        levels, level = 1, np.zeros_like(who)
    place = np.where(right == second, levels + level, levels - 1 - level)
    shape = 2, size, 2 * levels
    cell = np.ravel_multi_index((second.astype(np.intp), who, place), shape)
    return meta_d(*np.bincount(cell, minlength=np.prod(shape)).reshape(shape), strict=True)


def _levels(rating: Floats, low: float, high: float) -> tuple[int, Codes]:
    """Return the number of levels that meta-d′ is fitted on, and each trial's."""
    values, level, used = np.unique(rating, return_inverse=True, return_counts=True)
    if high - low < MOST_LEVELS and not (np.append(values, [low, high]) % 1).any():
        return int(high - low) + 1, (rating - low).astype(np.intp)
    if len(values) <= MOST_LEVELS:
        return len(values), level
    bins, place = np.unique(BINS * (used.cumsum() - used / 2) // len(rating), return_inverse=True)
    return len(bins), place[level]


def _reliability(size: int, who: Codes, right: Floats, rating: Floats) -> dict[str, Reliability]:
    half = who.copy()
    half[np.argsort(who, kind="stable")] = np.arange(len(who))
    trials = np.bincount(who, minlength=size)
    half = who + size * ((half - (trials.cumsum() - trials)[who]) % 2)
    halves = {
        "accuracy": _accuracy(2 * size, half, right),
        "auroc2": Tally.of(2 * size, half, right, rating).auroc2(),
    }
    return {name: split_half(*each.value.reshape(2, size)) for name, each in halves.items()}
