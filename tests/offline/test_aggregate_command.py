import csv
import io
import json
import subprocess
import sys

import pytest

import aggregation
from benchmarks.servers import environment
from tests.imports.files import SAME_ANSWERS, TURK, workbook

COMMAND = "aggregate"
CLEAN = (
    "task,worker,label,confidence\n001,a,yes,0.8\n001,b,no,0.5\n1,a,NA,1\n1,b,NA,0.6\n=2,a,no,0.7\n"
)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_it_prints_the_librarys_result(run):
    given = rows(CLEAN)
    result = aggregation.aggregate({name: [row[name] for row in given] for name in given[0]})
    printed = run(CLEAN).stdout
    assert printed.startswith("task,label,probability,answers,tied,p_NA,p_no,p_yes,needs_more\n")
    assert [(r["task"], r["label"], float(r["probability"])) for r in rows(printed)] == [
        (task, label, round(share, 6))
        for task, label, share in zip(
            ["001", "1", "'=2"], ["yes", "NA", "no"], result.probability, strict=True
        )
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ",").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Pilot, March\n\n"
        + CLEAN.replace("task,worker,label", "Task ID, Worker ID ,Answer")
        + ",,,\n",
        CLEAN.replace("0.8", "80%").replace("0.5", " .50"),
        CLEAN.replace("1,b,NA", " 1 ,b,na "),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(run, saved):
    assert run(saved).stdout == run(CLEAN).stdout != ""


def test_percentages_follow_the_stated_scale(run):
    answers = "task,worker,label,confidence\n1,a,x,100%\n1,b,y,50%"
    for top in ("1", "100"):
        result = run(answers, "--method", "confidence_weighted", "--scale", "0", top)
        assert rows(result.stdout)[0]["probability"] == "0.625"


def test_gold_is_kept_and_what_was_left_out_is_reported(run, tmp_path):
    answers = CLEAN + "1,a,no,1\n5,a,,\n"
    result = run(
        answers, "--output", "out.csv", "--workers", "w.csv", gold="task,label\n001,NO\n9,no"
    )
    first = rows((tmp_path / "out.csv").read_text())[0]
    assert (result.stdout, first["label"], first["probability"], first["needs_more"]) == (
        "",
        "no",
        "1.0",
        "false",
    )
    assert [row["worker"] for row in rows((tmp_path / "w.csv").read_text())] == ["a", "b"]
    for line in ("later one: 1.", "no label, left out: 1.", "no answer, left out: 1.", "alpha"):
        assert line in result.stderr


def test_choices_set_the_tie_and_pretests_break_it(run):
    tie = "task,worker,label\n1,a,x\n1,b,y"
    results = [
        run(tie),
        run(tie, "--choice", "Y", "--choice", "X"),
        run(tie, pretests="worker,accuracy\na,90%\nb,0.5"),
    ]
    assert [(r["label"], r["tied"]) for result in results for r in rows(result.stdout)] == [
        ("y", "true"),
        ("X", "true"),
        ("x", "false"),
    ]


def test_compare_scores_each_method(run):
    found = rows(run(CLEAN, "--compare", gold="task,gold\n1,NA\n=2,yes").stdout)
    assert [list(row.values())[:4] for row in found[:2]] == [
        [name, "1", "2", "0.5"] for name in ("calibrated", "majority")
    ]


def test_a_terminal_shows_progress_beside_the_result(run, monkeypatch):
    steps, gold = ["Reading answers.csv", "Comparing the methods"], "task,gold\n1,NA\n"
    plain = run(CLEAN, "--compare", gold=gold)
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    shown = run(CLEAN, "--compare", gold=gold)
    assert [(step in shown.stderr, step in plain.stderr) for step in steps] == [(True, False)] * 2
    assert shown.stdout == plain.stdout


def test_a_field_that_first_appears_in_a_later_batch_is_empty_before(run):
    given = [{"task": n // 2, "worker": n % 2, "label": "ab"[n % 2]} for n in range(3000)]
    given[-2]["confidence"] = 5
    lines = "\n".join(map(json.dumps, given))
    found = rows(run(lines, "--method", "confidence_weighted").stdout)
    assert [row["probability"] for row in found] == ["0.5"] * 1499 + ["0.625"]
    assert "Row 2999, column “confidence”" in run(lines, "--scale", "1", "4").stderr


@pytest.mark.parametrize(
    ("answers", "options", "others", "message"),
    [
        (
            "task,label\n1,x",
            [],
            {},
            "answers.csv: The file needs a column “worker”. Its columns are: task, label.",
        ),
        (CLEAN + "3,a,no,high", [], {}, "Row 7, column “confidence”: “high” is not a number"),
        (CLEAN + "3,,no,1", [], {}, "Row 7 has a label but no worker."),
        (CLEAN + "1.47872E+18,a,no,1", [], {}, "Row 7, column “task”: a spreadsheet has rounded"),
        ("task,worker,label\n", [], {}, "holds no answers"),
        (
            CLEAN,
            ["--scale", "1", "5"],
            {},
            "Row 2, column “confidence”: 0.8 is outside the scale 1 to 5",
        ),
        (CLEAN, ["--method", "best"], {}, "method must be one of calibrated"),
        (CLEAN, ["--choice", "yes", "--choice", "no"], {}, "Row 4, column “label”: “NA” is not"),
        (CLEAN, ["--compare"], {}, "--compare needs --gold."),
        (CLEAN, ["--gold", "absent.csv"], {}, "absent.csv: No such file"),
        (CLEAN, ["--output", "answers.csv"], {}, "would be overwritten"),
        (
            CLEAN,
            [],
            {"gold": "task,label\n1,no\n1,yes"},
            "gold.csv: Row 3: task “1” has the gold “no” already.",
        ),
        (CLEAN, [], {"gold": "task,label\n7,no"}, "None of its tasks is in answers.csv"),
        (CLEAN, [], {"gold": "task,label\n1,0\n001,1"}, "No answer says 0 or 1."),
    ],
)
def test_bad_input_gets_the_file_the_row_and_the_cause(run, answers, options, others, message):
    result = run(answers, *options, **others)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_it_starts_no_server_and_makes_no_data_folder(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    command = [sys.executable, "-X", "importtime", "-m", "metacrowd", "aggregate", "a.csv"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment(tmp_path / "home"), capture_output=True, text=True
    )
    assert (len(rows(done.stdout)), (tmp_path / "home").exists()) == (3, False)
    assert not any(name in done.stderr for name in ("celery", "granian", "rest_framework"))


@pytest.mark.parametrize("tool", SAME_ANSWERS)
def test_other_tools_exports_are_read(run, tool):
    found = rows(run(SAME_ANSWERS[tool], "--method", "majority").stdout)
    assert [(r["task"], r["label"].lower(), r["answers"]) for r in found] == [
        ("H1", "yes", "2"),
        ("H2", "no", "1"),
    ]


def test_of_several_questions_one_must_be_named(run):
    two = TURK.replace("{}", "fine")
    assert "Choose one: “Answer.mood” or “Answer.comment”" in run(two).stderr
    assert {r["label"] for r in rows(run(two, "--column", "label=Answer.comment").stdout)} == {
        "fine"
    }
    assert "ROLE=NAME" in run(two, "--column", "Answer.mood").stderr


def test_workbooks_and_json_go_in_and_out(run, tmp_path):
    data = workbook([["notes"]], [line.split(",") for line in CLEAN.splitlines()])
    assert (
        run(data, "--sheet", "Sheet2").stdout
        == run(json.dumps(rows(CLEAN))).stdout
        == run(CLEAN).stdout
    )
    run(CLEAN, "--output", "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["task"] for line in lines] == ["001", "1", "=2"]


def test_a_column_gives_tasks_their_own_choices_in_any_case_or_spacing(run):
    quiz = "task,worker,label,choices\n1,a,rome,Rome | Oslo\n1,b,rome,\n2,a,4,3|4|5\n"
    assert run(quiz, "--method", "majority").stdout.splitlines() == [
        "task,label,probability,answers,tied,p_#1,p_#2,p_#3,needs_more",
        "1,rome,1.0,2,false,1.0,0.0,0.0,true",
        "2,4,1.0,1,false,0.0,1.0,0.0,true",
    ]
