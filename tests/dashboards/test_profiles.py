import pytest

import metacog
from metacrowd.pretests.models import MemoryCrowd
from tests import factories as make
from tests.dashboards.scenes import BLIND, FLAWLESS, INSIGHTFUL, run_jobs, volunteer

pytestmark = pytest.mark.django_db


def page_of(worker, viewer=None, query=""):
    return make.pages(viewer or worker.project.owner).get(f"/workers/{worker.user.pk}/{query}")


def shown(page):
    return {row["title"]: row.get("value") or row["note"] for row in page.context["measures"]}


def drawn(page):
    return [figure.title for figure in page.context["figures"] if figure.svg]


def test_with_enough_trials_every_measure_has_an_interval():
    project = make.project(gold=60, screening="performance", test_length=60, recruiting="offline")
    worker = volunteer(project, wrong=15, guess=54)
    for answer in project.answers.all():
        project.answers.filter(pk=answer.pk).update(ms=6000 - 1000 * answer.confidence)
    for wrong in (10, 20):
        volunteer(project, wrong=wrong)
    run_jobs(project)
    page = page_of(worker)
    assert len(drawn(page)) == page.text.count("<svg") == page.text.count("As a table") == 5
    assert [shown(page)[name] for name in ("Accuracy", "Self-assessment error")] == ["75%", "+15%"]
    reply = make.api(project.owner).get(f"/api/v1/workers/{worker.user.pk}/").json()
    measures = reply["projects"][0]["measures"]
    assert len(measures) == 10
    for name, found in measures.items():
        assert found["enough"] and found["low"] <= found["value"] <= found["high"], name
        assert found["trials"] == 60


def test_few_trials_give_no_number():
    worker = volunteer(make.project(gold=4, tasks=1), wrong=2)
    assert "Nothing to measure yet" in page_of(worker).text
    run_jobs(worker.project)
    page = page_of(worker)
    assert set(shown(page).values()) == {"not enough data", "undefined: no guess to score"}
    assert drawn(page) == ["Use of the scale"]


def test_the_scale_and_the_times_need_no_gold():
    worker = make.Worker(make.project(tasks=20))
    for n, task in enumerate(worker.take(10) + worker.take(0)):
        worker.send(make.answer(task, confidence=1 + n % 2 * 4, ms=3000 - n % 2 * 2000))
    run_jobs(worker.project)
    page = page_of(worker)
    assert drawn(page) == ["Use of the scale", "Time against confidence"]
    assert [row[2] for row in page.context["figures"][3].rows[::4]] == ["3.0", "1.0"]


def test_an_undefined_measure_says_why():
    three = volunteer(make.project(gold=60, choices=["yes", "no", "maybe"]), wrong=20)
    lost = volunteer(make.project(gold=60), wrong=30)
    run_jobs(three.project, lost.project)
    assert shown(page_of(three))["d′"] == "undefined: it needs exactly two choices"
    assert shown(page_of(lost))["M-ratio"] == "undefined: d′ is too near 0"


def test_memory_auroc2_is_shrunk_toward_the_sites_population():
    project = make.project(screening="metacognition")
    worker, *_ = (volunteer(project, memory) for memory in (INSIGHTFUL, BLIND, BLIND, BLIND))
    assert "still being worked out" in page_of(worker).text
    run_jobs()
    population = MemoryCrowd.objects.get(simulated=False).population
    own = metacog.auroc2_estimate(*INSIGHTFUL)
    reply = make.api(project.owner).get(f"/api/v1/workers/{worker.user.pk}/").json()
    shrunk = reply["memory_test"]["measures"]["shrunk_auroc2"]["value"]
    assert population.mean < shrunk == metacog.shrink(own, population).value < own.value


def test_the_page_logs_decisions_and_earlier_attempts_and_offers_admins_a_retake():
    project, admin = make.project(screening="metacognition"), make.user("admin")
    worker = volunteer(project, FLAWLESS)
    retake = f"/workers/{worker.user.pk}/retake/"
    assert (retake in page_of(worker, admin).text, retake in page_of(worker).text) == (True, False)
    make.pages(admin).post(retake)
    make.remember(worker.user, *BLIND)
    worker.send()
    path = f"/projects/{project.pk}/workers/{worker.user.pk}/admit/"
    make.pages(project.owner).post(path, {"reason": "A <b>colleague</b>."})
    page = page_of(worker).text
    for text in ("A &lt;b&gt;colleague", "AUROC2 above 0.55", "Memory 70%", "<td>No errors"):
        assert text in page
    reply = make.api(project.owner).get(f"/api/v1/workers/{worker.user.pk}/").json()
    assert [test["flag"] for test in reply["earlier_tests"]] == ["no_errors"]
    assert [(row["state"], row["by"]) for row in reply["projects"][0]["decisions"]] == [
        ("admitted", project.owner.name),
        ("screened_out", None),
        ("testing", admin.name),
        ("waiting", None),
    ]
