import csv
import io
import re
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from metacrowd.accounts.models import User
from metacrowd.cli import app
from metacrowd.dashboards import pacing
from metacrowd.pretests.memory import take_test
from metacrowd.projects.models import Project
from metacrowd.results import exports
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.labels import COLUMNS
from metacrowd.results.models import Check, Review
from metacrowd.tables.formulas import unguard
from metacrowd.tables.writing import FORMATS
from tests import factories as make
from tests.results.scenes import call, noisy, run_out
from tests.tables.written import records

pytestmark = pytest.mark.django_db


def get(project, path):
    return make.api(project.owner).get(f"/api/v1/projects/{project.pk}/{path}")


def table(project, path):
    return records(get(project, path).getvalue(), re.search(r"\.(\w+)", path)[1])


def change(project, **fields):
    Project.objects.filter(pk=project.pk).update(**fields)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(exports, "PAGE", 7)


def test_the_files_say_what_the_api_says():
    make.project(tasks=3)
    project = make.project(tasks=60, gold=4, choices=["yes", "no", 'é"\\'])
    workers = run_out(project, [noisy(0.7, 1), noisy(0.7, 2), lambda post: 'é"\\'])
    project.admissions.filter(worker=workers[0].user).update(set_aside=True)
    tasks = {task.name: task for task in project.tasks}
    for name, verdict in (("t1", "corrected"), ("t2", "gold")):
        own = {"verdict": verdict, "label": "no", "by": project.owner}
        Review.objects.create(task=tasks[name], project=project, **own)
    Check.objects.create(task=tasks["t3"], project=project, pool=60, label="yes")
    project.labels.filter(task=tasks["t4"]).update(votes={"majority": ["no", 0.5, True]})
    expected = [
        {name: row[name] for name in COLUMNS}
        | {name: row["methods"].get(name, {}).get("label") for name in project.methods}
        | {"text": row["task"]}
        for row in call(project, "labels/")["results"]
    ]
    assert len(expected) == 64
    assert table(project, "labels.jsonl") == expected
    answers = table(project, "answers.jsonl?set_aside=include")
    ids = dict(project.admissions.values_list("worker__name", "worker"))
    assert call(project, "answers/")["results"] == [
        row | {"worker_id": ids[row["worker"]], "answered_at": row["answered_at"][:-6] + "Z"}
        for row in answers
    ]
    assert len(answers) == 192
    assert {row["worker"] for row in answers if not row["counted"]} == {workers[0].user.name}
    assert table(project, "answers.jsonl") == [row for row in answers if row["counted"]]
    page = make.pages(project.owner).get(f"/projects/{project.pk}/downloads/").text
    assert "answers.csv?set_aside=include" in page


def test_the_aggregate_command_counts_no_answer_that_was_set_aside(tmp_path):
    project, file = make.project(tasks=1), tmp_path / "answers.csv"
    for label in (make.truth, make.lie, make.lie):
        (worker := make.Worker(project)).do(1, label)
        project.admissions.filter(worker=worker.user).update(set_aside=label is make.lie)
    for query in ("", "?set_aside=include"):
        lines = get(project, f"answers.csv{query}").getvalue().decode().splitlines()
        file.write_text("\n".join(line.rpartition(",")[0] for line in lines))  # less a column
        result = CliRunner().invoke(app, ["aggregate", str(file), "--method", "majority"])
        [row] = csv.DictReader(io.StringIO(result.stdout))
        assert (row["label"], row["answers"]) == ("yes", "1")


@pytest.mark.parametrize("format", FORMATS)
def test_labels_come_back_with_all_that_was_uploaded(format):
    project = make.draft(tasks=2)
    theirs = ["Label", "Label (yours)", "post3", "=source", "topic"]
    change(project, most_posts=2, most_choices=2, has_images=True, extra_columns=theirs)
    project.tasks.filter(name="t0").update(
        name="1478720431326732291",
        posts=["@a", 'b\n"😀"'],
        image="https://example.org/a.png",
        difficulty="hard",
        choices=["-x", "é"],
        extra=dict(zip(theirs, ["007", "b", "c", "=1+1", "e"], strict=True)),
    )
    project.tasks.filter(name="t1").update(name="001", posts=[], image="stored.webp")
    rows = table(project, f"labels.{format}")
    if format == "csv":
        rows = [{unguard(name): unguard(cell) for name, cell in row.items()} for row in rows]
    first = {"post1": "@a", "post2": 'b\n"😀"', "image": "https://example.org/a.png"}
    first |= {"difficulty": "hard", "choices": ["-x", "é"] if format == "jsonl" else '["-x","é"]'}
    first |= {"Label (yours 2)": "007", "Label (yours)": "b", "post3 (yours)": "c"}
    first |= {"=source": "=1+1", "topic (yours)": "e"}
    second = dict.fromkeys(first, None if format == "jsonl" else "")
    assert [row["task"] for row in rows] == ["1478720431326732291", "001"]
    start = len(COLUMNS) + len(project.methods)
    assert [list(row.items())[start:] for row in rows] == [[*first.items()], [*second.items()]]


def test_an_uploaded_image_has_the_name_that_it_came_with():
    project = make.draft(tasks=3)
    change(project, has_images=True, extra_columns=["file", "file (image)"])
    project.tasks.filter(name="t0").update(image="x.webp", extra={"file": "cat.png"})
    both = {"file": "notes.txt", "file (image)": "dog.png"}
    project.tasks.filter(name="t1").update(image="y.webp", extra=both)
    project.tasks.filter(name="t2").update(extra={"file": "notes.txt"})
    assert [row["image"] for row in table(project, "labels.csv")] == ["cat.png", "dog.png", ""]


def test_rows_of_an_import_under_way_are_left_out():
    project = make.project(tasks=4)
    make.Worker(project).answer_all()
    change(project, hidden_from=project.tasks.get(name="t2").pk)
    for name in ("labels", "answers"):
        assert sorted(row["task"] for row in table(project, f"{name}.csv")) == ["t0", "t1"]


def test_a_download_has_the_rows_that_were_there_when_it_began():
    project = make.project(tasks=2)
    make.Worker(project).do(1)
    begun = [get(project, f"{name}.csv") for name in ("labels", "answers")]
    make.Worker(project).answer_all()
    project.all_tasks.create(name="late", posts=["late"], position=0, wanted=0)
    assert [len(records(response.getvalue(), "csv")) for response in begun] == [2, 1]


def test_long_tasks_are_read_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(exports, "PAGE_CHARACTERS", 2100)
    project = make.draft(tasks=56)
    project.tasks.update(posts=["a" * 1000])
    assert [len(page[0]) for page in exports._task_pages(project, 10**9)] == [50, 2, 2, 2]


def test_answers_keep_their_time_and_topic_and_namesakes_stay_apart():
    worker = make.Worker(project := make.project(tasks=1))
    worker.do(1, confidence=4)
    project.answers.update(answered_at=datetime(2027, 1, 2, 3, 4, 5, 678999, UTC))
    change(project, has_topics=True)
    project.tasks.update(topic="news")
    name, whole = worker.user.name, datetime(2027, 1, 2, 23, 0, 0, tzinfo=UTC)
    for imported in (name, "other"):
        user = User.objects.create(name=imported, role="worker", imported=True)
        project.admissions.create(worker=user, state="imported", seen_at=whole)
        project.answers.create(task=project.tasks.get(), worker=user, label="no", answered_at=whole)
    assert get(project, "answers.csv").getvalue().decode("utf-8-sig").splitlines() == [
        "task,worker,label,confidence,prediction,ms,test,counted,simulated,answered_at,topic",
        f"t0,{name},yes,4,,900,false,true,false,2027-01-02T03:04:05.678+00:00,news",
        f"t0,{name} (imported),no,,,,false,true,false,2027-01-02T23:00:00.000+00:00,news",
        "t0,other,no,,,,false,true,false,2027-01-02T23:00:00.000+00:00,news",
    ]


@pytest.fixture
def tested():
    """One worker has done both tests, one is in the memory test, and one works for another."""
    project = make.project(tasks=2, gold=10, screening="both", test_length=10)
    done, begun, other = make.Worker(project), make.Worker(project), make.Worker(make.project())
    for worker in (done, other):
        take_test(worker.user)
        size = worker.user.memory_tests.get().words.count()
        make.remember(worker.user, [0, 0, 5, 0, size - 15], [7, 0, 3, 0, 0])
    take_test(begun.user, studied=10**6)
    done.do(2, make.lie, 1)
    done.do(8, make.truth, 4)
    done.guess("test", 9)
    assert done.do(1)[0].startswith("t")
    return done


def test_trials_are_the_finished_tests_of_the_projects_own_workers(tested):
    words = tested.user.memory_tests.get().words.order_by("pk")
    answers = tested.project.answers.order_by("pk")[:10]
    said = {True: "old", False: "new"}
    memory = [(w.word, said[w.said_old], said[w.old], w.confidence, w.ms, None) for w in words]
    performance = [(a.task.name, a.label, a.task.gold, a.confidence, 900, 0.9) for a in answers]
    expected = [
        {"worker": tested.user.name, "test": test, "trial": n, "task": task, "label": label}
        | {"truth": truth, "correct": label == truth, "confidence": confidence, "ms": ms}
        | {"guess": guess, "flag": None, "simulated": False}
        for test, trials in (("memory", memory), ("performance", performance))
        for n, (task, label, truth, confidence, ms, guess) in enumerate(trials, 1)
    ]
    assert table(tested.project, "trials.jsonl") == expected
    assert table(tested.project, "trials.jsonl?test=performance") == expected[-10:]
    tested.user.memory_tests.update(current=False)
    assert table(tested.project, "trials.jsonl?test=memory") == []
    assert get(tested.project, "trials.csv?test=other").json()["errors"][0]["field"] == "test"


def test_the_score_command_gives_the_sites_own_scores_from_the_trials(tested, tmp_path):
    (file := tmp_path / "trials.csv").write_bytes(get(tested.project, "trials.csv").getvalue())
    result = CliRunner().invoke(app, ["score", str(file), "--by", "test"])
    memory, performance = csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff")))
    test = tested.user.memory_tests.get()
    found = [float(memory[name]) for name in ("accuracy", "auroc2")]
    assert found == pytest.approx([test.accuracy, test.auroc2], abs=1e-6)
    found = [float(performance[name]) for name in ("accuracy", "auroc2", "self_assessment")]
    assert found == pytest.approx([0.8, 1, 0.1])


def test_a_skip_is_a_wrong_trial_as_it_is_for_admission(tmp_path):
    worker = make.Worker(make.project(gold=10, screening="performance", test_length=10))
    worker.do(3)
    worker.send({"lease": worker.take()[0]["lease"], "skip": True})
    worker.do(6)
    rows = table(worker.project, "trials.jsonl")
    given = [(row["label"] is None, row["correct"], row["flag"]) for row in rows]
    assert given == [
        *[(False, True, None)] * 3,
        (True, False, "skipped"),
        *[(False, True, None)] * 6,
    ]
    (file := tmp_path / "trials.csv").write_bytes(get(worker.project, "trials.csv").getvalue())
    result = CliRunner().invoke(app, ["score", str(file)])
    [found] = csv.DictReader(io.StringIO(result.stdout))
    assert float(found["accuracy"]) == worker.admission.test_accuracy == 0.9
    assert "Skipped trials, counted as wrong: 1" in result.stderr


@pytest.mark.parametrize("format", FORMATS)
def test_workers_come_in_the_order_asked_for(format):
    project = make.project(tasks=3)
    workers = [make.Worker(project) for _ in range(3)]
    for worker, count in zip(workers, (1, 3, 2), strict=True):
        worker.do(count)
    rows = table(project, f"workers.{format}?sort=-answers")
    assert [(row["name"], int(row["answers"])) for row in rows] == [
        (workers[place].user.name, count) for place, count in ((1, 3), (2, 2), (0, 1))
    ]


def test_every_link_of_the_page_gives_a_named_file(tested):
    aggregate_project(tested.project.pk)
    client = make.pages(tested.project.owner)
    page = client.get(f"/projects/{tested.project.pk}/downloads/").text
    found = [client.get(link) for link in re.findall(r'href="(/api/v1/projects/[^"]+)"', page)]
    assert [(r["Content-Disposition"], r["Content-Type"].partition(";")[0]) for r in found] == [
        (f'attachment; filename="test-{name}.{format}"', FORMATS[format].media_type)
        for name in ("labels", "answers", "workers", "memory-trials", "performance-trials")
        for format in FORMATS
    ]


@pytest.mark.parametrize("name", ["labels", "answers", "workers", "trials"])
def test_an_empty_project_gives_only_a_header(name):
    project = make.draft()
    assert [table(project, f"{name}.{format}") for format in FORMATS] == [[], [], []]
    assert b"," in get(project, f"{name}.csv").getvalue()


def test_a_third_download_is_refused_while_two_are_being_sent(monkeypatch):
    monkeypatch.setattr(pacing, "WAIT_SECONDS", 0)
    project = make.draft(tasks=1)
    slow = [iter(get(project, "labels.csv")) for _ in range(2)]
    for sending in slow:
        next(sending)
    refused = get(project, "answers.csv")
    assert (refused.status_code, refused["Retry-After"]) == (429, "10")
    assert refused.json()["detail"].startswith("The server sends 2 downloads at a time")
    assert all(b"t0" in b"".join(sending) for sending in slow)
    assert table(project, "answers.csv") == []
