"""A real server behind the nginx configuration of the docs, with only its public address set."""

import re
import sqlite3
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from benchmarks import servers
from tests.results.receiver import receiving

ROOT = Path(__file__).parents[2]
PASSWORD = "a-planted-passphrase"
PROJECT = {"name": "P", "question": "Well?", "choices": ["yes", "no"], "screening": "none"}
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def configuration(folder, plain, secure, upstream):
    text = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/security.md").read_text(), re.S)[1]
    for documented, here in {
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "/etc/letsencrypt/live/crowd.example.org": str(folder),
        "/var/log/nginx": str(folder),
        "https://crowd.example.org": f"https://127.0.0.1:{secure}",
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
    }.items():
        assert documented in text
        text = text.replace(documented, here)
    paths = "".join(f"{kind}_temp_path {folder};" for kind in TEMPORARY)
    start = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    return f"{start} http {{ access_log {folder}/access.log; {paths} {text} }}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    nginx, folder = servers.program("nginx", "/usr/sbin/nginx"), tmp_path_factory.mktemp("nginx")
    certificate = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    openssl = [servers.program("openssl"), *certificate.split()]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    plain, secure = servers.free_port(), servers.free_port()
    url, trust = f"https://127.0.0.1:{secure}", ssl.create_default_context()
    trust.load_verify_locations(folder / "fullchain.pem")

    def browser(**options):
        usual = {"verify": trust, "trust_env": False, "timeout": 60, "follow_redirects": True}
        return httpx.Client(base_url=url, headers={"Origin": url}, **usual | options)

    with servers.site(folder, METACROWD_URL=url, METACROWD_WEBHOOK_NETWORKS="127.0.0.1") as server:
        (folder / "nginx.conf").write_text(configuration(folder, plain, secure, server.port))
        command = [nginx, "-c", str(folder / "nginx.conf"), "-e", "stderr"]
        with servers.running(command, lambda: servers.listens(secure), folder / "nginx.log"):
            first = link_in(server.log.read_text(), "welcome")
            post(admin := browser(), first, name="root", password=PASSWORD)
            token = re.search(r"mc_[\w-]+", post(admin, "/account/", name="test").text)[0]
            (api := browser()).headers["Authorization"] = f"Bearer {token}"
            yield SimpleNamespace(
                server=server,
                folder=folder,
                plain=f"http://127.0.0.1:{plain}",
                url=url,
                browser=browser,
                api=api,
                token=token,
            )


def link_in(text, kind):
    return re.search(rf"/{kind}/[\w/-]+/", text)[0]


def post(browser, path, **form):
    browser.get(path)
    return browser.post(path, data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def call(site, path, body=None, method="POST"):
    return site.api.request(method, f"/api/v1/{path}", json=body).raise_for_status().json()


def test_the_deployment_check_finds_nothing(site):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level=DEBUG"]
    done = subprocess.run(command, env=site.server.environment, capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "System check identified no issues (2 silenced).\n")


def test_someone_signs_in_and_posts_a_form(site):
    browser = site.browser()
    start = browser.get(f"{site.plain}/team/")
    assert start.url == f"{site.url}/sign-in/?next=/team/"
    assert start.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    post(browser, "/sign-in/", username="root", password=PASSWORD)
    assert {cookie.name: cookie.secure for cookie in browser.cookies.jar} == {
        "csrftoken": True,
        "metacrowd": True,
    }
    assert f"{site.url}/welcome/" in post(browser, "/team/", role="requester").text
    browser.headers["Origin"] = "https://elsewhere.invalid"
    assert post(browser, "/team/", role="admin").status_code == 403


def test_only_a_request_said_to_be_plain_is_redirected(site):
    def get(path, **headers):
        reply = httpx.get(site.server.url + path, headers=headers, trust_env=False, timeout=60)
        return reply.status_code, reply.headers.get("Location")

    plain = {"X-Forwarded-Proto": "http"}
    assert get("/sign-in/") == get("/healthz") == get("/healthz", **plain) == (200, None)
    assert get("/sign-in/", **plain) == (301, f"{site.url}/sign-in/")


def test_a_large_upload_goes_in_and_a_download_comes_out(site):
    base = f"projects/{call(site, 'projects/', PROJECT)['id']}/"
    file = {"file": ("tasks.csv", b"text\n" + b"a long line of text\n" * 100_000)}
    sent = site.api.post(f"/api/v1/{base}imports/", files=file, data={"preview": "true"})
    assert (sent.status_code, sent.json()["size"]) == (201, 2_000_005)
    download = site.api.get(f"/api/v1/{base}answers.csv")
    assert (download.headers["Transfer-Encoding"], "worker" in download.text) == ("chunked", True)


def test_a_forged_address_does_not_escape_a_lock(site):
    guesser, statuses = site.browser(), []
    for n in range(10):
        guesser.headers["X-Forwarded-For"] = f"192.0.2.{n}"
        statuses.append(post(guesser, "/sign-in/", username="other", password="x").status_code)
    assert statuses == [200] * 9 + [429]


@contextmanager
def without_tables(site, *tables):
    """Have the server meet faults that it does not expect."""
    file = site.folder / "home/metacrowd.sqlite3"
    with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as database:
        database.executescript("".join(f"ALTER TABLE {t} RENAME TO gone_{t};" for t in tables))
        yield
        database.executescript("".join(f"ALTER TABLE gone_{t} RENAME TO {t};" for t in tables))


def test_no_secret_reaches_a_log(site):
    project = call(site, "projects/", PROJECT)
    base, join = f"projects/{project['id']}/", f"/join/{project['join_code']}/"
    call(site, base + "tasks/", [{"text": "A post"}])
    call(site, base + "open/")
    worker = call(site, "users/", {"name": "w", "role": "worker"})
    colleague = call(site, "users/", {"name": "r", "role": "requester"})
    reset = call(site, f"users/{colleague['id']}/reset-password/")["url"]
    invitation = call(site, "team/invitations/", {"role": "admin"})["url"]
    prolific = {"completed_code": "DONE", "verification": "token", "token": "planted-prolific"}
    call(site, base + "prolific/", prolific, "PUT")
    with receiving() as receiver:
        receiver.replies.append(500)
        hook = call(site, base + "webhooks/", {"url": f"{receiver.url}/planted-path"})
        call(site, f"{base}webhooks/{hook['id']}/test/")
        servers.wait_for(lambda: receiver.received)
    links = [worker["url"], reset, invitation, join]
    browser = site.browser(follow_redirects=False)
    browser.get(worker["url"])
    secrets = [link.split("/")[-2] for link in links] + [*browser.cookies.values()]
    secrets += [site.token, worker["token"], hook["secret"], PASSWORD, "planted-"]

    def statuses():
        stranger = site.browser()
        return [
            *(stranger.get(link).status_code for link in [*links[1:], links[0]]),
            post(site.browser(), "/sign-in/", username=PASSWORD, password=PASSWORD).status_code,
            site.api.put(f"/api/v1/{base}prolific/", json=prolific).status_code,
        ]

    for link in links:
        refusals = [
            browser.get(f"{link}more/?token={site.token}"),
            site.browser().post(link, data={"password": PASSWORD}, headers={"Origin": "null"}),
            browser.get(link, headers={"Host": "unknown.invalid"}),
            browser.get("/api/v1/users/", headers={"Authorization": f"Bearer {worker['token']}"}),
            browser.get("/api/v1/users/", headers={"Authorization": f"Bearer {site.token}x"}),
        ]
        assert [reply.is_client_error for reply in refusals] == [True] * 5
    assert statuses() == [200] * 6
    with without_tables(site, "accounts_user", "accounts_invitation", "recruitment_invite"):
        assert statuses() == [500] * 6
    log = site.server.log.read_text()
    assert log.count("no such table") >= 6
    log += "".join(f.read_text() for f in site.folder.glob("*.log") if f != site.server.log)
    assert [secret for secret in secrets if secret in log] == []
