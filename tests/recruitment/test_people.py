"""Consent, repeats, decisions by hand, and a worker's own data."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from django.core import serializers
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client

from metacrowd.accounts.links import private_path
from metacrowd.pretests.memory import take_test
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.editing import change_project
from metacrowd.recruitment.models import Admission, Remnant
from metacrowd.recruitment.own_data import delete_data
from tests import factories as make
from tests.factories import Worker

pytestmark = pytest.mark.django_db


def arrive(project, browser=None, path=None, **form):
    """Read the join page, agree, and return the browser and the page that comes."""
    browser, path = browser or Client(), path or project.join_path
    shown = re.findall(r'name="terms" value="(\w+)"', browser.get(path).text)
    return browser, browser.post(path, {"consent": "yes", "terms": shown} | form)


def decide(project, worker_id, decision, **body):
    path = f"/api/v1/projects/{project.pk}/workers/{worker_id}/{decision}/"
    return make.api(project.owner).post(path, body).json()


def test_each_worker_has_the_version_that_they_read_and_the_facts_cannot_be_edited_away(client):
    project = make.project(screening="metacognition", consent="First **text**")
    arrive(project)
    stale = re.findall(r'name="terms" value="(\w+)"', client.get(project.join_path).text)
    change_project(project, consent="Second <b>\n\n```\n<!--")
    page = client.post(project.join_path, {"consent": "yes", "terms": stale}).text
    assert "has just changed" in page
    assert "Second &lt;b&gt;" in page
    assert "<li>You take a word-memory test, only once. Its score is kept, and used by" in page
    arrive(project, client)
    arrive(project)
    agreed = project.admissions.order_by("pk").values_list("consent__version", "consent__text")
    assert [(n, text[:5]) for n, text in agreed] == [(1, "First"), (2, "Secon"), (2, "Secon")]


def test_age_and_gender_are_stored_only_if_asked_and_may_be_declined():
    unasked, asked = make.project(), make.project(ask_demographics=True)
    assert 'name="age"' not in Client().get(unasked.join_path).text
    arrive(unasked, age=30, gender="man")
    arrive(asked, age=30, gender="woman")
    arrive(asked, age="", gender="")
    assert "whole number" in arrive(asked, age="old")[1].text
    stored = Admission.objects.order_by("pk").values_list("age", "gender")
    assert list(stored) == [(None, ""), (30, "woman"), (None, "")]


def test_workers_who_seem_to_be_one_person_are_flagged_and_others_are_not():
    project = make.project()

    def device(address, make="Firefox"):
        return Client(headers={"User-Agent": make}, REMOTE_ADDR=address)

    retrier, _ = arrive(project, device("192.0.2.1"))
    retrier.post("/sign-out/")
    retrier.defaults["REMOTE_ADDR"] = "192.0.2.99"
    for browser in (retrier, device("192.0.2.2"), device("192.0.2.2"), device("192.0.2.2", "Edge")):
        arrive(project, browser)
    Worker(project), Worker(project)
    rows = list(project.admissions.order_by("pk"))
    assert [row.likeness for row in rows] == ["browser"] * 2 + ["network"] * 2 + [""] * 3
    assert [row.twin for row in rows[:4]] == [rows[n].worker for n in (1, 0, 3, 2)]
    assert "192.0.2" not in serializers.serialize("json", rows)


def test_every_decision_is_recorded_with_its_reason_and_the_scores_of_the_time():
    worker = Worker(make.project(gold=5, screening="performance", min_accuracy=0.6))
    project = worker.project
    assert "has been admitted" in decide(project, worker.user.pk, "pause")["detail"]
    worker.answer_all(make.lie)
    change_project(project, min_accuracy=0.8)
    states = []
    for decision in ("admit", "pause", "block"):
        decide(project, worker.user.pk, decision, reason="My <reason>.")
        states.append(worker.state())
    assert states == ["working", "paused", "screened_out"]
    log = make.api(project.owner).get(f"/api/v1/projects/{project.pk}/decisions/").json()["results"]
    owner = project.owner.name
    assert [(row["by"], row["reason"], row["scores"]["min_accuracy"]) for row in log[::3]] == [
        (None, "0 of 5 right is below 60%.", 0.6),
        (owner, f"Blocked by {owner}. My <reason>.", 0.8),
    ]
    assert [(row["scores"]["test_right"], row["scores"]["test_size"]) for row in log] == [
        (0, 5)
    ] * 4


@pytest.mark.parametrize(("sent", "followed"), [("/workers/?a=1", True), ("//example.org/", False)])
def test_a_button_returns_to_its_page_but_never_to_another_site(sent, followed):
    worker = Worker(make.project())
    base = f"/projects/{worker.project.pk}/workers/"
    reply = make.pages(worker.project.owner).post(f"{base}{worker.user.pk}/pause/", {"next": sent})
    assert (reply.url, worker.state()) == (sent if followed else base, "paused")


@pytest.mark.parametrize("leave", ["/sign-out/", "/delete-my-data/"])
def test_a_block_holds_for_the_browser_in_all_of_that_owners_projects_and_no_others(leave):
    project = make.project()
    browser, _ = arrive(project)
    decide(project, project.admissions.get().worker_id, "block")
    browser.post(leave, {"delete": "yes"})
    for mine in (project, make.project(owner=project.owner)):
        assert "not open to you" in arrive(mine, browser)[1].text
    assert arrive(make.project(), browser)[1].status_code == 302


def test_a_worker_sees_no_score_until_their_part_ends_and_never_what_was_right():
    worker = Worker(make.project(tasks=2, gold=5, screening="both"))
    make.remember(worker.user, [0, 0, 0, 0, 150], [50, 0, 0, 0, 0])
    worker.send(*(make.answer(task, make.truth(task["posts"][0])) for task in worker.take(5)))
    home = make.pages(worker.user)
    during = make.downloaded(worker.api.get("/api/v1/me/"))
    assert (during["memory_tests"][0]["auroc2"], during["projects"][0]["score"]) == (None, None)
    assert (during["projects"][0]["state"], during["projects"][0]["decisions"]) == ("working", [])
    assert "of 200 words" not in home.get("/").text
    worker.answer_all()
    after = make.downloaded(worker.api.get("/api/v1/me/"))
    [test], [project] = after["memory_tests"], after["projects"]
    assert (test["auroc2"], project["score"]["test_right"], len(project["answers"])) == (1, 5, 7)
    assert set(test["answers"][0]) == {"word", "said_old", "confidence", "ms"}
    assert set(project["answers"][0]) == {"label", "confidence", "prediction", "ms", "answered_at"}
    assert "You can tell when you are right" in home.get("/").text


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ([0, 0, 0, 0, 197], [3, 0, 0, 0, 0], "not enough data"),
        ([25, 25, 30, 30, 30], [12] * 5, "could not show"),
        ([150, 0, 0, 0, 0], [0, 0, 0, 0, 50], "surer of your wrong answers"),
    ],
)
def test_the_plain_words_claim_no_more_than_the_data(right, wrong, words):
    person = make.user("worker")
    make.remember(person, right, wrong)
    assert words in make.pages(person).get("/").text


@pytest.mark.parametrize("paid", [False, True])
def test_deleting_leaves_the_answers_and_nothing_that_identifies_the_worker(paid):
    project = make.project(screening="metacognition", paid=paid, ask_demographics=True)
    invite = project.invites.create(note="someone@example.org")
    browser, _ = arrive(project, path=invite.path, age=87, gender="other")
    worker = Worker(project, project.admissions.get().worker)
    other_device, link = make.pages(worker.user), private_path(worker.user)
    make.remember(worker.user, [0, 0, 0, 0, 150], [50, 0, 0, 0, 0])
    decide(project, worker.user.pk, "admit", reason="My cousin.")
    worker.send(*map(make.answer, worker.take(3)))
    before = worker.admission
    answers = list(project.answers.values())

    assert before.completion_code not in browser.get("/delete-my-data/").text
    page = browser.post("/delete-my-data/", {"delete": "yes"}).text
    assert list(project.answers.values()) == answers
    after = worker.admission
    rows = [after, after.worker, *project.invites.all(), *after.decisions.all()]
    left = serializers.serialize("json", rows)
    planted = [worker.user.name, before.browser, before.network, before.completion_code]
    assert [text for text in [*planted, "example.org", "cousin", '"other"'] if text in left] == []
    assert (after.age, after.auroc2, after.worker.memory_tests.count()) == (None, None, 0)
    assert worker.post().status_code == 401
    assert (other_device.get("/").status_code, Client().get(link).status_code) == (302, 404)
    assert "cannot come back" in decide(project, worker.user.pk, "admit")["detail"]

    owed = list(Remnant.objects.values_list("completion_code", "answer_count", "blocked_browser"))
    assert owed == [(before.completion_code, 3, "")] * paid
    listed = make.pages(project.owner).get(f"/projects/{project.pk}/consent/").text
    assert (before.completion_code in page, before.completion_code in listed) == (paid, paid)


@pytest.mark.django_db(transaction=True)
def test_twins_can_delete_at_once_and_in_the_middle_of_a_test():
    project = make.project(screening="metacognition")
    arrive(project), arrive(project)
    people = [admission.worker for admission in project.admissions.all()]

    def run(step):
        try:
            with suppress(PermissionDenied):
                step()
        finally:
            connection.close()

    steps = [partial(take_test, person, studied=5) for person in people]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [partial(delete_data, person) for person in people] + steps))
    assert list(project.admissions.values_list("twin", "worker__deleted")) == [(None, True)] * 2
    assert not MemoryTest.objects.exists()
