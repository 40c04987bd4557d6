import re

import pytest
from django.core.management import call_command
from django.test import Client
from rest_framework.test import APIClient

from metacrowd.accounts import links
from metacrowd.accounts.models import Invitation, Token, User
from metacrowd.accounts.people import add_user
from tests import factories as make

pytestmark = pytest.mark.django_db
PASSWORD = "a long enough phrase"


def status_with(token):
    return APIClient().get("/api/v1/projects/", HTTP_AUTHORIZATION=f"Bearer {token}").status_code


def test_the_first_admins_link_works_once_and_only_the_latest_one(client):
    old, new = links.invite_first_admin(), links.invite_first_admin()
    assert new.split("/")[2] not in str(list(Invitation.objects.values()))
    assert "too short" in client.post(new, {"name": "first", "password": "short"}).text
    statuses = [
        Client().post(link, {"name": f"n{n}", "password": PASSWORD}).status_code
        for n, link in enumerate([old, new, new])
    ]
    assert statuses == [404, 302, 404]
    assert list(User.objects.values_list("name", "role")) == [("n1", "admin")]
    assert links.invite_first_admin() is None


def test_an_invitation_survives_a_taken_name_and_expires_after_a_week(client, later):
    admin = make.user("admin")
    pages = [make.pages(admin).post("/team/", {"role": "requester"}).text for _ in range(2)]
    used, unused = (re.search(r"/welcome/[^/]+/", page)[0] for page in pages)
    assert (
        "has this name already"
        in client.post(used, {"name": admin.name, "password": PASSWORD}).text
    )
    client.post(used, {"name": "guest", "password": PASSWORD})
    assert User.objects.get(name="guest").role == "requester"
    later(days=7, minutes=1)
    assert client.get(unused).status_code == 404


def test_an_admin_adds_a_user_who_gets_a_token_and_a_link(client):
    admin = make.api(make.user("admin"))
    reply = admin.post("/api/v1/users/", {"name": "lab", "role": "requester"}).json()
    assert status_with(reply["token"]) == 200
    assert reply["token"] not in str(list(Token.objects.values()))
    client.post(reply["url"], {"name": "other", "password": PASSWORD})
    assert User.objects.get(name="lab").check_password(PASSWORD)
    again = admin.post("/api/v1/users/", {"name": "lab", "role": "admin"}).json()
    assert again["detail"] == "name: Someone has this name already."


def test_a_token_is_shown_once_and_can_be_revoked_only_by_its_owner():
    client = make.pages(make.user())
    token = re.search(r"mc_[\w-]+", client.post("/account/", {"name": "script"}).text)[0]
    assert token not in client.get("/account/").text
    revoke = f"/account/tokens/{Token.objects.get().pk}/revoke/"
    make.pages(make.user()).post(revoke)
    assert status_with(token) == 200
    client.post(revoke)
    assert status_with(token) == 401


def test_ten_wrong_passwords_lock_that_name_and_no_other(client):
    for name in ("one", "two"):
        add_user(name, "requester", password=PASSWORD)
    for _ in range(10):
        client.post("/sign-in/", {"username": "one", "password": "wrong"})
    tries = [
        client.post("/sign-in/", {"username": name, "password": PASSWORD})
        for name in ("one", "two")
    ]
    assert [response.status_code for response in tries] == [429, 302]


def test_a_private_link_opens_only_its_own_worker(client):
    worker, other, requester = make.user("worker"), make.user("worker"), make.user()
    forged = links.private_path(worker).replace(f"/{worker.pk}/", f"/{other.pk}/")
    assert [client.get(p).status_code for p in (forged, links.private_path(requester))] == [
        404,
        404,
    ]
    assert "_auth_user_id" not in client.session


def test_a_private_link_asks_before_replacing_a_session():
    worker, requester = make.user("worker"), make.user()
    client = make.pages(requester)
    assert "Switch account?" in client.get(links.private_path(worker)).text
    assert client.session["_auth_user_id"] == str(requester.pk)
    client.post(links.private_path(worker))
    assert client.session["_auth_user_id"] == str(worker.pk)


def test_a_page_drawn_for_one_worker_cannot_act_as_the_next_to_sign_in():
    first, second = make.user("worker"), make.user("worker")
    client = make.pages(second)
    statuses = [
        client.post(
            "/api/v1/memory-test/", {}, "application/json", headers={"X-Page-User": str(u.pk)}
        ).status_code
        for u in (first, second)
    ]
    assert statuses == [401, 200]


def test_createsuperuser_makes_an_admin(monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", interactive=False, name="root", verbosity=0)
    user = User.objects.get()
    assert (user.is_admin, user.check_password(PASSWORD)) == (True, True)
