import re

import pytest
from rest_framework.test import APIClient

from metacrowd.accounts.tokens import make_token, token_owner
from metacrowd.projects.models import Project
from tests import factories as make
from tests.web.routes import TABLE, is_refused, request

pytestmark = pytest.mark.django_db
CALLS = [row for row, roles in TABLE.items() if " api/" in row and "stranger" not in roles]
CALLS = [row for row in CALLS if "admin" in TABLE[row]]
IN_PROJECT = "api/v1/projects/<project_id>/"


def bearing(secret):
    return APIClient(HTTP_AUTHORIZATION=f"Bearer {secret}")


def reached(values, **limits):
    """Return the calls that an admin's token gets through to."""
    client = bearing(make_token(make.user("admin"), "test", **limits)[1])
    return {row for row in CALLS if not is_refused(request(client, row, values))}


def test_a_read_only_token_reaches_every_get_and_nothing_else(world):
    assert reached(world[1], read_only=True) == {row for row in CALLS if row.startswith("GET")}


def test_a_read_only_token_gets_no_code_by_which_to_join(world):
    clients, values = world
    project = Project.objects.get(pk=values["project_id"])
    codes = [project.join_code, project.invites.get().code, project.prolific.code]
    gets = [row for row in CALLS if row.startswith("GET") and "owner" in TABLE[row]]
    for token, seen in (("token", codes), ("read-only token", [])):
        text = b"".join(request(clients[token], row, values).getvalue() for row in gets)
        assert [code for code in codes if code.encode() in text] == seen


def test_a_projects_token_reaches_that_project_alone(world):
    _, values = world
    paths = ["copy", "members", "invitations/known", "prolific/memory-study"]
    beyond = {f"POST {IN_PROJECT}{path}/" for path in paths}
    inside = {row for row in CALLS if IN_PROJECT in row}
    assert reached(values, project=values["project_id"]) == inside - beyond
    assert reached(values, project=make.project().pk) == set()


def test_a_projects_token_cannot_read_another_as_a_pilot():
    pilot = make.project()
    project = make.draft(gold=2, owner=pilot.owner)
    client = bearing(make_token(pilot.owner, "test", project=project.pk)[1])
    url, body = f"/api/v1/projects/{project.pk}/difficulty/", {"pilot": pilot.pk}
    assert client.post(url, body).status_code == 404
    assert make.api(pilot.owner).post(url, body).status_code != 404


def test_tokens_are_made_listed_and_revoked_through_the_api(django_assert_num_queries):
    project, other = make.project(), make.project()
    client, url = make.api(project.owner), f"/api/v1/projects/{project.pk}/"
    refusal = client.post("/api/v1/tokens/", {"name": "n", "project": other.pk}).json()
    assert refusal["detail"] == "project: You have no project with this id."
    limits = {"name": "Reports", "read_only": True, "project": project.pk}
    made = client.post("/api/v1/tokens/", limits).json()
    secret = made.pop("token")
    assert client.get("/api/v1/tokens/").json()["results"][1] == made == made | limits
    with django_assert_num_queries(1):
        user = token_owner(secret)
        assert (user.role, user.read_only, user.only_project) == ("requester", True, project.pk)
    assert bearing(secret).get(url).json()["id"] == project.pk
    assert bearing(secret).post(url + "close/").json()["detail"] == "This token is read-only."
    client.delete(f"/api/v1/tokens/{made['id']}/")
    assert "revoked" in bearing(secret).get(url).json()["detail"]


def test_the_account_page_makes_a_limited_token_which_goes_with_its_project():
    project, other = make.project(), make.project(name="Not mine")
    client, form = make.pages(project.owner), {"name": "Reports", "read_only": "on"}
    assert "mc_" not in client.post("/account/", form | {"project": other.pk}).text
    page = client.post("/account/", form | {"project": project.pk}).text
    secret = re.search(r'value="(mc_[\w-]+)', page)[1]
    assert (token_owner(secret).read_only, token_owner(secret).only_project) == (True, project.pk)
    assert ("Read-only</span>" in page, "Not mine" in page) == (True, False)
    make.api(project.owner).post(f"/api/v1/projects/{project.pk}/delete/", {"name": "Test"})
    assert (token_owner(secret), list(Project.objects.all())) == (None, [other])
