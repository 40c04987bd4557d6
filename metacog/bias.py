"""Whether a person thinks too well of their answers: one by one, and as a whole.

Calibration and over-confidence follow Lichtenstein, Fischhoff and Phillips (1982). The error of
self-assessment is that of Nili Ahmadabadi et al., figure 6.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metacog.checks import Floats, counts, numbers
from metacog.estimate import Estimate, Z, divide, share_estimate


@dataclass(frozen=True)
class Calibration:
    """The probability that each confidence level stands for, and the share right at that level."""

    stated: Floats
    accuracy: Estimate


def calibration(right: ArrayLike, wrong: ArrayLike, chance: float = 0.5) -> Calibration:
    """Return the curve from counts at each level, read as probabilities from `chance` to 1.

    >>> curve = calibration(right=[5, 0, 8], wrong=[5, 0, 2])
    >>> curve.stated.tolist(), curve.accuracy.value.tolist()
    ([0.5, 0.75, 1.0], [0.5, nan, 0.8])
    """
    rights, wrongs = counts(right=right, wrong=wrong)
    return Calibration(_stated(rights, chance), share_estimate(rights, rights + wrongs))


def overconfidence(right: ArrayLike, wrong: ArrayLike, chance: float = 0.5) -> Estimate:
    """Return the mean stated probability less the share right. Levels are read as in `calibration`.

    >>> round(overconfidence(right=[5, 0, 8], wrong=[5, 0, 2]).value, 2)
    0.1
    """
    rights, wrongs = counts(right=right, wrong=wrong)
    stated, given = _stated(rights, chance), rights + wrongs
    squares = rights @ (stated - 1) ** 2 + wrongs @ stated**2
    return mean_gap(given @ stated, rights.sum(-1), squares, given.sum(-1))


def mean_gap(stated: Floats, right: Floats, squares: Floats, trials: Floats) -> Estimate:
    """Return over-confidence from the sums of probabilities, outcomes and their squared gaps.

    As in Agresti and Coull (1998), the interval adds about two right and two wrong answers, here
    at the mean stated probability.
    """
    usual, padded = divide(stated, trials), trials + Z**2
    centre = (stated - right + Z**2 * (usual - 0.5)) / padded
    variance = (squares + Z**2 * ((usual - 0.5) ** 2 + 0.25)) / padded - centre**2
    error = np.sqrt(variance / padded)
    low, high = (centre - Z * error).clip(-1), (centre + Z * error).clip(max=1)
    return Estimate.of(divide(stated - right, trials), low, high, error, trials)


def self_assessment(guessed_share: ArrayLike, right: ArrayLike, trials: ArrayLike) -> Estimate:
    """Return a worker's guess of their share right, less that share. NaN stands for no guess.

    The interval is for the guess less their accuracy in the long run.

    >>> self_assessment(guessed_share=0.75, right=20, trials=40).value
    0.25
    """
    guess, score = numbers("guessed_share", guessed_share, gaps=True), share_estimate(right, trials)
    if ((guess < 0) | (guess > 1)).any():
        raise ValueError("guessed_share must be from 0 to 1")
    low, high = guess - score.high, guess - score.low
    return Estimate.of(guess - score.value, low, high, score.error, score.trials)


def check_chance(chance: float) -> None:
    if not 0 <= chance < 1:
        raise ValueError(f"chance must be at least 0 and less than 1, not {chance!r}")


def _stated(levels: Floats, chance: float) -> Floats:
    check_chance(chance)
    if levels.shape[-1] < 2:
        raise ValueError("a scale needs two levels or more to be read as probabilities")
    return np.linspace(chance, 1, levels.shape[-1])
