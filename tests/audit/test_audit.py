"""A request is logged once its write is committed, so these tests commit."""

import re

import pytest
from django.db import OperationalError, connection
from django.test import Client

from metacrowd.accounts.links import invite
from metacrowd.audit import recording
from metacrowd.audit.models import Entry
from metacrowd.audit.wording import deed
from tests import factories as make
from tests.web.routes import TABLE

pytestmark = pytest.mark.django_db(transaction=True)
PROJECT = {"name": "Moods", "question": "Well?", "choices": ["yes", "no"], "screening": "none"}


def log(user, query=""):
    return make.pages(user).get(f"/api/v1/audit/{query}").json()["results"]


def story(user, query=""):
    return [
        (entry["action"], {c["setting"]: (c["old"], c["new"]) for c in entry["changes"]})
        for entry in log(user, query)
    ]


def test_changes_are_logged_with_their_values_and_outlive_their_project():
    owner, member, rival, admin = make.user(), make.user(), make.user(), make.user("admin")
    api, pages = make.api(owner), make.pages(owner)
    pk = api.post("/api/v1/projects/", PROJECT).json()["id"]
    page, base = f"/projects/{pk}/", f"/api/v1/projects/{pk}/"
    api.patch(base, {"name": "Tempers", "question": "Well?", "budget_answers": 90})
    api.post(base + "tasks/", [{"text": "A planted post"}])
    pages.post(page + "open/")
    api.post(base + "members/", {"name": member.name})
    make.pages(member).post(page + "settings/some/", {"method": "majority"})
    assert log(member) == log(owner) == log(admin) != log(rival) == []
    make.pages(admin).post(page + "manage/", {"form": "delete", "delete-name": "Tempers"})
    *told, (last, lost) = story(owner, f"?project={pk}")
    assert told == [
        ("Made the project", {"id": (None, pk)}),
        ("Changed the settings", {"name": ("Moods", "Tempers"), "budget_answers": (None, 90)}),
        ("Added tasks", {}),
        ("Opened the project", {"status": ("draft", "open")}),
        ("Shared the project", {"members": ([], [member.name]), "id": (None, member.pk)}),
        ("Changed the settings", {"method": ("calibrated", "majority")}),
    ]
    assert (last, lost["question"]) == ("Deleted the project", ("Well?", None))
    [theirs], token = log(member), owner.tokens.get()
    assert theirs | {"id": 0, "at": 0, "changes": 0} == {
        "id": 0,
        "at": 0,
        "changes": 0,
        "user": member.pk,
        "user_name": member.name,
        "token": None,
        "token_name": "",
        "project": pk,
        "project_name": "Tempers",
        "action": "Changed the settings",
        "method": "POST",
        "path": page + "settings/some/",
    }
    api.delete(f"/api/v1/tokens/{token.pk}/")
    mine = [(e["token"], e["token_name"]) for e in log(admin, f"?user={owner.pk}")]
    assert mine == [(token.pk, "test")] * 3 + [(None, "")] + [(token.pk, "test")] * 2
    text = pages.get("/audit/").text
    assert "<bdi>Moods</bdi> → <bdi>Tempers</bdi>" in text
    assert "Tempers" not in make.pages(rival).get(f"/audit/?project={pk}").text


def test_refusals_replays_and_workers_leave_no_entry():
    project = make.project()
    page, api, pages = (
        f"/projects/{project.pk}/",
        make.api(project.owner),
        make.pages(project.owner),
    )
    refusals = [
        pages.post(page + "settings/", {}),
        pages.post(page + "remove-tasks/"),
        api.patch(f"/api/v1{page}", {"question": "Fixed by now?"}),
        make.api(make.user()).post(f"/api/v1{page}close/"),
        pages.post("/sign-in/", {"username": "a", "password": "b"}),
    ]
    assert [reply.status_code for reply in refusals] == [200, 302, 400, 404, 200]
    assert Client().post(project.join_path, {"consent": "yes"}).status_code == 302
    make.Worker(project).do(1)
    for _ in range(2):
        api.post(f"/api/v1{page}pause/", headers={"Idempotency-Key": "once"})
    assert story(project.owner) == [("Paused the project", {"status": ("open", "paused")})]


def test_a_change_and_its_entry_last_or_fall_together(monkeypatch):
    project = make.project()
    api, base = make.api(project.owner), f"/api/v1/projects/{project.pk}/"

    def fail(execute, statement, *more):
        if "audit_entry" in statement:
            raise OperationalError
        return execute(statement, *more)

    api.raise_request_exception = False
    with connection.execute_wrapper(fail):
        assert api.post(base + "close/").status_code >= 500
    assert api.get(base).json()["status"] == "open"

    def die(response):
        raise SystemExit

    monkeypatch.setattr(recording, "_made", die)  # the first step after the view
    token, link = project.owner.tokens.get().pk, invite("requester")
    for request in (
        lambda: api.post(base + "close/"),
        lambda: api.post("/api/v1/projects/", PROJECT),
        lambda: api.delete(f"/api/v1/tokens/{token}/"),
        lambda: Client().post(link, {"name": "ann", "password": "a planted passphrase"}),
    ):
        with pytest.raises(SystemExit):
            request()
    assert story(make.user("admin")) == [
        ("Closed the project", {"status": ("open", "closed")}),
        ("Made the project", {}),
        (f"Revoked token {token}", {f"token {token}": ("test", None)}),
        ("Set their password by a link", {}),
    ]


def test_secrets_are_logged_only_as_changed():
    admin, password = make.user("admin"), "a planted passphrase"
    api, base = make.api(admin), f"/api/v1/projects/{make.draft().pk}/"
    hook = api.post(base + "webhooks/", {"url": "https://receiver.invalid/planted"}).json()
    api.patch(f"{base}webhooks/{hook['id']}/", {"url": "https://receiver.invalid/planted-2"})
    for token in ("planted-1", "planted-2"):
        study = {"completed_code": "planted", "verification": "token", "token": token}
        api.put(base + "prolific/", study)
    user = api.post("/api/v1/users/", {"name": "ann", "role": "requester"}).json()
    (browser := Client()).post(user["url"], {"password": password})
    browser.post("/account/email/", {"email": "planted@crowd.invalid", "password": password})
    api.post(f"/api/v1/users/{user['id']}/disable/")
    told = story(admin)
    assert [told[n] for n in (1, 3, 5, 6)] == [
        (
            f"Changed webhook {hook['id']}",
            {f"webhook {hook['id']} url": ("receiver.invalid/…", "receiver.invalid/…")},
        ),
        ("Set up Prolific", {"prolific token": ("(hidden)", "(hidden)")}),
        ("Set their password by a link", {}),
        ("Changed their e-mail address", {"ann: email": (None, "(hidden)")}),
    ]
    assert (told[4][1]["role"], told[7][1]["ann: active"]) == ((None, "requester"), (True, False))
    stored = str(list(Entry.objects.values()))
    secrets = ["planted", hook["secret"], user["token"], user["url"].split("/")[-2]]
    assert [secret for secret in secrets if secret in stored] == []


@pytest.mark.django_db
def test_every_change_that_a_requester_can_make_has_words():
    changes = [
        re.sub(r"<\w+>", "…", re.sub(r"<\w+_id>", "7", row)).replace(" ", " /")
        for row, roles in TABLE.items()
        if roles & {"owner", "admin"} and not row.startswith("GET")
    ]
    assert [row for row in changes if deed(*row.split()) == row] == []
    assert deed("PUT", "/api/v1/new/7/") == "PUT /api/v1/new/7/"
