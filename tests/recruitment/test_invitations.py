import csv

import pytest
from django.test import Client

from metacrowd.accounts.models import User
from metacrowd.pretests.scores import score_workers
from metacrowd.recruitment.admission import decide_by_hand
from metacrowd.recruitment.models import State
from tests import factories as make

pytestmark = pytest.mark.django_db
AGREE = {"consent": "yes"}


def invite(project, path="", by=None, **body):
    url = f"/api/v1/projects/{project.pk}/invitations/{path}"
    return make.api(by or project.owner).post(url, body).json()


def test_a_paid_project_is_by_invitation_and_each_works_once(client):
    project = make.project(paid=True)
    assert "by invitation" in client.post(project.join_path, AGREE).text
    [link] = [row["url"] for row in invite(project, count=1)["results"]]
    assert "Before you agree" in Client().get(link).text  # a mail scanner's visit uses nothing up
    for _ in range(2):
        assert client.post(link, AGREE).url == f"/work/{project.pk}/"
    assert "has been used" in Client().post(link, AGREE).text
    assert User.objects.filter(role="worker").count() == project.admissions.count() == 1


def test_the_api_takes_an_invitations_code_for_its_own_project_only():
    project, other = make.project(entry="invitation"), make.project()
    [code] = [row["code"] for row in invite(project, count=1)["results"]]
    client = make.api(make.user("worker"))

    def join(into, code):
        return client.post(f"/api/v1/projects/{into.pk}/join/", {"code": code, "consent": True})

    assert "not the project's code" in join(other, code).text
    assert "by invitation" in join(project, project.join_code).text
    assert join(project, code).status_code == 200
    assert project.invites.get().worker == project.admissions.get().worker


def test_links_are_made_from_a_list_downloaded_and_revoked(client):
    project = make.project(paid=True)
    owner, base = make.pages(project.owner), f"/projects/{project.pk}/invitations"
    owner.post(f"{base}/", {"form": "newcomers", "new-notes": "=first\r\n\r\nsecond"})
    file = b"".join(owner.get(f"/api/v1{base}.csv").streaming_content).decode("utf-8-sig")
    first, second = csv.DictReader(file.splitlines())
    assert (first["note"], second["note"]) == ("'=first", "second")
    client.post(first["url"], AGREE)
    for row in project.invites.all():
        owner.post(f"{base}/{row.pk}/revoke/")
    assert list(project.invites.values_list("note", flat=True)) == ["=first"]
    assert Client().get(second["url"]).status_code == 404


@pytest.mark.parametrize(
    "body",
    [{}, {"count": 1001}, {"notes": []}, {"notes": ["x" * 201]}, {"count": 1, "notes": ["a"]}],
)
def test_a_bad_request_makes_no_invitation(body):
    project = make.project()
    assert "errors" in invite(project, **body)
    assert not project.invites.exists()


def known(project, right, insightful=True):
    worker = make.Worker(project)
    make.remember(worker.user, [0, 0, 0, 0, 150], [50, 0, 0, 0, 0][:: 1 if insightful else -1])
    worker.answer_all(lambda post: (make.truth if int(post[1:]) < right else make.lie)(post))
    score_workers(project.pk)
    return worker


def test_known_workers_are_invited_by_their_scores_and_take_no_second_memory_test():
    earlier = make.project(tasks=0, gold=10, answers_per_task=9)
    good, best, _, _, blocked = (
        known(earlier, *scores) for scores in [(8,), (9,), (5,), (10, False), (10,)]
    )
    decide_by_hand(blocked.admission, State.BLOCKED, earlier.owner)
    known(make.project(tasks=0, gold=10), 10)  # another requester's
    project = make.project(owner=earlier.owner, screening="metacognition", paid=True)
    wanted = {"min_accuracy": 0.8, "min_auroc2": 0.55}
    rounds = [invite(project, "known/", count=n, **wanted)["results"] for n in (1, 5, 5)]
    names = [[row["worker"] for row in rows] for rows in rounds]
    assert names == [[best.user.name], [good.user.name], []]

    link, browser = rounds[0][0]["url"], make.pages(best.user)
    for stranger in (Client(), make.pages(good.user)):
        assert "for a known worker" in stranger.post(link, AGREE).text
    assert link.removeprefix("http://testserver") in browser.get("/").text
    browser.post(link, AGREE)
    assert project.admissions.get().state == "admitted"
