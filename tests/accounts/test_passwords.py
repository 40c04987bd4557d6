import re

import pytest
from django.test import Client

from benchmarks.servers import free_port
from metacrowd.accounts.models import Invitation
from metacrowd.accounts.people import add_user
from metacrowd.jobs.models import Job
from metacrowd.jobs.tasks import run_job
from tests import factories as make

pytestmark = pytest.mark.django_db
OLD, NEW = "the first passphrase", "the second passphrase"


@pytest.fixture
def ann(settings, tmp_path):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
    settings.RATE_COUNTS = tmp_path / "counts"
    return add_user("ann", "requester", password=OLD)


@pytest.fixture
def forget(settings, django_capture_on_commit_callbacks):
    """Return a function that asks for an e-mail, and runs the job."""
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "https://crowd.invalid"

    def ask(name):
        with django_capture_on_commit_callbacks(execute=True):
            reply = Client().post("/sign-in/forgot/", {"name": name})
        for job in Job.objects.all():
            run_job(job.pk)
        return reply.text

    return ask


def signs_in(password):
    return Client().post("/sign-in/", {"username": "ann", "password": password}).status_code == 302


def is_in(client):
    return client.get("/api/v1/projects/").status_code == 200


def link_in(text):
    return re.search(r"/welcome/[^/]+/", text)[0]


def act(admin, user, action):
    return make.api(admin).post(f"/api/v1/users/{user.pk}/{action}/")


def test_an_admins_link_sets_a_password_once_and_ends_sessions_and_a_lock(ann):
    admin, session, browser = make.user("admin"), make.pages(ann), Client()
    earlier = act(admin, ann, "reset-password").json()["url"]
    link = link_in(make.pages(admin).post(f"/users/{ann.pk}/reset-password/").text)
    assert not any(signs_in("guess") for _ in range(10))
    locked = Client().post("/sign-in/", {"username": "ann", "password": OLD})
    assert (locked.status_code, locked["Retry-After"], is_in(session)) == (429, "900", True)
    statuses = [browser.post(one, {"password": NEW}).status_code for one in (earlier, link, link)]
    assert statuses == [404, 302, 404]
    assert (is_in(browser), is_in(session), signs_in(OLD), signs_in(NEW)) == (1, 0, 0, 1)


def test_an_admins_link_lasts_a_day_and_is_not_for_workers(ann, client, later):
    admin = make.user("admin")
    assert act(admin, make.user("worker"), "reset-password").status_code == 404
    link = act(admin, ann, "reset-password").json()["url"]
    later(hours=23)
    assert client.get(link).status_code == 200
    later(hours=1)
    assert client.get(link).status_code == 404


def test_changing_a_password_ends_other_sessions_and_links(ann):
    here, there = make.pages(ann), make.pages(ann)
    act(make.user("admin"), ann, "reset-password")
    here.post(
        "/account/password/", {"old_password": OLD, "new_password1": NEW, "new_password2": NEW}
    )
    assert (is_in(here), is_in(there), signs_in(NEW), Invitation.objects.count()) == (1, 0, 1, 0)


def test_a_link_is_mailed_only_to_an_address_given_with_the_password(
    ann, forget, mailoutbox, later
):
    session, address = make.pages(ann), {"email": "ann@crowd.invalid"}
    assert "not your password" in session.post("/account/email/", address | {"password": "x"}).text
    pages = {forget("ann"), forget("nobody")}
    assert mailoutbox == []
    session.post("/account/email/", address | {"password": OLD})
    pages |= {forget("ann") for _ in range(4)}
    assert (len(pages), [mail.to for mail in mailoutbox]) == (1, [["ann@crowd.invalid"]] * 2)
    first, second = (re.search(r"https://crowd.invalid(\S+)", m.body)[1] for m in mailoutbox)
    Client().post(first, {"password": NEW})
    assert (signs_in(NEW), is_in(session), Client().get(second).status_code) == (True, False, 404)


def test_a_mailed_link_lasts_an_hour(ann, forget, mailoutbox, later, client):
    make.pages(ann).post("/account/email/", {"email": "ann@crowd.invalid", "password": OLD})
    forget("ann")
    later(minutes=61)
    assert client.get(link_in(mailoutbox[0].body)).status_code == 404


def test_a_dead_mail_server_is_logged_and_holds_up_no_job(ann, forget, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    make.pages(ann).post("/account/email/", {"email": "ann@crowd.invalid", "password": OLD})
    forget("ann")
    assert f"The e-mail to user {ann.pk} was not sent: ConnectionRefusedError" in caplog.messages
    assert not Job.objects.exists()


def test_without_e_mail_the_page_says_whom_to_ask(client):
    page = client.post("/sign-in/forgot/", {"name": "ann"}).text
    assert ("Ask an admin" in page, "on its way" in page, "<form" in page) == (True, False, False)


def test_disabling_closes_every_way_in_and_enabling_opens_none_again(ann):
    ann.role = "admin"
    ann.save()
    admin, session, token = make.user("admin"), make.pages(ann), make.api(ann)
    worker = make.Worker(make.project(owner=ann))
    token.post("/api/v1/team/invitations/", {"role": "admin"})
    act(admin, ann, "reset-password")
    assert "Only another admin" in act(admin, admin, "disable").json()["detail"]
    assert act(admin, ann, "disable").json()["active"] is False
    assert "Enable it first" in act(admin, ann, "reset-password").json()["detail"]
    assert (worker.state(), Invitation.objects.count()) == ("working", 0)
    make.pages(admin).post(f"/users/{ann.pk}/enable/")
    assert (is_in(session), is_in(token), signs_in(OLD)) == (False, False, False)
    Client().post(act(admin, ann, "reset-password").json()["url"], {"password": NEW})
    assert signs_in(NEW)
