import math
from dataclasses import astuple

import numpy as np
import pandas as pd
import polars as pl
import pytest

import metacog
from benchmarks.measures import answer


@pytest.fixture
def trials():
    """Six workers, whose trials are mixed together and differ in number. None can be changed."""
    rng = np.random.default_rng(0)
    columns = answer(metacog.Observer(1.5, 0.2, noise=0.5), (6, 80), rng)
    rows = rng.permutation(480)[:400]
    for name in columns:
        columns[name] = columns[name][rows].astype(float)
        columns[name].flags.writeable = False
    return columns


def test_each_worker_gets_what_the_single_measures_give(trials):
    scores = metacog.score(**trials)
    assert scores.workers == list(dict.fromkeys(trials["worker"]))
    for place, worker in enumerate(scores.workers):
        _, correct, rating, stimulus, seconds = (
            column[trials["worker"] == worker] for column in trials.values()
        )
        (wrong1, right1), (wrong2, right2) = np.histogramdd(
            (stimulus, correct, rating), (2, 2, 5), ((0, 1), (0, 1), (1, 5))
        )[0]
        right, wrong = right1 + right2, wrong1 + wrong2
        fit = metacog.meta_d([*right1[::-1], *wrong1], [*wrong2[::-1], *right2])
        for many, one in (
            (scores.accuracy, metacog.share_estimate(correct.sum(), len(correct))),
            (scores.auroc2, metacog.auroc2_estimate(right, wrong)),
            (scores.overconfidence, metacog.overconfidence(right, wrong)),
            (scores.time_confidence, metacog.time_confidence(seconds, rating)),
            *zip(scores.detection.estimates.values(), fit.estimates.values(), strict=True),
        ):
            assert astuple(many.at(place)) == pytest.approx(astuple(one))
        hits = scores.tally.share_from(scores.tally.right)[scores.tally.worker == place]
        assert hits == pytest.approx(metacog.type2_roc(correct, rating).hits[:0:-1])


@pytest.mark.parametrize(("times", "plus"), [(1, -1), (20, 0), (0.125, 0.375)])
def test_the_scale_makes_no_difference(trials, times, plus):
    scores = metacog.score(**trials)
    moved = metacog.score(**trials | {"confidence": trials["confidence"] * times + plus})
    assert moved.detection.meta_d == pytest.approx(scores.detection.meta_d)
    assert moved.overconfidence.value == pytest.approx(scores.overconfidence.value)
    assert astuple(moved.dk_curve) == pytest.approx(astuple(scores.dk_curve))


def test_a_slider_keeps_every_value_for_auroc2_and_is_binned_for_meta_d():
    rng = np.random.default_rng(0)
    worker = np.r_[np.zeros(50_000), np.arange(3000) // 3 + 1]
    stimulus = rng.random(len(worker)) < 0.5
    evidence = rng.normal(stimulus * 1.5 - 0.75)
    correct = (evidence > 0) == stimulus
    scores = metacog.score(worker, correct, abs(evidence), stimulus=stimulus)
    assert scores.auroc2.value[0] == metacog.auroc2(correct[:50_000], abs(evidence[:50_000]))
    assert scores.detection.m_ratio[0] == pytest.approx(1, abs=0.05)


def test_reliability_compares_each_workers_odd_and_even_trials(trials):
    own = [np.flatnonzero(trials["worker"] == worker) for worker in range(6)]
    halves = [
        [metacog.auroc2(trials["correct"][at[i::2]], trials["confidence"][at[i::2]]) for at in own]
        for i in (0, 1)
    ]
    assert metacog.score(**trials).reliability["auroc2"].halves.value == pytest.approx(
        np.corrcoef(halves)[0, 1]
    )


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_trial_with_no_confidence_counts_toward_accuracy_alone(frame):
    given = frame({"worker": [7, 7, 7], "correct": [True, False, False], "rating": [5, 1, None]})
    scores = metacog.score(given["worker"], given["correct"], given["rating"])
    assert (scores.workers, scores.accuracy.value, scores.auroc2.value) == ([7], [1 / 3], [1])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rating", [3, None])
@pytest.mark.parametrize("size", [0, 1, 9])
def test_too_little_to_measure_gives_nan_and_no_warning(size, rating):
    ones = [1] * size
    scores = metacog.score(range(size), ones, [rating] * size, stimulus=ones, seconds=ones)
    assert scores.accuracy.value.tolist() == ones
    undefined = scores.population.mean, scores.dk_curve.a, scores.reliability["accuracy"].whole.low
    assert np.isnan([*undefined, *scores.shrunk_auroc2.value, *scores.detection.m_ratio]).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"worker": ["a", math.nan]}, "worker is missing at index 1"),
        ({"stimulus": [1, 2]}, "stimulus must hold only true and false"),
        ({"seconds": [1]}, "worker has 2 values but seconds has 1"),
        ({"scale": (1, 3)}, "confidence holds 5, outside the scale 1 to 3"),
        ({"scale": (5, 1)}, "scale must be"),
    ],
)
def test_bad_columns_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        metacog.score(**{"worker": ["a", "b"], "correct": [1, 0], "confidence": [5, 1]} | change)


def test_no_allowed_dk_curve_fits_better_than_the_one_found():
    rng = np.random.default_rng(0)
    a, toward = np.meshgrid(np.linspace(0, 4, 101), np.linspace(0, 1, 21))
    b = -a + toward * (a - 2 * np.sqrt(a))
    held = []
    for _ in range(200):
        x = rng.random(6)
        y = rng.normal(rng.random() + rng.normal(0, 0.6) * x, 0.1).clip(0, 1)
        curve = metacog.fit_dk_curve(x, y)
        assert 0 <= curve.a <= 4 and -2 * math.sqrt(curve.a) - 1e-12 <= curve.b <= -curve.a
        assert curve.rmse == pytest.approx(np.sqrt(np.mean((curve.confidence(x) - y) ** 2)))
        others = (a[..., None] * x**2 + b[..., None] * x + 1 - y) ** 2
        assert curve.rmse**2 <= others.mean(-1).min() + 1e-12
        held.append(curve.at_limit)
    assert set(held) == {True, False}


def test_a_crowd_that_knows_itself_fits_a_line_and_not_the_dk_curve():
    curve = metacog.fit_dk_curve([0.1, 0.4, 0.6, 0.9], [0.2, 0.35, 0.45, 0.6])
    assert (curve.explained < 0, curve.line_explained) == (True, pytest.approx(1))
