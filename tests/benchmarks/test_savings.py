from dataclasses import replace

import pytest

from benchmarks import savings
from benchmarks.adaptive import Replayed, Run
from benchmarks.crowds import RealCrowd
from benchmarks.savings import DEFAULT, HIDDEN, TESTED
from tests.benchmarks.crowds import write_crowd

RUN = Run(0.7, 3, 0, 0, 0.7, 9, stopped={}, workers={}, measured=None)


def test_a_replay_buys_what_the_server_wants_and_counts_gold_apart(tmp_path, capsys):
    write_crowd(tmp_path / "dense", [1] * 8 + [0] * 4, tasks=50)
    write_crowd(tmp_path / "sparse", [1] * 6, tasks=20, seen=8)
    found = savings.replay_all(tmp_path, [DEFAULT, TESTED], most_seeds=1)

    [sparse] = found[DEFAULT.name]["sparse"]
    assert (sparse.accuracy, sparse.gold, sparse.tests) == (1, 0, 0)
    assert 1 < sparse.work < sparse.baseline_answers
    assert sparse.stopped[None], "tasks that ran out of people do not keep the replay going"

    assert list(found[TESTED.name]) == ["dense"]
    [tested] = found[TESTED.name]["dense"]
    assert (tested.accuracy, tested.baseline_accuracy, tested.baseline_answers) == (1, 1, 9)
    assert sum(map(len, tested.stopped.values())) == 35
    assert 2 <= tested.work < 4
    assert tested.workers["screened_out"] > 0
    assert round(35 * tested.tests) == 10 * sum(tested.workers.values())

    savings.report(found)
    assert f"| dense | 1 | 100.0 | 100.0 | {tested.work:.2f} |" in capsys.readouterr().out


def test_the_baseline_shares_ties_and_counts_only_the_answers_there_are(tmp_path):
    write_crowd(tmp_path / "split", [1, 1, 0, 0], tasks=6)
    crowd = Replayed(RealCrowd.read_all(tmp_path)[0], tmp_path)
    assert crowd.baseline(["t0", "t1", "t2"]) == (0.5, 4)
    assert crowd.allows(HIDDEN)
    assert not crowd.allows(TESTED)


def test_each_set_weighs_the_same_however_often_it_was_run():
    sets = {"small": [replace(RUN, work=2, gold=1)] * 3, "large": [replace(RUN, accuracy=0.9)]}
    assert savings.costs(sets) == ["80.0", "70.0", "2.50", "0.50", "0.00", "9.00", "27.8", "33.3"]
    assert savings.standard_error({"one": [RUN, replace(RUN, accuracy=0.9)]}) == pytest.approx(0.1)


def test_the_cheapest_setting_must_reach_the_baseline_without_gold():
    runs = {
        "dear": replace(RUN, work=4),
        "cheap": RUN,
        "short": replace(RUN, work=1, accuracy=0.69),
        "gold": replace(RUN, work=1, gold=0.1),
    }
    found = {name: {"set": [run]} for name, run in runs.items()}
    assert savings.cheapest(found) == "cheap"
    assert savings.cheapest({"short": found["short"]}) is None


def test_an_interval_above_the_real_accuracy_counts_as_too_high():
    runs = [
        replace(RUN, measured={"value": value, "low": value - 0.1, "high": value + 0.1})
        for value in (0.5, 0.7, 0.9, 0.9)
    ]
    assert savings.self_check([*runs, RUN]) == ["4 of 5", "75.0", "70.0", "20.0", 1, 2]
