"""Runs, scores and dashboards of tasks that have their own choices, or topics."""

import pytest

from metacrowd.pretests.scores import score_workers
from metacrowd.projects.importing import add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.new_tasks import NewTask
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.deciding import decide
from metacrowd.results.runs import latest_fit
from tests import factories as make
from tests.results.scenes import call, labels, reproduce

pytestmark = pytest.mark.django_db


def question(n, size=4, gold=False):
    choices = [f"{n}{letter}" for letter in "abcdefg"[:size]]
    return NewTask("", str(n), [str(n)], right(n) * gold, choices=choices, topic=f"kind {n % 2}")


def right(post):
    return f"{post}{'abc'[int(post) % 3]}"


def quiz(tasks, **settings):
    add_tasks(project := make.draft(**settings), tasks)
    return set_status(project, "open")


def test_quick_and_full_runs_give_real_labels_which_can_be_made_again():
    project = quiz([question(n, 3 + n % 2) for n in range(12)], answers_per_task=2)
    workers = [make.Worker(project) for _ in range(2)]
    for worker in workers:
        worker.answer_all(right)
    aggregate_project(project.pk)
    assert sorted(latest_fit(project)[1].layout.topics) == ["kind 0", "kind 1"]
    add_tasks(project, [question(12, size=7), NewTask("", "13", ["13"])])
    for worker in workers:
        worker.answer_all({"12": "12g", "13": "no"}.get)
    decide(project.pk)
    project.tasks.update(topic="changed since")

    found = labels(project)
    truth = {str(n): right(n) for n in range(12)} | {"12": "12g", "13": "no"}
    assert {task: row["label"] for task, row in found.items()} == truth
    runs = {row["run"] for row in found.values()}
    assert len(runs) == 2
    for run in runs:
        result = reproduce(project, run)
        for task, probability in zip(result.tasks, result.probability, strict=True):
            assert found[task]["probability"] == pytest.approx(probability, abs=1e-9)
            assert {vote["label"] for vote in found[task]["methods"].values()} == {truth[task]}
    [case] = call(project, "review/?task=12")["results"]
    assert (case["choices"][-1], sum(one["weight"] for one in case["given"])) == (
        "12g",
        pytest.approx(1),
    )
    page = make.pages(project.owner).get(f"/projects/{project.pk}/review/?task=12").text
    assert ('value="12g" data-key="7 enter"' in page, 'value="yes"' in page) == (True, False)


def test_quality_counts_by_place_and_a_guess_is_worth_one_of_the_tasks_choices():
    project = quiz([question(n, gold=n < 12) for n in range(30)], answers_per_task=2)
    workers = [make.Worker(project) for _ in range(2)]
    for worker in workers:
        worker.answer_all(right, lambda post: 1)
    aggregate_project(project.pk)
    score_workers(project.pk)
    quality = call(project, "quality/")
    assert quality["distribution"] == {f"A task's own choice {n}": 10 for n in (1, 2, 3)}
    assert (quality["accuracy"]["right"], quality["accuracy"]["tasks"]) == (12, 12)
    owner = make.api(project.owner)
    for rows in (call(project, "workers/"), owner.get("/api/v1/workers/").json()):
        assert [row["overconfidence"] for row in rows["results"]] == [pytest.approx(-0.75)] * 2
    [standing] = owner.get(f"/api/v1/workers/{workers[0].user.pk}/").json()["projects"]
    assert standing["measures"]["d_prime"]["reason"] == "it needs exactly two choices"


def test_the_performance_test_cannot_be_passed_with_one_key():
    gold = [question(n, gold=True) for n in sorted(range(18), key=lambda n: n % 3)]
    project = quiz([*gold, question(18)], screening="performance", test_length=6)
    test = project.tasks.filter(in_test=True).values_list("gold", flat=True)
    assert (sorted(label[-1] for label in test), project.one_key_score) == ([*"aabbcc"], 1 / 3)
    project.refresh_from_db()
    assert (project.chance, project.accuracy_needed) == (0.25, 0.5)
