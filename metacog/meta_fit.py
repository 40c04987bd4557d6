"""Maximising the likelihood of meta-d′ for many workers at once, by Newton's method.

Evidence is measured from the type-1 criterion, toward the response given. Each of a worker's four
pairs of response and stimulus is then a unit normal with the mean `slope` * meta-d′, cut off at 0
and split into levels by that response's thresholds. Arrays run over (level, response, stimulus,
worker).

For a fixed meta-d′ the log-likelihood is concave in the thresholds (Pratt 1981) and their Hessian
is tridiagonal, so a step takes time in proportion to the number of levels.
"""

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from metacog.checks import Floats

LIMIT, FAR = 10.0, 3.0
MOST_STEPS, MOST_HALVINGS = 200, 40
SETTLED = 1e-10
LOG_ROOT_TAU = np.log(2 * np.pi) / 2


def fit(counts: Floats, slope: Floats) -> tuple[Floats, Floats]:
    """Return meta-d′ and its standard error. Every count must be above 0."""
    workers = np.arange(counts.shape[-1])
    # Where the criterion lies beyond both means, the likelihood can have a peak on each side of 0.
    biased = workers[slope[0, 0] * slope[0, 1] > 0]
    worker = np.concatenate([workers, biased, biased])
    start = np.repeat([0, -FAR, FAR], [len(workers), len(biased), len(biased)])
    meta, height, curvature = _climb(counts[..., worker], slope[..., worker], start)
    order = np.lexsort((-height, worker))
    best = order[np.searchsorted(worker[order], workers)]
    return meta[best], 1 / np.sqrt(np.maximum(curvature[best], 1 / LIMIT**2))


def _climb(counts: Floats, slope: Floats, start: Floats) -> tuple[Floats, Floats, Floats]:
    """Return meta-d′ at the nearest peak, and the log-likelihood and its curvature there."""
    meta, peak, curvature = start.copy(), np.zeros_like(start), np.zeros_like(start)
    above = counts[::-1].cumsum(axis=0)[::-1]
    pooled = above.sum(axis=2, keepdims=True)
    mean = (above[0] * slope * meta).sum(axis=1, keepdims=True) / pooled[0]
    cuts = mean - ndtri_exp(np.log(pooled / pooled[0]) + log_ndtr(mean))
    cuts[0] = 0  # the criterion
    live = np.arange(len(meta))
    with np.errstate(all="ignore"):  # a step that disorders the thresholds gives NaN, and is halved
        for _ in range(MOST_STEPS):
            now = meta[live]
            height, move, shift, gain, curvature[live] = _newton(counts, slope, now, cuts)
            length, trying = np.ones(len(live)), np.flatnonzero(gain > SETTLED)
            for _ in range(MOST_HALVINGS):
                if not len(trying):
                    break
                at = (..., trying)
                depth = slope[at] * (now + length * move)[at] - (cuts[at] + length[at] * shift[at])
                trying = trying[~(_likelihood(counts[at], depth)[0] > height[at])]
                length[trying] /= 2
            length[trying] = 0
            meta[live], peak[live] = now + length * move, height
            going = (gain > SETTLED) & (length > 0)
            if not going.any():
                break
            live, cuts = live[going], (cuts + length * shift)[..., going]
            counts, slope = counts[..., going], slope[..., going]
    return meta, peak, curvature


def _likelihood(counts: Floats, depth: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the log-likelihood, and the logs of the mass in each level and beyond the criterion.

    `depth` is how far the mean lies above each level's lower threshold.
    """
    mass = log_ndtr(depth)
    beyond = mass[0].copy()
    mass[:-1] += np.log(-np.expm1(mass[1:] - mass[:-1]))
    return (counts * (mass - beyond)).sum(axis=(0, 1, 2)), mass, beyond


def _newton(counts: Floats, slope: Floats, meta: Floats, cuts: Floats) -> tuple[Floats, ...]:
    """Return the log-likelihood, the steps of meta-d′ and of the thresholds, the gain that they
    promise, and the curvature of meta-d′'s profile."""
    depth = slope * meta - cuts
    height, mass, beyond = _likelihood(counts, depth)
    density = -(depth**2) / 2 - LOG_ROOT_TAU
    lower, upper = np.exp(density - mass), np.exp(density[1:] - mass[:-1])
    edge, total = np.exp(density[0] - beyond), counts.sum(axis=0)
    # The gradient and the negated Hessian with respect to the depths.
    gradient, diagonal = counts * lower, counts * lower * (lower + depth)
    gradient[1:] -= counts[:-1] * upper
    gradient[0] -= total * edge
    diagonal[1:] += counts[:-1] * upper * (upper - depth[1:])
    diagonal[0] -= total * edge * (edge + depth[0])
    beside = -counts[:-1] * lower[:-1] * upper
    rows = diagonal.copy()
    rows[1:] += beside
    rows[:-1] += beside
    # The thresholds are solved for first, which leaves one equation in `meta`.
    pull, link = -gradient[1:].sum(axis=2), (slope * rows[1:]).sum(axis=2)
    own, follow = _solve(diagonal[1:].sum(axis=2), beside[1:].sum(axis=2), pull, link)
    rise = (slope * gradient).sum(axis=(0, 1, 2)) + (link * own).sum(axis=(0, 1))
    curvature = (slope**2 * rows).sum(axis=(0, 1, 2)) - (link * follow).sum(axis=(0, 1))
    reach = (1 + np.abs(depth[0]).max(axis=(0, 1)) / 2) / np.abs(slope).max(axis=(0, 1))
    move = (rise / np.maximum(curvature, 1e-9)).clip(-reach, reach)
    move = (meta + move).clip(-LIMIT, LIMIT) - meta
    shift = np.zeros_like(cuts)
    shift[1:, :, 0] = own + follow * move
    return height, move, shift, (pull * own).sum(axis=(0, 1)) + rise * move, curvature


def _solve(diagonal: Floats, beside: Floats, *sides: Floats) -> Floats:
    """Solve symmetric tridiagonal systems that run along the first axis (Thomas's algorithm)."""
    pivot, answer = diagonal.copy(), np.stack(sides, axis=1)
    for k in range(1, len(pivot)):
        factor = beside[k - 1] / pivot[k - 1]
        pivot[k] -= factor * beside[k - 1]
        answer[k] -= factor * answer[k - 1]
    answer[-1] /= pivot[-1]
    for k in reversed(range(len(beside))):
        answer[k] = (answer[k] - beside[k] * answer[k + 1]) / pivot[k]
    return answer.swapaxes(0, 1)
