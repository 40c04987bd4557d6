import csv

import numpy as np
import pytest

from aggregation.planner import plan, rehearsal
from metacrowd.accounts.tokens import make_token
from metacrowd.jobs.registry import HANDLERS
from metacrowd.offline.crowds import Source, read_crowd
from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.studies import running
from metacrowd.studies.models import Analysis
from tests import factories as make
from tests.dashboards.scenes import BLIND, INSIGHTFUL, get, run_jobs, volunteer

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr("aggregation.planner.planning.MOST_RUNS", 1)
    monkeypatch.setattr(rehearsal, "MOST_FOR_CALIBRATED", 3)


def pilot(owner=None, **settings):
    """Six workers answer 20 gold tasks. They all miss two, and each misses a few more, unsurely."""
    project, rng = (
        make.project(0, 20, owner=owner, study=True, **settings),
        np.random.default_rng(0),
    )
    for _ in range(6):
        own = {f"g{n}" for n in rng.choice(20, 4)}
        missed = own | {"g18", "g19"}
        make.Worker(project).answer_all(
            lambda p, missed=missed: (make.lie if p in missed else make.truth)(p),
            lambda p, own=own: 1 if p in own else 4,
        )
    return project


def post(project, path, body=None):
    return make.api(project.owner).post(f"/api/v1/projects/{project.pk}/{path}", body or {})


def finished(project, kind, body=None):
    started = post(project, f"{kind}s/", body)
    assert (started.status_code, started.json()["state"]) == (202, "running"), started.content
    assert list(HANDLERS[kind].overdue()) == [started.json()["id"]]
    HANDLERS[kind].run(started.json()["id"])
    return get(project, f"{kind}s/{started.json()['id']}/")


def test_a_plan_from_a_pilot_is_applied_to_a_draft():
    tried = pilot()
    draft = make.draft(50, owner=tried.owner, screening="both", answers_per_task=None)
    plan = finished(draft, "plan", {"pilot": tried.pk, "wanted": 0.82, "pay_per_hour": 36})
    result = plan["result"]
    best = result["options"][result["cheapest"]]
    assert (result["pilot"]["tasks"], result["pilot"]["answers"]) == (20, 120)
    assert all(option["accuracy"] < 0.82 for option in result["options"][: result["cheapest"]])
    assert (best["screening"], best["accuracy"] >= 0.82) == ("none", True)
    assert best["cost"] == pytest.approx(50 * best["answers"] * 0.9 / 100)  # at the pilot's 900 ms

    applied = post(draft, f"plans/{plan['id']}/apply/").json()
    assert [applied[name] for name in ("screening", "method", "answers_per_task")] == [
        best[name] for name in ("screening", "method", "answers")
    ]
    assert set(draft.tasks.values_list("wanted", flat=True)) == {best["answers"]}
    place, tested = next(
        p for p in enumerate(result["options"]) if p[1]["screening"] == "performance"
    )
    applied = post(draft, f"plans/{plan['id']}/apply/", {"option": place}).json()
    assert (applied["screening"], applied["min_accuracy"]) == (
        "performance",
        tested["min_accuracy"],
    )
    assert "from 0 to" in post(draft, f"plans/{plan['id']}/apply/", {"option": -1}).text


def test_an_open_project_is_planned_within_its_screening_and_told_when_no_crowd_would_do():
    project = make.project()
    plan = finished(project, "plan", {"accuracy": 0.6, "shared": 0.4, "wanted": 0.9})
    assert {option["screening"] for option in plan["result"]["options"]} == {"none"}
    assert plan["result"]["cheapest"] is None
    assert "No option reaches" in post(project, f"plans/{plan['id']}/apply/").text
    page = make.pages(project.owner).get(f"/projects/{project.pk}/plan/").text
    assert "No crowd size is expected to reach 90%" in page


def test_a_pilot_that_screened_workers_is_judged_by_its_test_alone():
    tried = make.project(0, 16, screening="performance", test_length=8, answers_per_task=5)
    for wrong in (0, 1, 1, 6):
        volunteer(tried, wrong=wrong, guess=4).answer_all()
    result = finished(make.draft(owner=tried.owner), "plan", {"pilot": tried.pk})["result"]
    assert (result["pilot"]["tasks"], result["pilot"]["accuracy"]) == (8, 0.75)
    assert result["pilot"]["only_test"]


def test_only_ones_own_projects_can_be_the_pilot():
    draft, theirs = make.draft(), make.project()
    refused = post(draft, "plans/", {"pilot": theirs.pk}).json()
    assert refused["errors"] == [{"field": "pilot", "message": "You have no such project."}]
    own, client = make.project(owner=draft.owner), make.api(draft.owner)
    client.credentials(
        HTTP_AUTHORIZATION=f"Bearer {make_token(draft.owner, 't', project=draft.pk)[1]}"
    )
    assert client.post(f"/api/v1/projects/{draft.pk}/plans/", {"pilot": own.pk}).json() == refused
    assert not Analysis.objects.exists()


def test_bad_numbers_and_an_empty_pilot_are_refused_with_the_cause():
    draft = make.draft()
    assert "from 0.05 to 1" in post(draft, "plans/", {"wanted": 90}).text
    assert (
        "spread must be from 0 to" in post(draft, "plans/", {"accuracy": 0.99, "spread": 0.3}).text
    )
    failed = finished(draft, "plan", {"pilot": draft.pk})
    assert (failed["state"], failed["error"]) == (
        "failed",
        "No gold task of “Test” has answers yet.",
    )
    assert "no result" in post(draft, f"plans/{failed['id']}/apply/").text


def test_a_new_analysis_stops_the_last_and_only_the_latest_are_kept(monkeypatch):
    monkeypatch.setattr(running, "KEPT", 2)
    monkeypatch.setattr(running, "SECONDS_BETWEEN_REPORTS", -1)
    draft, steps = make.draft(), []
    _, second = (post(draft, "plans/").json()["id"] for _ in range(2))

    def work(analysis, progress):
        progress(0.25)
        steps.append(get(draft, f"plans/{second}/")["progress"])
        post(draft, "plans/")
        progress(0.5)
        steps.append("went on")

    running.run(work, second)
    assert steps == [0.25]
    assert [plan["state"] for plan in get(draft, "plans/")["results"]] == ["failed", "running"]


def test_the_experiment_uses_the_projects_own_test_and_shows_its_tables():
    project = pilot(screening="performance", test_length=8)
    project.tasks.update(difficulty="<b>easy")
    project.tasks.filter(name__in=["g18", "g19"]).update(difficulty="hard")
    result = finished(project, "experiment")["result"]
    tables, by_difficulty = result["filters"], result["by_difficulty"]
    assert (tables["test_tasks"], tables["scored_tasks"], tables["workers"]) == (8, 12, 6)
    assert tables["cells"][0]["outcomes"]["confidence_weighted"]["error"] >= 2 / 12
    assert by_difficulty["levels"] == ["<b>easy", "hard"]
    assert by_difficulty["success"]["confidence_weighted"] == [1, 0]
    page = make.pages(project.owner).get(f"/projects/{project.pk}/experiment/").text
    assert all(part in page for part in ("Error (table 3)", "(table 4)", "&lt;b&gt;easy"))
    path = f"/api/v1/projects/{project.pk}/experiments/{project.analyses.get().pk}/filters.csv"
    saved = make.api(project.owner).get(path).getvalue().decode("utf-8-sig")
    first = next(csv.DictReader(saved.splitlines()))
    assert float(first["error"]) == tables["cells"][0]["outcomes"][first["method"]]["error"]


def test_too_little_gold_for_the_filters_still_gives_success_by_difficulty():
    project = make.project(0, 4)
    make.Worker(project).answer_all()
    result = finished(project, "experiment")["result"]
    assert (result["filters"], result["by_difficulty"]["overall"]["majority"]) == (None, 1)
    page = make.pages(project.owner).get(f"/projects/{project.pk}/experiment/").text
    assert "This needs 10 or more gold tasks with answers, and there are 4." in page


def test_applying_keeps_a_stricter_bar_and_says_what_stands_in_the_way():
    limits = {"max_workers": 2, "budget_answers": 60, "min_accuracy": 0.75}
    draft, tried = make.draft(50, screening="performance", **limits), pilot()
    tried.members.add(draft.owner)
    plan = finished(draft, "plan", {"pilot": tried.pk, "pay_per_hour": 10**9, "tasks": 10**8})
    options = plan["result"]["options"]
    assert min(option["min_accuracy"] or 1 for option in options) == 0.75
    place = next(
        n for n, o in enumerate(options) if (o["screening"], o["answers"]) == ("performance", 3)
    )
    browser, base = make.pages(draft.owner), f"/projects/{draft.pk}/"
    assert "The best of each screening" in browser.get(f"{base}plan/").text
    page = browser.post(f"{base}plans/{plan['id']}/apply/", {"option": place}, follow=True).text
    said = "accuracy of", "3 workers, and the cap is 2", "150 answers", "needs at least"
    assert [part for part in said if part not in page] == []


def test_the_commands_make_of_a_projects_downloads_what_its_pages_do(tmp_path):
    project = make.draft(screening="both", test_length=8, answers_per_task=5)
    own = [NewTask("", f"g{n}", [f"g{n}"], f"a{n}", choices=[f"a{n}", f"b{n}"]) for n in range(20)]
    add_tasks(project, own)
    project = set_status(project, "open")
    for wrong, memory in [
        (0, INSIGHTFUL),
        (1, INSIGHTFUL),
        (2, INSIGHTFUL),
        (7, INSIGHTFUL),
        (0, BLIND),
    ]:
        worker = volunteer(project, memory)
        for _ in range(2):
            worker.answer_all(lambda p, wrong=wrong: "ab"[int(p[1:]) < wrong] + p[1:])
            worker.guess("test", 4)
    run_jobs(project)
    project.admissions.filter(test_right=8).update(set_aside=True)
    for name in ("answers", "labels", "workers"):
        query = "?set_aside=include" * (name == "answers")
        reply = make.api(project.owner).get(f"/api/v1/projects/{project.pk}/{name}.csv{query}")
        (tmp_path / name).write_bytes(reply.getvalue())
    files = (tmp_path / name for name in ("answers", "labels", "workers"))
    crowd, pretests, test, _ = read_crowd(Source(*files, None, None, [], ""), for_study=True)
    from_files = plan(crowd, pretests=pretests, test=test, sizes=[1]).pilot
    on_site = finished(make.draft(owner=project.owner), "plan", {"pilot": project.pk})["result"]
    assert vars(from_files) == pytest.approx(on_site["pilot"])
    assert (from_files.only_test, from_files.unseen, set(crowd.choice_counts)) == (True, 1, {2})
