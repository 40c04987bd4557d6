import numpy as np
import pytest

from aggregation import Crowd, marking, run_experiment, success_by_difficulty
from metacog import Observer

TRUTH = np.arange(60) % 2


def answers_of(observers, clarity=1.0):
    rng = np.random.default_rng(0)
    given = [one.judge(TRUTH, rng, clarity) for one in observers]
    worker, task = np.indices((len(given), len(TRUTH))).reshape(2, -1)
    label, sure = (np.concatenate([getattr(g, n) for g in given]) for n in ("second", "confidence"))
    return {"task": task, "worker": worker, "label": label * 1, "confidence": sure}


def crowd_of(answers):
    return Crowd.read(answers, gold=dict(enumerate(TRUTH.tolist())))


def test_filters_keep_the_right_workers_and_are_scored_outside_the_pretest():
    """Five are right in just the pre-test, and five in just 45% of it but in all the rest."""
    answers = answers_of([Observer(1)] * 10)
    task, good = answers["task"], answers["worker"] < 5
    right = np.where(task < 20, good | (task < 9), ~good)
    answers["label"] = np.where(right, TRUTH[task], 1 - TRUTH[task])
    memory = {"worker": range(10), "auroc2": [0.65] * 5 + [0.75] * 5}
    found = run_experiment(crowd_of(answers), test=range(20), pretests=memory, samples=20)
    cells = {(cell.min_accuracy, cell.min_auroc2): cell for cell in found.cells}
    assert (found.test_tasks, found.scored_tasks, found.memory, len(cells)) == (20, 40, True, 12)
    assert cells[0.4, 0.5].workers == 6
    assert cells[0.5, 0.6].outcomes["majority"].error == 1
    assert cells[0.4, 0.7].outcomes["majority"].error == 0
    assert cells[0.5, 0.6].workers + cells[0.4, 0.7].workers == pytest.approx(6)
    assert (cells[0.5, 0.7].samples, cells[0.5, 0.7].outcomes) == (0, {})


def test_tasks_that_nobody_left_has_answered_are_counted_and_guessed():
    answers = answers_of([Observer(20)] * 6)
    good = answers["worker"] < 3
    kept = (answers["task"] < 50) | ~good
    answers["label"] = np.where(good, answers["label"], 1 - answers["label"])
    crowd = crowd_of({name: values[kept] for name, values in answers.items()})
    cell = run_experiment(crowd, test=range(20), samples=3).cells[0]
    assert (cell.unanswered, cell.outcomes["majority"].error) == (0.25, 0.125)


def test_confidence_gains_where_it_means_something():
    crowd = crowd_of(answers_of([Observer.typical(0.55, "high")] * 12))
    gain = run_experiment(crowd, samples=10).overall["confidence_weighted"]
    assert 0.1 < gain.low < gain.gain < gain.high
    assert gain.p_value < 1e-6


def test_the_papers_test_is_sure_of_a_gain_that_rests_on_one_task():
    answers = answers_of([Observer(20)] * 15)
    task, worker = answers["task"], answers["worker"]
    misled = (task == 59) & (worker < 9)
    answers["label"] = np.where(misled, 0, answers["label"])
    answers["confidence"] = np.where(misled, 1, 5)
    gain = (
        run_experiment(crowd_of(answers), test=range(20)).cells[0].outcomes["confidence_weighted"]
    )
    assert (gain.p_value < 1e-6, gain.low) == (True, 0)


def test_the_order_of_the_rows_changes_nothing():
    answers = answers_of([Observer(0.8)] * 8)
    order = np.random.default_rng(1).permutation(len(answers["task"]))
    shuffled = crowd_of({name: values[order] for name, values in answers.items()})
    assert run_experiment(shuffled, samples=3) == run_experiment(crowd_of(answers), samples=3)


def test_a_large_crowd_is_sampled_and_keeps_its_pretest(monkeypatch):
    monkeypatch.setattr(marking, "MOST_ANSWERS", 100)
    monkeypatch.setattr(marking, "PLENTY", 10)
    crowd = crowd_of(answers_of([Observer(1)] * 40))
    found = run_experiment(crowd, test=range(10), samples=2)
    assert (found.test_tasks, found.scored_tasks, found.workers) == (10, 10, 10)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda a: {k: v for k, v in a.items() if k != "confidence"}, {}, "with a confidence"),
        (lambda a: {k: v[:5] for k, v in a.items()}, {}, "10 or more gold tasks .* there are 5"),
        (lambda a: {k: v[:120] for k, v in a.items()}, {}, "3 or more workers .* there are 2"),
        (dict, {"test": ["none"]}, "names no gold task"),
        (dict, {"test": range(58)}, "outside the pre-test, and there are 2"),
        (dict, {"samples": 1}, "from 2 to 1,000"),
    ],
)
def test_what_cannot_be_run_says_why(change, options, message):
    with pytest.raises(ValueError, match=message):
        run_experiment(crowd_of(change(answers_of([Observer(1)] * 4))), **options)


def test_success_falls_with_the_given_difficulty():
    hard = np.arange(60) >= 40
    crowd = crowd_of(answers_of([Observer(4)] * 9, np.where(hard, -1, 1)))
    for easy_name, hard_name in (("simple", "knotty"), ("9", "10")):
        named = dict(enumerate(np.where(hard, hard_name, easy_name).tolist()))
        found = success_by_difficulty(crowd, named)
        assert (found.levels, found.tasks, found.measured) == (
            [easy_name, hard_name],
            [40, 20],
            False,
        )
        assert (found.success["majority"], found.overall["majority"]) == (
            [1, 0],
            pytest.approx(2 / 3),
        )
    assert {"dk_low", "dk_high", "max_confidence_top", "calibrated"} < set(found.success)


def test_a_level_that_holds_less_than_one_task_is_left_out():
    found = success_by_difficulty(crowd_of(answers_of([Observer(2)] * 10)))
    assert min(found.tasks) >= 1 > 60 - sum(found.tasks) > 0


def test_measured_difficulty_does_not_doom_the_majority_on_tasks_that_are_all_alike():
    found = success_by_difficulty(crowd_of(answers_of([Observer(0.8)] * 10)))
    by_level = dict(zip(found.levels, found.success["majority"], strict=True))
    assert found.measured and sum(found.tasks) == pytest.approx(60)
    assert by_level["60–80% wrong"] > 0.6
