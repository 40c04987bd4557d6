import csv
import io
import random
import sys

import pytest

import aggregation
from metacrowd.imports.reading import read_tasks
from metacrowd.projects.editing import change_project
from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.models import Method
from metacrowd.recruitment.admission import decide_by_hand
from metacrowd.recruitment.models import State
from metacrowd.results import aggregating, writing
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.models import Latest
from tests import factories as make
from tests.factories import Worker, answer

pytestmark = pytest.mark.django_db


def get(project, path):
    return make.api(project.owner).get(
        f"/api/v1/projects/{project.pk}/{path}", HTTP_ACCEPT="text/csv"
    )


@pytest.mark.parametrize("method", [name for name in Method.values if "popular" not in name])
def test_the_servers_labels_equal_the_librarys(method, monkeypatch):
    monkeypatch.setattr(writing, "BATCH", 7)
    project, rng = (
        make.project(tasks=25, gold=5, answers_per_task=4, method=method),
        random.Random(1),
    )
    for _ in range(4):
        Worker(project).answer_all(lambda _: rng.choice(["yes", "no"]), lambda _: rng.randint(1, 5))
        aggregate_project(project.pk)
    answers = get(project, "answers/").json()["results"]
    result = aggregation.aggregate(
        {name: [row[name] for row in answers] for name in answers[0]},
        method,
        gold={f"g{n}": make.truth(f"g{n}") for n in range(5)},
        choices=["yes", "no"],
    )
    rows = zip(result.tasks, result.labels, result.probability, result.tied, strict=True)
    served = get(project, "labels/").json()["results"]
    assert {r["task"]: (r["label"], r["probability"], r["tied"], r["answers"]) for r in served} == {
        task: (label, pytest.approx(share), tied, 4) for task, label, share, tied in rows
    }


def test_labels_are_stale_from_an_answer_or_revision_until_the_job_has_run():
    worker = Worker(make.project())
    project, [task] = worker.project, worker.take()
    assert get(project, "labels/").json() == {"results": [], "next": None, "stale": False}
    for revision, label in enumerate(["yes", "no"]):
        worker.send(answer(task, label, revision=revision))
        assert get(project, "labels/").json()["stale"] is True
        aggregate_project(project.pk)
        reply = get(project, "labels/").json()
        assert (reply["stale"], [row["label"] for row in reply["results"]]) == (False, [label])


def during_the_run(monkeypatch, project, event):
    """Aggregate, with an event after the answers are read and before the labels are written."""
    fit = aggregating._fit

    def interrupted(*arguments):
        monkeypatch.setattr(aggregating, "_fit", fit)
        event()
        return fit(*arguments)

    monkeypatch.setattr(aggregating, "_fit", interrupted)
    aggregate_project(project.pk)


def test_a_slow_run_does_not_overwrite_the_labels_of_a_later_one(monkeypatch):
    project = make.project(tasks=1)
    Worker(project).answer_all()
    late = Worker(project)
    during_the_run(monkeypatch, project, lambda: (late.answer_all(), aggregate_project(project.pk)))
    assert (project.labels.get().answers, aggregating.stale_projects()) == (2, [])


def test_a_job_waits_for_a_run_under_way_but_not_for_ever(monkeypatch, later):
    project = make.project(tasks=1)
    Worker(project).answer_all()
    with pytest.raises(SystemExit):
        during_the_run(monkeypatch, project, sys.exit)
    aggregating.aggregate_when_due(project.pk)
    assert not project.labels.exists()
    later(seconds=11)
    aggregating.aggregate_when_due(project.pk)
    assert project.labels.exists()


def test_a_run_that_fails_does_not_hold_up_its_retry(monkeypatch):
    project = make.project(tasks=1)
    Worker(project).answer_all()
    with pytest.raises(ZeroDivisionError):
        during_the_run(monkeypatch, project, lambda: 1 / 0)
    aggregating.aggregate_when_due(project.pk)
    assert project.labels.exists()


def test_the_memory_test_decides_whose_confidence_counts_for_more():
    project = make.project(tasks=2, screening="metacognition", min_auroc2=0)
    for label, wrong in (("yes", [50, 0, 0, 0, 0]), ("no", [0, 0, 0, 0, 50])):
        worker = Worker(project)
        make.remember(worker.user, [0, 0, 0, 0, 150], wrong)
        worker.answer_all(lambda _, x=label: x, lambda post: 5 if post == "t0" else 1)
    aggregate_project(project.pk)
    assert [row["label"] for row in get(project, "labels/").json()["results"]] == ["yes", "no"]


def test_an_answer_that_lands_during_a_run_is_not_lost(monkeypatch):
    project = make.project(tasks=1)
    Worker(project).answer_all()
    during_the_run(monkeypatch, project, Worker(project).answer_all)
    assert aggregating.stale_projects() == [project.pk]
    aggregate_project(project.pk)
    assert (project.labels.get().answers, aggregating.stale_projects()) == (2, [])


def test_the_method_can_be_switched_or_asked_for_with_no_new_run():
    project = make.project(tasks=1, method="majority")
    for label, confidence in (("yes", 1), ("yes", 1), ("no", 5)):
        Worker(project).answer_all(lambda _, x=label: x, lambda _, c=confidence: c)
    aggregate_project(project.pk)
    labels = [
        get(project, f"labels/{q}").json()["results"][0]["label"]
        for q in ("", "?method=confidence_weighted")
    ]
    change_project(project, method="confidence_weighted")
    assert [*labels, get(project, "labels/").json()["results"][0]["label"]] == ["yes", "no", "no"]


def test_paging_gives_every_row_once_and_refuses_unlisted_filters():
    project = make.project(tasks=7)
    Worker(project).answer_all()
    client, address, pages = (
        make.api(project.owner),
        f"/api/v1/projects/{project.pk}/answers/?limit=3",
        [],
    )
    while address:
        reply = client.get(address).json()
        pages.append([row["task"] for row in reply["results"]])
        address = reply["next"]
    assert ([len(page) for page in pages], len({t for page in pages for t in page})) == (
        [3, 3, 1],
        7,
    )
    assert (
        get(project, "answers/?ordering=worker__password").json()["errors"][0]["field"]
        == "ordering"
    )


def test_a_download_keeps_text_as_text_and_can_be_uploaded_again():
    project = make.draft(name='"Naughty"\r\nname سلام', choices=["=yes", "-1"], method="majority")
    tasks = [
        NewTask("", "001", ['@you, "hi"\nسلام 🙃', "'=1+1"], "-1"),
        NewTask("", "=A1", ["+plus"]),
    ]
    add_tasks(project, tasks)
    project = set_status(project, "open")
    worker = Worker(project)
    for task in worker.take(2):
        worker.send(answer(task, "=yes"))
    add_tasks(project, [unanswered := NewTask("", "1", ["new"])])
    aggregate_project(project.pk)
    response = get(project, "labels.csv")
    data = b"".join(response.streaming_content)
    assert response["Content-Disposition"].startswith("attachment; filename*=utf-8''naughty-name-")
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    methods = [name for name in Method.values if name != "surprisingly_popular"]
    first = ["task", "label", "probability", "answers", "tied", "gold", "review", "stopped"]
    assert header == [*first, *methods, "post1", "post2"]
    votes, text = ["'=yes"] * 11, ['\'@you, "hi"\nسلام 🙃', "''=1+1"]
    assert rows == [
        ["001", "-1", "1.0", "1", "false", "-1", "", "", *votes, *text],
        ["'=A1", "'=yes", "1.0", "1", "false", "", "", "", *votes, "'+plus", ""],
        ["1", "", "", "0", "false", "", "", "", *[""] * 11, "new", ""],
    ]
    again = [(t.name, [post for post in t.posts if post], t.gold) for t in read_tasks(data)]
    assert again == [(t.name, t.posts, t.gold) for t in [*tasks, unanswered]]


def test_the_answers_download_has_confidence_and_time():
    worker = Worker(make.project(tasks=1))
    worker.answer_all(confidence=lambda _: 4)
    text = b"".join(get(worker.project, "answers.csv").streaming_content).decode("utf-8-sig")
    header, row = text.splitlines()
    assert header == "task,worker,label,confidence,prediction,ms,test,counted,simulated,answered_at"
    assert row.startswith(f"t0,{worker.user.name},yes,4,,900,false,true,false,")
    assert row.endswith("+00:00")


def test_a_run_with_no_answer_that_counts_leaves_no_label_and_nothing_stale():
    project = make.project(tasks=2)
    aggregate_project(project.pk)
    (worker := Worker(project)).answer_all()
    aggregate_project(project.pk)
    assert project.labels.count() == 2
    decide_by_hand(worker.admission, State.BLOCKED, project.owner)
    aggregate_project(project.pk)
    assert (project.labels.count(), aggregating.stale_projects()) == (0, [])
    assert Latest.objects.get().summary["methods"] == {}
