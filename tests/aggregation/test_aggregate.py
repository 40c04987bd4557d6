import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aggregation import (
    METHODS,
    Crowd,
    aggregate,
    held_out,
    planner,
    run_experiment,
    success_by_difficulty,
    suspects,
)

every_method = pytest.mark.parametrize("method", METHODS)
crowds = st.lists(
    st.tuples(st.integers(0, 5), st.integers(0, 8), st.sampled_from("abc"), st.integers(1, 5)),
    min_size=1,
    unique_by=lambda row: row[:2],
)


def columns(*rows):
    names = ("task", "worker", "label", "confidence")
    table = {name: [row[n] for row in rows] for n, name in enumerate(names)}
    return table | {"prediction": [0.5 + row[3] / 20 for row in rows]}


def by_task(result):
    rows = zip(result.tasks, result.labels, result.tied, result.probability.tolist(), strict=True)
    return {
        task: [label, tied, pytest.approx(share, abs=1e-7)] for task, label, tied, share in rows
    }


@every_method
@given(crowds, st.randoms(use_true_random=False))
def test_row_order_and_workers_names_change_nothing(method, rows, random):
    other = [(t, f"w{8 - w}", label, c) for t, w, label, c in random.sample(rows, len(rows))]
    first, second = (aggregate(columns(*table), method) for table in (rows, other))
    found = zip(second.tasks, second.labels, second.tied, second.probability, strict=True)
    assert {task: rest for task, *rest in found} == by_task(first)


@every_method
@given(crowds)
def test_probabilities_sum_to_one_and_gold_is_kept(method, rows):
    result = aggregate(columns(*rows), method, gold={rows[0][0]: "z", "never answered": "a"})
    assert result.distribution.sum(axis=1) == pytest.approx(1)
    assert by_task(result)[rows[0][0]] == ["z", False, 1]
    assert set(result.tasks) == {row[0] for row in rows}


@every_method
@pytest.mark.parametrize("choices", [None, ["a", "b"], ["b", "a"]])
def test_a_tie_goes_to_the_later_choice_and_is_flagged(method, choices):
    rows = [(1, 1, "b", 2), (1, 2, "a", 2)]
    for ordered in (rows, rows[::-1]):
        result = aggregate(columns(*ordered), method, choices=choices)
        assert by_task(result) == {1: [(choices or "ab")[-1], True, 0.5]}


@every_method
@pytest.mark.parametrize("empty", [None, "", float("nan"), pd.NA])
def test_no_label_is_invented_for_a_task_whose_answers_are_empty(method, empty):
    result = aggregate(columns((1, 1, empty, 3), (2, 1, "NA", 3)), method)
    assert (result.tasks.tolist(), result.labels.tolist(), result.empty) == ([2], ["NA"], 1)


@every_method
def test_a_repeated_answer_counts_once_as_the_last(method):
    result = aggregate(columns((1, 1, "a", 3), (1, 1, "a", 3), (1, 1, "b", 3)), method)
    assert (result.labels[0], result.answers[0], result.repeated) == ("b", 1, 2)


@every_method
@pytest.mark.parametrize("labels", [(True, False), (0, 1), ("task", "worker")])
@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame])
def test_ids_and_labels_keep_their_type(method, labels, table):
    answers = columns((1478720431326732291, "w", labels[0], 3), (1, "w", labels[1], 3))
    result = aggregate(table(answers), method)
    assert result.tasks.tolist() == [1478720431326732291, 1]
    assert [(label, type(label)) for label in result.labels] == [(x, type(x)) for x in labels]


@every_method
@pytest.mark.parametrize("size", [0, 1, 10_000])
def test_no_rows_one_row_and_a_huge_task_are_sound(method, size):
    result = aggregate(columns(*[("t", n, "a", 1 + n % 5) for n in range(size)]), method)
    assert by_task(result) == ({"t": ["a", False, 1]} if size else {})


@every_method
@given(crowds.filter(lambda rows: len(rows) < 15))
def test_a_unanimous_task_in_a_tiny_set_keeps_its_label(method, rows):
    result = aggregate(columns(*rows), method)
    for task, label in zip(result.tasks, result.labels, strict=True):
        given = {row[2] for row in rows if row[0] == task}
        assert len(given) > 1 or given == {label}


@every_method
@pytest.mark.parametrize("shape", ["one task", "one worker"])
def test_ten_thousand_answers_on_one_task_or_from_one_worker_are_sound(method, shape):
    rows = [(*(0, n)[:: 1 if shape == "one task" else -1], "aab"[n % 3], 3) for n in range(10_000)]
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        result = aggregate(columns(*rows), method)
    assert np.isfinite(result.distribution).all()
    assert ((result.reliability >= 0) & (result.reliability <= 1)).all()
    assert result.labels.tolist() == (["a"] if shape == "one task" else [row[2] for row in rows])


@every_method
@pytest.mark.parametrize(("low", "step"), [(0, 1), (20, 20)])
def test_no_rating_is_dropped_on_another_scale(method, low, step):
    usual = columns(*[(n // 3, n % 4, "ab"[n % 5 % 2], 1 + n * 7 % 5) for n in range(30)])
    other = aggregate(
        usual | {"confidence": [low + step * (c - 1) for c in usual["confidence"]]}, method
    )
    assert other.distribution == pytest.approx(aggregate(usual, method).distribution)
    assert other.answers.sum() == 30


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_result_converts_to_data_frames(library):
    result = aggregate(columns((7, "x", "a", 3), (7, "y", "a", 3), (7, "z", "b", 3)), "majority")
    tasks, workers = result.to_frame(library), result.workers_frame(library)
    assert {name: tasks[name][0] for name in tasks.columns} == {
        "task": 7,
        "label": "a",
        "probability": 2 / 3,
        "answers": 3,
        "tied": False,
        "p_a": 2 / 3,
        "p_b": 1 / 3,
    }
    assert dict(zip(workers["worker"], workers["reliability"], strict=True)) == {
        "x": 1,
        "y": 1,
        "z": 0,
    }


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame])
def test_empty_cells_in_a_frame_are_missing(table):
    answers = {"task": ["s", "t", "t"], "worker": [1, 1, 2], "label": [None, "a", ""]}
    result = aggregate(
        table(answers | {"confidence": [1.0, None, 2.0], "topic": [None, "x", None]})
    )
    assert (result.tasks.tolist(), result.labels.tolist(), result.empty) == (["t"], ["a"], 2)


def test_the_input_is_not_changed():
    answers = {
        name: np.array(cells) for name, cells in columns((1, 1, "a", 9.0), (1, 2, "b", 0)).items()
    }
    aggregate(answers, "dk_low")
    assert answers["confidence"].tolist() == [9, 0]


ONE = columns(("t", "w", "a", 3))
TWO = columns(("t", "w", "a", 3), ("t", "v", "b", 3))


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        (ONE, {"method": "best"}, "method must be one of calibrated.*not 'best'"),
        ({"task": [], "who": []}, {}, "no column 'worker'; the columns are: task, who"),
        (ONE | {"label": []}, {}, "worker has 1, label has 0"),
        (ONE | {"task": [None]}, {}, "column 'task' is empty at index 0"),
        (ONE | {"label": [["a"]]}, {}, "column 'label' must hold single values"),
        (ONE | {"confidence": ["high"]}, {}, "column 'confidence' holds 'high'"),
        (ONE, {"scale": (0, 1)}, "column 'confidence' holds 3, outside the scale"),
        (ONE, {"scale": (5, 1)}, "scale must be"),
        (ONE, {"choices": ["b", "c"]}, "'label' holds 'a', which is not among the choices"),
        (ONE, {"choices": ["a"], "gold": {"t": "b"}}, "'gold' holds 'b'"),
        (ONE, {"gold": {"t": 1}}, "mix types"),
        (ONE, {"gold": ["a"]}, "gold must map each task to its label"),
        (ONE | {"task": [1]}, {"gold": {"1": "a"}}, "give the id 1 different types"),
        (ONE | {"prediction": [70]}, {}, "column 'prediction' holds 70, outside the scale 0 to 1"),
        (ONE | {"task": "t"}, {}, "column 'task' must be one flat sequence"),
        ([("t", "w", "a")], {}, "expected a dict of columns or a data frame, not list"),
        (ONE, {"gold": pd.Series(["a", "b"], ["t", "t"])}, "gives task 't' both 'a' and 'b'"),
        (
            TWO | {"worker": [1, 2]},
            {"pretests": {"worker": ["1"], "auroc2": [1]}},
            "different types",
        ),
        (ONE, {"level": 3}, "calibrated has no option 'level'"),
        (
            TWO,
            {"method": "dk_low", "curve": (2, -9)},
            "b must be from -2√a to -a, which is -2.82843 to -2, not -9",
        ),
        (TWO, {"method": "max_confidence", "top": 120}, "top 0 to 100, not 120"),
        (TWO, {"pretests": {"worker": ["w"], "auroc2": [55]}}, "column 'auroc2' holds 55"),
        (Crowd.read(ONE), {"gold": {"t": "a"}}, "pass gold, choices and scale to Crowd.read"),
        ({"task": [1], "worker": [1], "label": [1]}, {"method": "dk_low"}, "column 'confidence'"),
    ],
)
def test_bad_input_names_the_column_and_the_value(answers, options, message):
    with pytest.raises(ValueError, match=message):
        aggregate(answers, **options)


def test_the_libraries_load_nothing_heavy():
    code = "import sys, aggregation, metacog; print({'django', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@every_method
@pytest.mark.filterwarnings("error")
def test_a_part_of_a_crowd_is_labelled_as_if_read_alone(method):
    rows = [(t, w, "ab"[(t + w) % 3 == 0], 1 + w) for t in range(4) for w in range(4)]
    whole = Crowd.read(columns(*rows), gold={0: "a", 1: "b"})
    part = whole.only((whole.task > 0) & (whole.worker > 0))
    alone = Crowd.read(columns(*(row for row in rows if all(row[:2]))), gold={1: "b"})
    for run in (aggregate, held_out):
        found, expected = run(part, method), run(alone, method)
        assert found.task_columns() == expected.task_columns()
        assert found.worker_columns() == expected.worker_columns()


def test_every_function_takes_a_table_as_it_takes_a_crowd():
    rows = [
        (t, w, "ab"[(t + (t * w % 5 == 1)) % 2], 1 + t * w % 4) for t in range(12) for w in range(6)
    ]
    table, gold = columns(*rows), {task: "ab"[task % 2] for task in range(12)}
    crowd, fit = Crowd.read(table, gold=gold), aggregate(table).fit
    for run in (
        lambda *given, **gold: held_out(*given, "one_coin", **gold).task_columns(),
        partial(run_experiment, samples=2),
        success_by_difficulty,
        partial(planner.plan, study=planner.Study(screenings=("none",)), sizes=[1]),
    ):
        assert run(table, gold=gold) == run(crowd)
    assert fit.weights(table).tolist() == fit.weights(crowd).tolist()
    with pytest.raises(ValueError, match="worker has 6 values but median_times has 1"):
        suspects(table, [1])
