"""Calls that stand for the buttons of the admin's pages, and of the sample."""

import pytest

from tests import factories as make
from tests.results.scenes import call

pytestmark = pytest.mark.django_db


def test_an_invitation_lets_a_requester_in_and_users_can_be_filtered(client):
    admin = make.api(make.user("admin"))
    assert "no invitation" in admin.post("/api/v1/team/invitations/", {"role": "worker"}).text
    link = admin.post("/api/v1/team/invitations/", {"role": "requester"}).json()["url"]
    client.post(link, {"name": "Ann", "password": "a long one indeed"})
    for query in ("role=requester", "name=Ann"):
        found = admin.get(f"/api/v1/users/?{query}").json()["results"]
        assert [(user["name"], user["role"]) for user in found] == [("Ann", "requester")]


def test_a_word_list_is_added_listed_and_removed():
    admin, url = make.api(make.user("admin")), "/api/v1/memory-test/lists/"
    words = ['a, "b"; c', "007 x", *(f"Wort{n}" for n in range(300))]
    given = {"language": "de", "name": "Deutsch", "words": words}
    assert "This has 3" in admin.post(url, given | {"words": words[:3]}).json()["detail"]
    made = admin.post(url, given).json()
    assert admin.get(url).json()["results"][-1] == made == given | {"built_in": False}
    assert "built in" in admin.delete(url + "en/").json()["detail"]
    admin.delete(url + "de/")
    assert [row["language"] for row in admin.get(url).json()["results"]] == ["en", "fa"]


def test_a_sample_is_forgotten():
    project = make.draft(10)
    [card] = call(project, "sample/", {"want": 1})["tasks"]
    assert call(project, "sample/", {"answers": [make.answer(card)]})["answered"] == 1
    make.api(project.owner).post(f"/api/v1/projects/{project.pk}/forget-sample/")
    assert not project.tasks.exclude(gold="").exists()
