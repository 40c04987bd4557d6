import math
import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

import metacog
from benchmarks.measures import OBSERVERS, coverage, covered, crowd_coverage


@pytest.mark.parametrize("kind", OBSERVERS)
def test_intervals_hold_the_truth_about_95_times_in_100(kind):
    short, medium, long = coverage(OBSERVERS[kind], workers=2000, long_run=1_000_000)
    assert short == pytest.approx(
        dict.fromkeys(short, 96), abs=4
    )  # few trials err on the safe side
    assert medium == pytest.approx(dict.fromkeys(short, 95.5), abs=2.5)
    assert long == pytest.approx(dict.fromkeys(short, 95), abs=2)


def test_a_crowds_intervals_do_so_too():
    found = crowd_coverage(OBSERVERS["good"], trials=100, crowds=300)
    assert found == pytest.approx({"shrunk_auroc2": 95, "reliability": 95}, abs=3)


def test_the_estimate_of_auroc2_is_exactly_the_area_under_the_curve():
    right, wrong = np.random.default_rng(0).gamma(1, 5, (2, 50, 12))
    areas = [metacog.roc_from_counts(*pair).area for pair in zip(right, wrong, strict=True)]
    assert metacog.auroc2_estimate(right, wrong).value.tolist() == areas


@pytest.mark.parametrize(
    ("right", "wrong", "value"),
    [([0, 50], [1, 0], 1), ([0, 50], [0, 20], 0.5), ([9, 0], [0, 9], 0), ([0, 5], [0.01, 0], 1)],
)
def test_an_extreme_auroc2_keeps_some_doubt(right, wrong, value):
    area = metacog.auroc2_estimate(right, wrong)
    assert 0 <= area.low <= area.value == value <= area.high <= 1
    assert min(area.high - area.low, 5 * area.error) > 0.09


@pytest.mark.parametrize("trials", [30, 100, 200])
@pytest.mark.parametrize("accuracy", [0.6, 0.9])
def test_the_interval_of_an_auroc2_near_1_holds_too(accuracy, trials):
    right, wrong = accuracy * np.array([0.02, 0.98]), (1 - accuracy) * np.array([0.95, 0.05])
    drawn = np.random.default_rng(0).multinomial(trials, [*right, *wrong], 5000)
    assert 93 < covered(metacog.auroc2_estimate(drawn[:, :2], drawn[:, 2:]), 0.965) < 98


def test_without_an_error_there_is_no_auroc2():
    *parts, trials = astuple(metacog.auroc2_estimate([3, 4], [0, 0]))
    assert (np.isnan(parts).all(), trials) == (True, 7)


def test_a_share_has_wilsons_interval_in_any_shape():
    share = metacog.share_estimate([[0, 7], [20, 0]], [[20, 20], [20, 0]])
    for place, right in (((0, 0), 0), ((0, 1), 7), ((1, 0), 20)):
        expected = stats.binomtest(right, 20).proportion_ci(method="wilson")
        assert (share.at(place).low, share.at(place).high) == pytest.approx(expected)
    assert math.isnan(share.value[1, 1])


def test_the_population_is_found_through_the_noise_and_shrinking_cuts_the_error():
    rng = np.random.default_rng(0)
    truth, errors = rng.normal(0.65, 0.06, 3000), rng.uniform(0.03, 0.12, 3000)
    seen = metacog.Estimate.normal(rng.normal(truth, errors), errors, 100)
    crowd = metacog.fit_population([*seen.value, math.nan], [*errors, math.nan])
    assert astuple(crowd) == pytest.approx((0.65, 0.06), abs=0.004)
    assert np.std(metacog.shrink(seen, crowd).value - truth) < 0.65 * np.std(seen.value - truth)


def test_alike_workers_keep_a_spread_and_too_few_are_not_shrunk():
    assert metacog.fit_population([0.6] * 10, [0.05] * 10).spread > 0.01
    area = metacog.auroc2_estimate([1, 9], [4, 2])
    assert metacog.shrink(area, metacog.fit_population([0.6, 0.7], [0.05] * 2)) == area


def test_a_calibrated_worker_is_not_overconfident_and_a_boaster_is():
    right, wrong = [[25, 50, 75, 100], [0, 0, 0, 60]], [[75, 50, 25, 0], [0, 0, 0, 40]]
    curve = metacog.calibration(right, wrong, chance=0.25)
    assert curve.stated.tolist() == curve.accuracy.value[0].tolist() == [0.25, 0.5, 0.75, 1]
    assert metacog.overconfidence(right, wrong, chance=0.25).value == pytest.approx([0, 0.4])


def test_self_assessment_is_the_guess_less_the_score():
    error, share = metacog.self_assessment([0.9, None], 6, 10), metacog.share_estimate(6, 10)
    assert astuple(error.at(0))[:3] == pytest.approx((0.3, 0.9 - share.high, 0.9 - share.low))
    assert math.isnan(error.value[1])


def test_time_and_confidence_have_spearmans_correlation():
    rng = np.random.default_rng(0)
    confidence = rng.integers(1, 6, (3, 40))
    seconds = rng.lognormal(-0.2 * confidence).round(1)
    seconds[0, :5], confidence[2] = math.nan, 3
    expected = [stats.spearmanr(seconds[i], confidence[i], nan_policy="omit")[0] for i in (0, 1)]
    found = metacog.time_confidence(seconds, confidence)
    assert found.value == pytest.approx([*expected, math.nan], nan_ok=True)
    assert found.trials.tolist() == [35, 40, 40]
    assert metacog.time_confidence([1, 2, 3, 4, 5], [1, 2, 3, 4, 5]).low < 0.9


@pytest.mark.parametrize(
    ("measure", "arguments", "message"),
    [
        (metacog.auroc2_estimate, ([1, 2], [[1, 2]]), "their shapes are"),
        (metacog.share_estimate, (5, 4), "from 0 to the number of trials"),
        (metacog.overconfidence, ([1, 2], [1, 2], 1), "chance must be"),
        (metacog.calibration, ([1], [1]), "two levels or more"),
        (metacog.self_assessment, (80, 5, 10), "guessed_share must be from 0 to 1"),
        (metacog.time_confidence, ([1, 2], [1]), "must each hold every trial"),
        (metacog.fit_population, ([1, 2], [1]), "values has 2 values but errors has 1"),
        (metacog.fit_dk_curve, ([0.5], [4]), "must be from 0 to 1"),
    ],
)
def test_bad_input_gets_its_cause(measure, arguments, message):
    with pytest.raises(ValueError, match=message):
        measure(*arguments)


def test_importing_it_loads_nothing_heavy():
    code = "import sys, metacog; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "metacog" in loaded
    assert not loaded & {"scipy.stats", "scipy.optimize", "django", "aggregation", "pandas"}
