import logging
import re
import ssl
import subprocess
import time
from datetime import timedelta
from ipaddress import ip_network

import httpx
import pytest
from django.utils import timezone
from standardwebhooks import Webhook

from benchmarks.servers import program, wait_for
from metacrowd.jobs.models import Job
from metacrowd.jobs.tasks import run_job
from metacrowd.results.models import Delivery
from metacrowd.results.webhooks import announce, delivering, network
from metacrowd.results.webhooks.managing import add_webhook, send_test
from tests import factories as make
from tests.results.receiver import receiving
from tests.results.scenes import call

pytestmark = pytest.mark.django_db


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with receiving() as server:
        yield server


@pytest.fixture
def hook(receiver):
    return add_webhook(project := make.project(), project.owner, receiver.url, ["task.finished"])


def attempted(delivery):
    delivering.deliver(delivery.webhook_id)
    delivery.refresh_from_db()
    return delivery.outcome, [(one["status"], one["text"]) for one in delivery.attempts]


def test_a_delivery_is_signed_and_logged_and_can_be_resent(receiver, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    project = make.project()
    made = call(project, "webhooks/", {"url": receiver.url})
    base = f"webhooks/{made['id']}/"
    sent = call(project, base + "test/", {})
    with receiving() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        delivering.deliver(made["id"])
    call(project, f"{base}deliveries/{sent['id']}/resend/", {})
    delivering.deliver(made["id"])
    logged = call(project, f"{base}deliveries/{sent['id']}/")
    assert [
        (headers["webhook-id"], Webhook(made["secret"]).verify(body, headers))
        for headers, body in receiver.received
    ] == [(sent["message_id"], logged["payload"])] * 2
    assert (logged["payload"]["data"], proxy.received) == ({"project": project.pk}, [])
    assert (logged["outcome"], [a["status"] for a in logged["attempts"]]) == (
        "delivered",
        [204] * 2,
    )
    assert call(project, base + "deliveries/?outcome=failed")["results"] == []
    assert made["secret"] not in f"{call(project, 'webhooks/')} {logged} {caplog.text}"


def test_failures_are_retried_over_days_under_one_id_and_then_given_up(receiver, hook, later):
    receiver.replies += [500, 307, 404, 429, 503] * 2
    delivery, waits = send_test(hook), []
    while attempted(delivery)[0] == "pending":
        assert delivering.due_webhooks() == []
        waits.append(delivery.next_at - timezone.now())
        later(seconds=waits[-1].total_seconds() + 1)
        assert delivering.due_webhooks() == [hook.pk]
    assert attempted(delivery) == ("failed", [(s, "") for s in [500, 307, 404, 429, 503] * 2])
    assert [headers["webhook-id"] for headers, _ in receiver.received] == [delivery.message_id] * 10
    shares = [wait / usual for wait, usual in zip(waits, delivering.WAITS, strict=True)]
    assert 0.75 < min(shares) < 0.99 < 1.01 < max(shares) < 1.2
    assert sum(waits, timedelta()) > timedelta(days=2)


def test_a_410_disables_the_webhook_until_it_is_enabled(receiver, hook):
    receiver.replies.append(410)
    first, second = send_test(hook), send_test(hook)
    assert (attempted(first), attempted(second)) == (("failed", [(410, "")]), ("pending", []))
    path = f"webhooks/{hook.pk}/"
    assert [call(hook.project, path)[field] for field in ("enabled", "gone")] == [False, True]
    assert "Enable it first" in call(hook.project, path + "test/", {})["detail"]
    url = f"/api/v1/projects/{hook.project_id}/{path}"
    assert make.api(hook.project.owner).patch(url, {"enabled": True}).json()["gone"] is False
    assert attempted(second) == ("delivered", [(204, "")])


def test_a_reply_that_drips_is_cut_off_and_an_endless_one_is_not_read(receiver, hook, monkeypatch):
    receiver.replies += ["flood", "drip"]
    assert attempted(send_test(hook)) == ("delivered", [(200, "x" * 500)])
    monkeypatch.setattr(network, "SECONDS", 0.3)
    assert attempted(send_test(hook)) == ("pending", [(None, "No reply within 0.3 seconds.")])


@pytest.mark.django_db(transaction=True)
def test_a_slow_receiver_holds_up_neither_the_job_nor_another_webhook(receiver, hook):
    receiver.replies.append("drip")
    slow, started = send_test(hook), time.monotonic()
    run_job(Job.objects.get(name="deliver").pk)
    wait_for(lambda: receiver.received)
    quick = send_test(
        add_webhook(hook.project, hook.project.owner, receiver.url, ["task.finished"])
    )
    run_job(Job.objects.get(name="deliver").pk)
    done = Delivery.objects.filter(outcome="delivered").values_list("pk", flat=True)
    assert wait_for(lambda: list(done.all())) == [quick.pk]
    assert attempted(slow) == ("pending", [])  # nor is it sent twice at once
    assert time.monotonic() - started < network.SECONDS
    receiver.released.set()
    wait_for(lambda: done.count() == 2)
    assert len(receiver.received) == 2


def test_a_delivery_whose_sender_died_comes_due_again(hook, later):
    delivery = send_test(hook)
    delivering._claim(hook.pk)
    assert delivering.due_webhooks() == []
    later(seconds=61)
    assert attempted(delivery) == ("delivered", [(204, "")])


def test_a_certificate_is_checked_against_the_name_and_not_the_address(
    receiver, tmp_path, monkeypatch
):
    pem, tls = tmp_path / "receiver.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    options = "req -x509 -newkey ed25519 -nodes -subj /CN=x -addext subjectAltName=DNS:good.invalid"
    command = [program("openssl"), *options.split(), "-keyout", pem, "-out", pem]
    subprocess.run(command, check=True, capture_output=True)
    tls.load_cert_chain(pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    monkeypatch.setattr(network, "_trust", network._trust.__wrapped__)
    monkeypatch.setattr(network, "resolve", lambda host: ["127.0.0.1"])
    with receiving(tls) as server:
        good, other = (
            network.post(f"https://{name}.invalid:{server.server_port}/", {}, b"{}")
            for name in ("good", "other")
        )
    assert (good, other.status, "Hostname mismatch" in other.text) == ((204, ""), None, True)


def test_the_log_is_pruned(hook, later):
    attempted(send_test(hook))
    later(days=31)
    fresh = send_test(hook)
    for webhook in delivering.webhooks_to_prune():
        delivering.prune(webhook)
    assert list(Delivery.objects.all()) == [fresh]


@pytest.mark.parametrize("by", ["owner's page", "owner's call", "admin's page", "admin's call"])
def test_a_held_webhook_keeps_its_events_until_it_is_resumed(receiver, hook, later, by):
    project, admin = hook.project, make.user("admin")
    project.webhooks.update(held=True)
    announce(project, "task.finished", {"tasks": []})
    path, owner = f"/projects/{project.pk}/webhooks/{hook.pk}/", make.pages(project.owner)
    assert "Resume it first" in owner.post(path + "test/", follow=True).text
    assert "1 webhook is held" in make.pages(admin).get("/jobs/").text
    later(days=31)
    assert (attempted(Delivery.objects.get()), receiver.received) == (("pending", []), [])
    if by == "owner's page":
        owner.post(path + "enable/")
    elif by == "owner's call":
        assert not make.api(project.owner).patch(f"/api/v1{path}", {"enabled": True}).json()["held"]
    elif by == "admin's page":
        make.pages(admin).post("/webhooks/resume/")
    else:
        assert make.api(admin).post("/api/v1/webhooks/resume/").json() == {"resumed": 1}
    delivering.prune(hook.pk)
    assert attempted(Delivery.objects.get())[0] == "delivered"


def test_the_pages_add_test_disable_and_delete(receiver):
    project = make.project()
    client, base = make.pages(project.owner), f"/projects/{project.pk}/webhooks/"
    assert "Give a whole address" in client.post(base, {"url": "x", "events": "task.finished"}).text
    added = client.post(base, {"url": receiver.url, "events": "task.finished"}).text
    hook = project.webhooks.get()
    assert (hook.secret in added, hook.secret in client.get(base).text) == (True, False)
    page = f"{base}{hook.pk}/"
    client.post(page, {"url": receiver.url, "events": "import.finished"})
    client.post(page + "test/")
    delivering.deliver(hook.pk)
    resend = re.search(r'action="([^"]+/resend/)"', client.get(page).text)[1]
    assert "Pending" in client.post(resend, follow=True).text
    client.post(page + "disable/")
    assert project.webhooks.values_list("events", "enabled").get() == (["import.finished"], False)
    client.post(page + "delete/")
    assert (project.webhooks.count(), Delivery.objects.count()) == (0, 0)


@pytest.fixture
def unplugged(monkeypatch):
    """Replace the resolver and the transport, so that nothing can connect, whatever is judged."""
    answers, requests = [], []

    def reply(request):
        requests.append(request)
        if request.url.host == "9.9.9.9":
            raise httpx.ConnectError("refused")
        return httpx.Response(204, stream=httpx.ByteStream(b""))

    monkeypatch.setattr(network, "resolve", lambda host: answers.pop(0))
    monkeypatch.setattr(network, "transport", lambda: httpx.MockTransport(reply))
    return answers, requests


PRIVATE = ["127.0.0.2", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"]
PRIVATE += ["0.0.0.0", "224.0.0.1", "::", "::1", "fe80::1%1", "fd00::1", "fec0::1", "ff0e::1"]
PRIVATE += ["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"]


def test_a_name_that_leads_to_a_private_address_is_refused(unplugged):
    answers, requests = unplugged
    for address in PRIVATE:
        answers.append([address])
        assert network.post("http://receiver.invalid/", {}, b"") == (None, network.PRIVATE), address
    assert requests == []


def test_the_address_that_was_judged_is_the_one_connected_to(unplugged, settings):
    answers, requests = unplugged
    settings.WEBHOOK_NETWORKS = [ip_network("10.1.0.0/16")]
    answers += [["10.2.0.1", "9.9.9.9", "2620:fe::9"], ["10.2.0.1", "10.1.0.1"]]
    for _ in range(2):
        assert network.post("https://receiver.invalid:8443/a?b", {}, b"").status == 204
    assert [(str(r.url), r.headers["Host"], r.extensions["sni_hostname"]) for r in requests] == [
        (f"https://{address}:8443/a?b", "receiver.invalid:8443", "receiver.invalid")
        for address in ("9.9.9.9", "[2620:fe::9]", "10.1.0.1")
    ]


def test_an_address_that_cannot_work_is_refused_when_it_is_given(unplugged):
    project = make.project()
    for url, cause in {
        "receiver.invalid/hook": "whole address",
        "ftp://receiver.invalid/": "whole address",
        "http://[": "whole address",
        "http://xn--/": "not a web address",
        "http://receiver.invalid:99999/": "A port is",
        "https://me:pw@receiver.invalid/": "name and password",
        "http://localhost/": "METACROWD_WEBHOOK_NETWORKS",
        "http://[fd00::1]/": "METACROWD_WEBHOOK_NETWORKS",
    }.items():
        assert cause in call(project, "webhooks/", {"url": url})["detail"], url
    replies = [call(project, "webhooks/", {"url": "https://receiver.invalid/"}) for _ in range(11)]
    assert (project.webhooks.count(), "may have 10" in replies[-1]["detail"]) == (10, True)
