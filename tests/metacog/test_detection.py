import math

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_ndtr, ndtri

from benchmarks.measures import answer
from metacog import Observer, meta_d, score


def slow_meta_d(counts_s1, counts_s2):
    """Maniscalco and Lau's model as they state it, given to a general optimiser."""
    levels = len(counts_s1) // 2
    table = np.array([counts_s1, counts_s2]) + 1 / (2 * levels)
    false_alarms, hits = ndtri(table[:, levels:].sum(1) / table.sum(1))
    relative = -(hits + false_alarms) / 2 / (hits - false_alarms)
    outward = np.array([table[:, :levels][:, ::-1], table[:, levels:]])
    side = np.array([-1, 1])[:, None, None]

    def cost(point):
        meta, gaps = point[0], np.exp(point[1:]).reshape(2, 1, -1)
        cuts = meta * relative + side * np.dstack([np.zeros((2, 1)), gaps.cumsum(2)])
        tail = log_ndtr(side * (np.array([[-meta / 2], [meta / 2]]) - cuts))
        inside = np.log(-np.expm1(np.diff(tail, append=-np.inf)))
        return -(outward * (tail - tail[..., :1] + inside)).sum()

    with np.errstate(all="ignore"):
        starts = ([meta, *[-1] * (2 * levels - 2)] for meta in (-2, 0, 2))
        fits = [minimize(cost, start, method="BFGS", jac="3-point") for start in starts]
    return min(fits, key=lambda fit: np.nan_to_num(fit.fun, nan=np.inf)).x[0]


@pytest.mark.parametrize(
    ("s1", "s2", "expected"),
    [  # by metadpy 0.1.2
        (
            [20, 0, 8, 5, 4, 0, 1, 0],
            [0, 0, 2, 6, 3, 0, 9, 18],
            (1.92355, 0.15718, 2.93077, 1.58004),
        ),
        ([0, 0, 0, 0, 4, 3, 2, 1], [1, 2, 3, 4, 0, 0, 0, 0], (-3.28971, 0, 0.79838, -0.23612)),
        (
            [5, 10, 20, 40, 2, 4, 8, 11],
            [11, 8, 4, 2, 40, 20, 10, 5],
            (1.34898, 0, -2.19991, -1.6498),
        ),
    ],
)
def test_it_agrees_with_published_software(s1, s2, expected):
    fit = meta_d(s1, s2)
    assert (fit.d_prime, fit.criterion, fit.meta_d, fit.m_ratio) == pytest.approx(
        expected, abs=2e-5
    )
    assert (type(fit.meta_d), fit.reason, type(fit.estimates["m_ratio"].low)) == (float, "", float)


@pytest.mark.parametrize(
    ("levels", "trials", "evenness"), [(2, 20, 0.3), (3, 100, 0.3), (5, 60, 2)]
)
def test_it_finds_the_peak_that_a_general_optimiser_finds(levels, trials, evenness):
    rng = np.random.default_rng(levels)
    s1, s2 = rng.multinomial(trials, rng.dirichlet([evenness] * 2 * levels, (2, 20)))
    fit = meta_d(s1, s2)
    sound = np.flatnonzero(fit.reason == "")
    assert len(sound) > 12
    assert fit.meta_d[sound] == pytest.approx([slow_meta_d(s1[i], s2[i]) for i in sound], abs=1e-3)


def test_of_two_peaks_the_higher_is_found():
    s1, s2 = [2, 0, 1, 27], [3, 2, 2, 23]
    assert meta_d(s1, s2).meta_d == pytest.approx(slow_meta_d(s1, s2), abs=1e-3)


def test_many_workers_get_what_each_gets_alone():
    s1, s2 = np.random.default_rng(0).poisson(1.5, (2, 40, 6))
    together, alone = meta_d(s1, s2), [meta_d(*pair) for pair in zip(s1, s2, strict=True)]
    assert together.reason.tolist() == [fit.reason for fit in alone]
    for name, estimate in together.estimates.items():
        np.testing.assert_allclose(estimate.low, [fit.estimates[name].low for fit in alone])


def test_an_ideal_observer_has_an_m_ratio_of_one_and_a_noisy_one_less():
    ideal, noisy = (
        score(**answer(Observer(1.5, 0.4, noise=noise), (1, 100_000), np.random.default_rng(0)))
        for noise in (0, 1)
    )
    found = ideal.detection.d_prime, ideal.detection.criterion, ideal.detection.m_ratio
    assert np.ravel(found) == pytest.approx([1.5, 0.4, 1], abs=0.03)
    assert noisy.detection.m_ratio < 0.7


@pytest.mark.parametrize(
    ("s1", "s2", "reason"),
    [
        ([10, 4, 4, 10], [4, 10, 10, 4], "d′ is too near 0"),
        ([0, 0, 50, 10], [0, 0, 0, 6], "the same response was given every time"),
        ([0, 0, 0, 0], [1, 2, 3, 4], "one of the two stimuli was never shown"),
        ([8, 2], [2, 8], "confidence has only one level"),
        ([1e7, 0, 1e6, 0], [0, 1e6, 0, 1e7], "meta-d′ would lie beyond ±10"),
    ],
)
def test_an_undefined_m_ratio_comes_with_its_reason(s1, s2, reason):
    fit = meta_d(s1, s2)
    parts = fit.meta_d, fit.m_ratio, fit.estimates["meta_d"].error, fit.estimates["m_ratio"].high
    assert (fit.reason, all(map(math.isnan, parts))) == (reason, True)


@pytest.mark.parametrize(
    ("s1", "s2", "message"),
    [
        ([1, 2, 3], [1, 2, 3], "two counts for every level, not 3"),
        ([1, 2], [1, 2, 3, 4], r"shapes are \(2,\) and \(4,\)"),
        ([1, -2], [1, 2], "0 or more"),
        ([1, 2], [1, None], "counts_s2 is missing or infinite at index 1"),
    ],
)
def test_bad_counts_are_refused(s1, s2, message):
    with pytest.raises(ValueError, match=message):
        meta_d(s1, s2)


def test_a_crowds_scores_have_no_m_ratio_that_only_the_padding_would_give():
    stimulus, slips = np.arange(40) % 2, np.arange(40) >= 6
    varied = 1 + np.arange(40) % 5
    found = score(
        np.arange(4).repeat(40),
        np.concatenate([slips, np.ones(40), np.zeros(40), slips]),
        np.concatenate([np.full(40, 5), varied, varied, varied]),
        stimulus=np.tile(stimulus, 4),
    ).detection
    assert found.reason.tolist() == [
        "the same confidence was given every time",
        *["every answer was right, or every one wrong"] * 2,
        "",
    ]
    assert np.isnan(found.m_ratio).tolist() == [True, True, True, False]
    assert np.isfinite(found.d_prime).all()
