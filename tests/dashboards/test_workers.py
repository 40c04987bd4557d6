import csv
import re

import numpy as np
import pytest

from metacrowd.dashboards.charts import GRID, LEVELS, WORKERS, dots, draw
from metacrowd.recruitment.marks import flag_twins
from metacrowd.recruitment.own_data import delete_data
from tests import factories as make
from tests.dashboards.scenes import FLAWLESS, INSIGHTFUL, get, posts, run_jobs, volunteer, wrong_on
from tests.factories import Worker

pytestmark = pytest.mark.django_db


def names(response):
    return [row["name"] for row in response.context["rows"]]


def table(response):
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def figures(response):
    return {figure.title: figure for figure in response.context["charts"].figures}


def test_an_admin_sees_scores_over_all_projects_and_a_requester_only_their_own():
    mine, theirs = make.project(gold=4), make.project(gold=6, name="Secret plans")
    worker, stranger = Worker(mine), Worker(theirs)
    make.remember(worker.user, [0, 0, 0, 75, 75], [0, 0, 0, 50, 0])
    worker.answer_all(*wrong_on("g0"))
    Worker(theirs, worker.user).answer_all(make.lie, lambda _: 5)
    run_jobs(mine, theirs)
    admin, path = make.user("admin"), f"/workers/{worker.user.pk}/"
    fields = ["answers", "gold_answers", "accuracy", "gold_auroc2", "auroc2"]

    everywhere, _ = make.api(admin).get("/api/v1/workers/").json()["results"]
    assert [everywhere[name] for name in fields] == [30, 10, 0.3, 4 / 7, 0.75]
    [owned] = make.api(mine.owner).get("/api/v1/workers/").json()["results"]
    [here] = get(mine, "workers/")["results"]
    for row in (owned, here):
        assert [row[name] for name in fields] == [14, 4, 0.75, 1, 0.75]

    profile = make.api(mine.owner).get(f"/api/v1{path}").json()
    assert [row["project"] for row in profile["projects"]] == [mine.pk]
    assert profile["memory_test"]["roc"] == [[0, 0], [0, 0.5], *[[1, 1]] * 4]
    client = make.pages(mine.owner)
    assert "Secret plans" not in client.get(path).text
    assert "Secret plans" in make.pages(admin).get(path).text
    assert client.get(f"{path}?project={theirs.pk}").status_code == 404
    assert names(client.get(f"/workers/?search={stranger.user.name}")) == []
    assert [row["answers"] for row in table(client.get("/api/v1/workers.csv"))] == ["14"]


def test_another_requesters_answers_and_decisions_reach_no_chart_or_filter():
    mine, theirs = make.project(), make.project(gold=30)
    worker = volunteer(theirs, wrong=10)
    Worker(mine, worker.user)
    run_jobs(mine, theirs)
    for viewer, sees in [(theirs.owner, True), (mine.owner, False)]:
        client = make.pages(viewer)
        assert any(f.svg for f in figures(client.get("/workers/")).values()) == sees
        assert bool(names(client.get("/workers/?state=finished"))) == sees


def test_sorting_puts_thin_scores_last_and_other_fields_are_refused():
    project = make.project(tasks=1, gold=10, answers_per_task=9)
    thin, good, bad = Worker(project), volunteer(project, wrong=1), volunteer(project, wrong=9)
    thin.send(*(make.answer(task, make.truth(task["posts"][0])) for task in thin.take(4)))
    run_jobs(project)
    client = make.pages(make.user("admin"))
    for path in ("/workers/", f"/projects/{project.pk}/workers/"):
        for query, order in [
            ("sort=accuracy", [bad, good, thin]),
            ("sort=-accuracy", [good, bad, thin]),
            (f"search={thin.user.name.upper()}", [thin]),
            ("state=admitted", [thin]),
        ]:
            wanted = [worker.user.name for worker in order]
            assert names(client.get(f"{path}?{query}")) == wanted
            filed = table(client.get(f"/api/v1{path[:-1]}.csv?{query}"))
            assert [row["name"] for row in filed] == wanted
            listed, following = [], f"/api/v1{path}?{query}&limit=2"
            while following:
                reply = client.get(following).json()
                listed, following = listed + reply["results"], reply["next"]
            assert [row["name"] for row in listed] == wanted
        for query in ("sort=password", "role=admin", "search=%00", "show=all"):
            assert "cannot be sorted or filtered" in client.get(f"{path}?{query}").text
            [error] = client.get(f"/api/v1{path}?{query}").json()["errors"]
            assert error["field"] == query.partition("=")[0]
    assert client.get("/workers/?sort=seconds").status_code == 400
    [row] = client.get(f"/workers/?search={thin.user.name}").context["rows"]
    assert (row["accuracy"], row["cells"][0]["note"]) == (1, "not enough data")
    rows = table(client.get("/api/v1/workers.csv"))
    assert [(row["accuracy"], row["accuracy_low"]) for row in rows[:2]] == [
        ("", ""),
        ("0.9", "0.5958"),
    ]


def test_whoever_is_always_sure_and_often_wrong_sorts_first_and_can_be_paused():
    mine, theirs = make.project(gold=30), make.project()
    volunteer(mine, wrong=6)
    bold = Worker(mine)
    bold.answer_all(wrong_on(*posts(*range(15)))[0], lambda _: 5)
    elsewhere = Worker(theirs, bold.user)
    elsewhere.send()
    run_jobs(mine)
    client, path = make.pages(mine.owner), f"/workers/{bold.user.pk}/pause/"
    page = client.get("/workers/?sort=-overconfidence")
    assert names(page)[0] == bold.user.name
    assert (page.text.count("<mark>"), "<mark>+50% high" in page.text) == (1, True)
    assert f'action="{path}"' in page.text
    assert f'action="{path}"' in client.get(f"/workers/{bold.user.pk}/").text
    assert "is paused in 1 project." in client.post(path, follow=True).text
    assert (bold.state(), elsewhere.state()) == ("paused", "working")
    assert f'action="{path}"' not in client.get(f"/workers/{bold.user.pk}/").text
    assert "not at work" in client.post(path, follow=True).text
    reply = make.api(make.user("admin")).post(f"/api/v1{path}", {"reason": "Too sure."})
    assert reply.json() == {"projects": [theirs.pk]}
    assert elsewhere.admission.reason.endswith("Too sure.")


def test_a_completion_code_is_shown_and_found_only_once_it_is_given():
    for paid in (True, False):
        project = make.project(paid=paid, entry="link")
        done, busy = volunteer(project, wrong=0), volunteer(project)
        codes = [worker.admission.completion_code for worker in (done, busy)]
        rows, client = get(project, "workers/")["results"], make.pages(project.owner)
        assert [row["completion_code"] for row in rows] == [codes[0] if paid else None, None]
        found = [names(client.get(f"/projects/{project.pk}/workers/?search={c}")) for c in codes]
        assert found == [[done.user.name] if paid else [], []]


def test_a_projects_table_carries_the_admission_and_finds_flags_and_repeats():
    project = make.project(gold=10, screening="both", test_length=10, ask_demographics=True)
    first, second = volunteer(project, INSIGHTFUL, wrong=5, guess=9), volunteer(project)
    flagged = volunteer(project, FLAWLESS)
    project.admissions.exclude(worker=flagged.user).update(browser="same", age=31, gender="woman")
    flag_twins(second.admission)
    client, path = make.pages(project.owner), f"/projects/{project.pk}/workers"
    assert names(client.get(f"{path}/?show=flagged")) == [flagged.user.name]
    assert names(client.get(f"{path}/?show=repeats")) == [first.user.name, second.user.name]
    row = table(client.get(f"/api/v1{path}.csv"))[0]
    wanted = {"state": "screened_out", "test_right": "5", "test_size": "10", "test_guess": "9"}
    wanted |= {"age": "31", "gender": "woman", "consent_version": "1", "likeness": "browser"}
    wanted |= {"twin_name": second.user.name, "seconds": str(first.admission.seconds)}
    assert {name: row[name] for name in wanted} == wanted
    page = client.get(f"{path}/").text
    assert all(
        text in page for text in ("guessed 9", "Woman, aged 31", "No errors", "the same browser")
    )

    delete_data(first.user)
    run_jobs(project)
    assert "with a deleted worker" in client.get(f"{path}/").text
    assert get(project, "workers/")["results"][0]["auroc2"] is None
    assert "Deleted their data" in client.get(f"/workers/{first.user.pk}/").text


@pytest.mark.parametrize(
    ("right", "wrong", "verdict"), [(5, 1, "helps"), (1, 5, "misleads"), (3, 3, "neither")]
)
def test_the_page_says_whether_confidence_helps(right, wrong, verdict):
    project, missed = make.project(gold=30), posts(*range(10))
    Worker(project).answer_all(wrong_on(*missed)[0], lambda p: wrong if p in missed else right)
    run_jobs(project)
    figure = figures(make.pages(project.owner).get("/workers/"))["Confidence against accuracy"]
    assert figure.text.startswith(f"Confidence {verdict}")
    assert figure.rows[1] == [2, "0 of 0", "not enough data"]


def test_the_charts_tables_count_the_crowd():
    project = make.project(gold=20, screening="performance", test_length=20, recruiting="offline")
    for wrong in (5, 5, 6, 6, 9, 9, 12, 12):
        volunteer(project, wrong=wrong, guess=16)
    run_jobs(project)
    found = figures(make.pages(project.owner).get(f"/projects/{project.pk}/workers/"))
    assert dict(found["Accuracy against AUROC2"].rows) == {
        "Both": "4",
        "Accuracy only": "0",
        "AUROC2 only": "4",
        "Neither": "0",
    }
    assert found["Distribution of AUROC2"].rows == [["0.95 to 1", "8"]]
    assert found["Guessed against actual score"].rows == [
        [score, "80%", "2"] for score in ("40%", "55%", "70%", "75%")
    ]


def test_a_large_crowd_is_drawn_on_a_grid_that_keeps_its_shape():
    points = np.random.default_rng(0).normal(0.6, 0.1, (10_000, 2))
    [drawn] = dots(points)
    assert len(drawn) <= (GRID + 2) ** 2
    assert drawn[drawn[:, 2].argmax(), :2] == pytest.approx([0.6, 0.6], abs=0.05)


def test_an_axis_of_counts_names_each_whole_number_once():
    svg = draw(LEVELS, WORKERS, bars=[(1, 2, 0, 2)])
    assert re.findall(r">(\d)</text>", svg) == list("12345" + "012")


def test_pages_take_a_fixed_number_of_queries(django_assert_num_queries):
    project = make.project(gold=10, screening="both", test_length=5, answers_per_task=9)
    client, base = make.pages(project.owner), f"/projects/{project.pk}"
    for _ in range(2):
        worker = volunteer(project, INSIGHTFUL, wrong=1, guess=3)
        Worker(make.project(owner=project.owner), worker.user).answer_all()
        run_jobs(*project.owner.projects.all())
        for path, count in [
            ("/workers/", 11),
            (f"{base}/workers/", 11),
            (f"{base}/filters/", 6),
            (f"/workers/{worker.user.pk}/", 9),
            (f"/api/v1/workers/{worker.user.pk}/", 9),
            (f"/api/v1{base}/workers/", 4),
        ]:
            with django_assert_num_queries(count):
                assert client.get(path).status_code == 200
