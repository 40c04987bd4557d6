"""Everything downstream of answers that came from a file."""

import pytest

from metacrowd.accounts.models import User
from metacrowd.pretests.scores import score_workers
from metacrowd.projects.lifecycle import set_status
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.deciding import decide
from tests import factories as make
from tests.imports.conftest import own_files  # noqa: F401
from tests.imports.files import delimited, send
from tests.results.scenes import call, counts, labels, run_inputs

pytestmark = pytest.mark.django_db


def imported(rated=lambda task, worker: False, gold=12, **settings):
    """Three workers answer t0 to t19, and the first is always wrong. One answers t20 and t21."""
    rows = [
        [name, name, f"w{w}", (make.truth if w else make.lie)(name), "4" * rated(n, w), truth]
        for n in range(22)
        for name, truth in [(f"t{n}", make.truth(f"t{n}") * (n < gold))]
        for w in (range(3) if n < 20 else [1])
    ]
    header = ["task", "text", "worker", "label", "confidence", "gold"]
    send(project := make.draft(**settings), delimited([header, *rows]))
    aggregate_project(project.pk)
    score_workers(project.pk)
    return project


@pytest.mark.parametrize("rated", [lambda task, worker: False, lambda task, worker: task % 2])
def test_a_draft_has_labels_scores_and_every_dashboard(rated):
    project = imported(rated)
    found = labels(project)
    assert {task: row["label"] for task, row in found.items()} == {
        f"t{n}": make.truth(f"t{n}") for n in range(22)
    }
    owner, first = make.pages(project.owner), User.objects.get(name="w0")
    for rows in (call(project, "workers/"), owner.get("/api/v1/workers/").json()):
        assert sorted(
            (w["name"], w["gold_answers"], w["accuracy"], w["measures"]["overconfidence"]["trials"])
            for w in rows["results"]
        ) == [(f"w{n}", 12, bool(n), 6 * rated(1, n)) for n in range(3)]
    progress = call(project, "progress/")
    wanted = {"answers_imported": 62, "tasks_done": 20, "workers_active": 0, "workers_needed": 0}
    assert {name: progress[name] for name in wanted} == wanted
    tabs = ["", "results/", "labels/", "review/", "workers/", "filters/", "sample/"]
    paths = [f"/projects/{project.pk}/{tab}" for tab in tabs]
    for path in [*paths, "/", "/workers/", f"/workers/{first.pk}/", f"/api/v1/workers/{first.pk}/"]:
        page = owner.get(path)
        assert page.status_code == 200, path
        assert not [
            s
            for s in (">None<", "nan%", ">Admit<", ">Pause<", ">Pause e", ">Block<")
            if s in page.text
        ]


def test_a_method_that_needs_confidence_says_that_it_is_the_majority():
    project = imported(method="dk_high")
    rows = labels(project).values()
    assert {row["methods"]["dk_high"]["label"] for row in rows} == {"yes", "no"}
    for row in rows:
        assert row["methods"]["dk_high"] == pytest.approx(row["methods"]["majority"])
    page = make.pages(project.owner).get(f"/projects/{project.pk}/results/").text
    assert "needs one, so these labels are only the majority vote" in page
    quality = call(project, "quality/")
    assert quality["unrated"] == quality["answers"] == 62


@pytest.mark.parametrize("budget", [None, 30])
def test_real_workers_top_up_only_the_tasks_that_need_more(budget):
    project = set_status(imported(gold=0, budget_answers=budget), "open")
    assert project.is_stale()  # so that a run shares out the budget
    aggregate_project(project.pk)
    seen = []
    for _ in range(3):
        seen.append(sorted(make.Worker(project).answer_all()[0]))
        decide(project.pk)
    assert seen == [["t20", "t21"], ["t20", "t21"], []]
    assert set(counts(project).values()) == {3}
    assert labels(project)["t20"]["answers"] == 3


def test_hidden_gold_is_judged_on_all_its_imported_answers():
    project = set_status(imported(answers_per_task=2, gold_rate=0.1), "open")
    aggregate_project(project.pk)
    assert (project.probe_count, labels(project)["t0"]["answers"]) == (12, 3)


def test_a_study_is_not_done_by_imported_answers():
    project = set_status(imported(gold=0, study=True, max_workers=1), "open")
    assert call(project, "progress/")["tasks_done"] == 0
    make.Worker(project).answer_all()
    assert call(project, "progress/")["tasks_done"] == 22


def test_a_run_tells_namesakes_apart():
    project = set_status(imported(gold=0), "open")
    make.Worker(project, make.add_user("w1", "worker")).answer_all()
    aggregate_project(project.pk)
    answers = run_inputs(project, labels(project)["t20"]["run"])["answers"]
    assert sorted(set(answers["worker"])) == ["w0", "w1", "w1 (imported)", "w2"]


def test_a_run_passes_over_an_import_under_way():
    project = imported(gold=0)
    project.labels.all().delete()
    project.hidden_from = project.tasks.order_by("pk")[5].pk
    project.save()
    aggregate_project(project.pk)
    assert project.labels.count() == 5
