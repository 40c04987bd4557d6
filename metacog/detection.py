"""d′, the criterion and meta-d′, in equal-variance signal detection theory.

meta-d′ is the d′ that would give a person's confidence ratings if they used all the evidence
behind their choices: the maximum-likelihood fit of Maniscalco and Lau (2012).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from metacog import meta_fit
from metacog.checks import Floats, counts
from metacog.estimate import Estimate, Values, divide

NEAR_ZERO = 0.1


@dataclass(frozen=True)
class MetaD:
    """`reason` says why M-ratio is undefined, or is empty. `estimates` holds all four by name."""

    d_prime: Values
    criterion: Values
    meta_d: Values
    m_ratio: Values
    reason: Any  # a string for one worker, an array of them for many
    estimates: dict[str, Estimate]


def meta_d(counts_s1: ArrayLike, counts_s2: ArrayLike, *, strict: bool = False) -> MetaD:
    """Fit the counts for each stimulus: one worker's 2K, or a row of 2K for each worker.

    They run from response S1 with confidence K down to 1, then response S2 with 1 up to K.
    `d_prime` and `criterion` come from the counts as given, a rate of 0 or 1 moving half a trial
    inward. The fit adds 1/(2K) to every count, and M-ratio divides by the d′ of those counts.
    That padding alone decides the fit of a worker who made no errors or used one confidence.
    Published software gives it all the same, and `strict` leaves it undefined.

    >>> fit = meta_d([52, 32, 35, 37, 26, 12, 4, 2], [2, 5, 15, 22, 33, 38, 40, 45])
    >>> round(fit.d_prime, 3), round(fit.meta_d, 3), round(fit.m_ratio, 3)
    (1.544, 1.634, 1.064)
    >>> meta_d([9, 1, 1, 9], [5, 5, 5, 5]).reason
    'd′ is too near 0'
    """
    first, second = counts(counts_s1=counts_s1, counts_s2=counts_s2)
    levels, odd = divmod(first.shape[-1], 2)
    if odd or not levels:
        raise ValueError(
            f"each stimulus needs two counts for every level, not {first.shape[-1]} in all"
        )
    both = np.stack([np.atleast_2d(first).T, np.atleast_2d(second).T], axis=1)
    table = np.stack([both[levels - 1 :: -1], both[levels:]], axis=1)
    responses, padded = table.sum(axis=0), table + 1 / (2 * levels)
    d_prime, criterion, error = _type1(responses)
    base, lean, base_error = _type1(padded.sum(axis=0))
    causes = {
        "one of the two stimuli was never shown": np.isnan(d_prime),
        "the same response was given every time": ~responses.any(axis=1).all(axis=0),
        "d′ is too near 0": np.minimum(np.abs(d_prime), np.abs(base)) < NEAR_ZERO,
        "confidence has only one level": np.full(len(base), levels == 1),
    }
    if strict:
        right, wrong = np.trace(responses), np.trace(responses[::-1])
        causes["every answer was right, or every one wrong"] = right * wrong == 0
        causes["the same confidence was given every time"] = table.any(axis=(1, 2)).sum(0) < 2
    reason = np.select(list(causes.values()), list(causes), "")
    meta, meta_error = np.full((2, len(base)), np.nan)
    if (sound := reason == "").any():
        toward_s2 = np.array([[-0.5], [0.5]]) - lean[sound] / base[sound]
        slope = np.stack([-toward_s2, toward_s2])
        meta[sound], meta_error[sound] = meta_fit.fit(padded[..., sound], slope)
    unbounded = np.abs(meta) > meta_fit.LIMIT - 1e-6
    reason = np.where(unbounded, f"meta-d′ would lie beyond ±{meta_fit.LIMIT:g}", reason)
    meta[unbounded] = np.nan
    ratio, trials = divide(meta, base), responses.sum(axis=(0, 1))
    ratio_error = divide(np.hypot(meta_error, ratio * base_error), np.abs(base))
    estimates = {
        "d_prime": Estimate.normal(d_prime, error, trials),
        "criterion": Estimate.normal(criterion, error / 2, trials),
        "meta_d": Estimate.normal(meta, meta_error, trials),
        "m_ratio": Estimate.normal(ratio, ratio_error, trials),
    }
    if first.ndim == 1:
        estimates = {name: estimate.at(0) for name, estimate in estimates.items()}
    values = {name: estimate.value for name, estimate in estimates.items()}
    return MetaD(**values, reason=reason if first.ndim == 2 else reason.item(), estimates=estimates)


def _type1(responses: Floats) -> tuple[Floats, Floats, Floats]:
    """Return d′, the criterion and the error of d′ (Gourevitch and Galanter 1967).

    The counts run over (response, stimulus, worker).
    """
    shown = responses.sum(axis=0)
    rate, inward = divide(responses[1], shown), divide(0.5, shown).clip(max=0.5)
    rate = np.select([rate == 0, rate == 1], [inward, 1 - inward], rate)
    z = ndtri(rate)
    variance = 2 * np.pi * np.exp(z**2) * divide(rate * (1 - rate), shown)
    return z[1] - z[0], 0 - (z[1] + z[0]) / 2, np.sqrt(variance.sum(axis=0))
