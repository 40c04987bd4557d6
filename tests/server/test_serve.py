"""The commands, as real processes."""

import csv
import os
import random
import re
import shutil
import signal
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from benchmarks import servers
from benchmarks.client import Client
from benchmarks.loop import step_of
from benchmarks.replay import replay
from benchmarks.servers import METACROWD, wait_for
from tests.faults.processes import children, processes
from tests.operations.commands import metacrowd

TASKS = [{"text": f"post {n}"} for n in range(20)]
NO_JOBS = [*METACROWD, "serve", "--no-jobs"]
QUICK = {"METACROWD_JOB_PACE": "0.1"}


def browser(url, **options):
    return httpx.Client(base_url=url, follow_redirects=True, trust_env=False, timeout=60, **options)


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    return folder, metacrowd(folder, "add-user", "admin", "--role=admin").split()[-1]


@pytest.fixture
def token(migrated, tmp_path):
    """Give the test an installation, since a first start is slow, and return its admin's token."""
    shutil.copytree(migrated[0] / "home", tmp_path / "home")
    return migrated[1]


def begin_work(site, token):
    admin = Client(site.url, token)
    project = admin.open_project(TASKS)
    return admin, project, step_of(admin.recruit(project, "simulated"), project, 2)


@pytest.mark.parametrize("production", [False, True], ids=["SQLite", "PostgreSQL and Celery"])
def test_a_replayed_crowd_gets_the_librarys_labels(tmp_path, production):
    rng = random.Random(3)
    with (tmp_path / "answers.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["task", "worker", "label", "confidence"]]
            + [
                [task, worker, "true" if rng.random() < 0.9 else "false", rng.randint(0, 50)]
                for worker in range(12)
                for task in rng.sample(range(40), 30)
            ]
        )
    (tmp_path / "truth.csv").write_text("task,label\n0,true\n1,true\n2,true\n3,false\n")
    with servers.scratch_site(production=production) as site:
        outcome = replay(Client(site.url, site.add_user("admin", "admin")), tmp_path)
        assert "Traceback" not in site.log.read_text()
    assert (outcome.answers, outcome.mismatches) == (360, [])
    assert outcome.accuracy["majority"] == 0.75


def test_a_worker_that_one_runs_oneself_does_the_jobs_even_after_redis_was_down(tmp_path, token):
    port = servers.free_port()
    broker = f"redis://127.0.0.1:{port}/0"
    with ExitStack() as stack:
        site = stack.enter_context(servers.site(tmp_path, NO_JOBS, REDIS_URL=broker, **QUICK))
        admin, project, step = begin_work(site, token)
        assert step() == 2
        stack.enter_context(servers.redis(port))
        assert admin.call(f"projects/{project['id']}/labels/") == {
            "results": [],
            "next": None,
            "stale": True,
        }
        log = tmp_path / "celery.log"
        celery = [
            sys.executable,
            "-m",
            "celery",
            "-A",
            "metacrowd",
            "worker",
            "--beat",
            "-c1",
            "-linfo",
        ]
        stack.enter_context(
            servers.running(celery, lambda: "ready" in log.read_text(), log, env=site.environment)
        )
        assert len(admin.settled_labels(project)) == 2
        wait_for(lambda: re.search(r"metacrowd.run_job\S+ succeeded", log.read_text()))


def test_the_first_start_makes_a_private_key_and_a_link_that_works_behind_https(tmp_path):
    public = "https://crowd.example.org"
    with servers.site(tmp_path, NO_JOBS, METACROWD_URL=public) as site:
        path = re.search(rf"{public}(/welcome/\S+)", site.log.read_text())[1]
        client = browser(site.url, headers={"Origin": public, "Host": "crowd.example.org"})
        assert client.get("/healthz").json() == {"status": "ok"}
        secret = re.search(r"csrftoken=(\w+);.*Secure", client.get(path).headers["Set-Cookie"])[1]
        form = {"name": "first", "password": "a long enough phrase", "csrfmiddlewaretoken": secret}
        done = client.post(
            path, data=form, headers={"Cookie": f"csrftoken={secret}"}, follow_redirects=False
        )
        assert done.status_code == 302
        assert client.get(path).status_code == 404
    key = tmp_path / "home" / "secret_key"
    first_key = key.read_text()
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    with servers.site(tmp_path, NO_JOBS) as site:
        assert ("/welcome/" in site.log.read_text(), key.read_text()) == (False, first_key)


def test_kill_9_leaves_nothing_serving_and_loses_no_answer(tmp_path, token):
    with servers.site(tmp_path, **QUICK) as site:
        _, project, step = begin_work(site, token)
        assert step() == 2
        family = children(site.process)
        assert len(family) >= 3
        site.process.kill()
        wait_for(lambda: not family & set(processes()), 20)
        assert not servers.listens(site.port)
    with servers.site(tmp_path, **QUICK) as site:
        assert len(Client(site.url, token).settled_labels(project)) == 2


def test_killed_children_are_replaced(tmp_path, token):
    with servers.site(tmp_path, **QUICK) as site:
        for pid in (killed := children(site.process)):
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: len(children(site.process) - killed) >= 3 and servers.listens(site.port))
        admin, project, step = begin_work(site, token)
        assert step() == len(admin.settled_labels(project)) == 2


def test_a_port_in_use_and_bad_settings_get_one_plain_line(tmp_path, token):
    with servers.site(tmp_path, NO_JOBS) as site:
        for arguments, settings, cause in [
            (["serve", "--port", str(site.port)], {}, f"Cannot listen on 127.0.0.1:{site.port}"),
            (["add-user", "admin", "--role", "admin"], {}, "Someone has this name already"),
            (
                ["add-user", "a", "--role", "admin"],
                {"METACROWD_URL": "example.org"},
                "METACROWD_URL",
            ),
            (
                ["add-user", "a", "--role", "admin"],
                {"METACROWD_HOME": str(site.log)},
                "METACROWD_HOME",
            ),
        ]:
            run = subprocess.run(
                [*METACROWD, *arguments],
                env=site.environment | settings,
                capture_output=True,
                text=True,
                timeout=60,
            )
            [line] = run.stderr.splitlines()
            assert (run.returncode, cause in line) == (1, True)


def test_the_demo_is_filled_marked_and_kept_apart_from_real_data(tmp_path):
    real = tmp_path / "real.sqlite3"
    with servers.site(tmp_path, [*METACROWD, "demo"], DATABASE_URL=f"sqlite:///{real}") as site:
        links = dict(re.findall(r"Enter as (\w+): +(\S+)", site.log.read_text()))
        client = browser(site.url)
        assert client.get("/demo/admin/guess/").status_code == 404
        assert client.get(links["requester"]).text.count("Simulated crowd") == 2
        done = [client.get(f"/api/v1/projects/{n}/progress/").json() for n in (1, 2)]
        assert [(p["complete"], p["answers_collected"] > 100) for p in done] == [
            (True, True),
            (False, True),
        ]
        assert done[0]["workers"]["screened_out"] > 0
        pages = client.get(links["admin"]).text + client.get("/workers/?page=2").text
        assert pages.count(">Simulated<") == 31
        assert "Before you agree" in client.get(links["worker"]).text
    assert ([path.name for path in (tmp_path / "home").iterdir()], real.exists()) == (
        ["demo"],
        False,
    )


def test_manage_py_works_as_in_any_django_project(tmp_path):
    manage, env = (
        [sys.executable, Path(__file__).parents[2] / "manage.py"],
        servers.environment(tmp_path),
    )
    subprocess.run([*manage, "migrate", "-v0"], env=env, check=True)
    port = servers.free_port()
    command = [*manage, "runserver", "--noreload", str(port)]
    with servers.running(command, lambda: servers.listens(port), tmp_path / "log", env=env):
        client = browser(f"http://127.0.0.1:{port}")
        assert "Sign in" in client.get("/").text
        assert client.get("/static/site.css").headers["Content-Type"].startswith("text/css")


def test_clients_that_stall_in_mid_request_hold_up_nobody(tmp_path, token):
    with servers.site(tmp_path, NO_JOBS) as site, ExitStack() as stack:
        head = (
            "POST /api/v1/projects/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
            f"Authorization: Bearer {token}\r\n"
            "Content-Type: application/json\r\n\r\n{"
        )
        for _ in range(30):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            stalled.sendall(head.encode())
        assert browser(site.url).get("/healthz").status_code == 200
