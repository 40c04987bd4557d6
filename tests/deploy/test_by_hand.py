"""The compose file's own commands, environment and health checks, run with no Docker engine.

Only addresses and folders are changed: all listens on loopback, and Caddy signs for itself.
"""

import json
import os
import re
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import httpx
import psycopg
import pytest
from celery import Celery

from benchmarks import servers
from benchmarks.client import Client
from benchmarks.servers import free_port, listens, program, running, wait_for
from tests.deploy import files

JOBS = "prompt", "long", "beat"
MANUAL = "docs/deploy.md"


class Stack:
    def __init__(self, folder, exits):
        self.folder, self.exits, self.processes = folder, exits, {}
        self.ports = {usual: free_port() for usual in (443, 2019, 6379, 8000)}
        self.url = f"https://localhost:{self.ports[443]}"
        files.make_env(files.checkout(folder), self.url)
        self.services = files.services(folder, COMPOSE_PROFILES="proxy")
        database = exits.enter_context(servers.postgres())
        self.ports[5432] = urlsplit(database).port
        made = self.services["postgres"]["environment"]
        with psycopg.connect(database, autocommit=True) as connection:
            connection.execute(f"CREATE USER {made['POSTGRES_USER']}")
            connection.execute(
                f"CREATE DATABASE {made['POSTGRES_DB']} OWNER {made['POSTGRES_USER']}"
            )

    def local(self, text):
        text = re.sub(r"\b(postgres|redis|web)(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        return re.sub(
            r"\b(2019|5432|6379|8000)\b", lambda port: str(self.ports[int(port[0])]), text
        )

    def options(self, name):
        (home := self.folder / name).mkdir(exist_ok=True)
        given = dict(line.split("=") for line in files.instructions("ENV"))
        given |= {k: self.local(v) for k, v in self.services[name]["environment"].items()}
        given |= dict.fromkeys(["METACROWD_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(home))
        given["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        given |= {"PGPORT": str(self.ports[5432]), "no_proxy": "*", "METACROWD_JOB_PACE": "0.2"}
        return {"env": servers.environment(home) | given, "cwd": home}

    def start(self, name, *more):
        command = [*map(self.local, self.services[name].get("command", [])), *more]
        log = self.folder / f"{name}.log"
        self.processes[name] = self.exits.enter_context(
            running(command, lambda: True, log, **self.options(name))
        )

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def run(self, name, *command):
        return subprocess.run(command, capture_output=True, text=True, **self.options(name))

    def healthy(self, name):
        check = map(self.local, files.health_check(self.services[name]))
        return self.run(name, *check).returncode == 0

    def is_up(self, name):
        """Ask cheaply first. A check starts a process, and a ping that is early waits 10 s."""
        if name not in ("prompt", "long"):
            return name != "web" or listens(self.ports[8000])
        broker = self.options(name)["env"]["REDIS_URL"]
        with Celery(broker=broker, set_as_current=False) as app:
            return app.control.ping([f"{name}@{socket.gethostname()}"], timeout=0.3)

    def await_health(self, name):
        process = self.processes[name]
        for check in (self.is_up, self.healthy):
            wait_for(lambda check=check: process.poll() is not None or check(name), 120)
        assert process.poll() is None, self.log(name)

    def start_proxy(self):
        caddyfile = "--config", self.folder / "deploy/Caddyfile"
        adapted = self.run("proxy", program("caddy"), "adapt", *caddyfile)
        assert adapted.returncode == 0, adapted.stderr
        config = json.loads(adapted.stdout)
        [server] = config["apps"]["http"]["servers"].values()
        server["listen"] = [f"127.0.0.1:{self.ports[443]}"]
        server["automatic_https"] = {"disable_redirects": True}
        config["admin"] = {"listen": f"127.0.0.1:{self.ports[2019]}"}
        config["apps"]["tls"] = {
            "automation": {"policies": [{"issuers": [{"module": "internal"}]}]}
        }
        config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
        (path := self.folder / "caddy.json").write_text(json.dumps(config))
        self.start("proxy", program("caddy"), "run", "--config", str(path))


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    for needed in ("redis-server", "caddy", "wget", "pg_isready"):
        program(needed)
    with ExitStack() as exits:
        stack = Stack(tmp_path_factory.mktemp("deploy"), exits)
        assert not any(map(stack.healthy, ["redis", "web", "proxy", "beat"]))
        assert stack.healthy("postgres")
        stack.start("redis", "--bind", "127.0.0.1", "--port", str(stack.ports[6379]))
        stack.start("web")
        stack.await_health("redis")
        stack.await_health("web")
        stack.start_proxy()
        for name in JOBS:
            stack.start(name)
        for name in ("proxy", *JOBS):
            stack.await_health(name)
        yield stack
        for process in reversed(stack.processes.values()):
            if process is not stack.processes["redis"]:
                process.terminate()  # all at once, which is quicker


@pytest.fixture(scope="module")
def browser(stack):
    root = stack.folder / "proxy/caddy/pki/authorities/local/root.crt"
    wait_for(lambda: "certificate obtained" in stack.log("proxy") and listens(stack.ports[443]))
    trust = ssl.create_default_context(cafile=root)
    with httpx.Client(base_url=stack.url, verify=trust, trust_env=False, timeout=60) as client:
        yield client


def test_beat_stays_healthy_only_by_ticking(stack):
    beat = stack.processes["beat"]
    beat.send_signal(signal.SIGSTOP)
    os.utime(stack.folder / "beat/pulse", (0, time.time() - 120))
    stalled = stack.healthy("beat")
    beat.send_signal(signal.SIGCONT)
    assert not stalled
    stack.await_health("beat")


def test_the_link_in_the_log_makes_the_first_admin_over_https(stack, browser):
    link = wait_for(lambda: re.search(r"one-time link: (\S+)", stack.log("web")))[1]
    page = browser.get(link, follow_redirects=True)
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    for field in re.findall(r'<input type="(?:text|password)" name="(\w+)"', page.text):
        form[field] = "plum orchard lantern" if "password" in field else "ada"
    reply = browser.post(page.url, data=form, headers={"Origin": stack.url}, follow_redirects=True)
    assert (reply.url, "Sign out" in reply.text) == (f"{stack.url}/", True)
    assert {cookie.secure for cookie in browser.cookies.jar} == {True}
    style = browser.get(re.search(r'href="(\S+/site\.css)"', reply.text)[1])
    assert [one.headers.get("Content-Encoding") for one in (reply, style)] == [None, "gzip"]


def test_a_project_goes_from_tasks_to_labels(stack, browser):
    made = stack.run("web", "metacrowd", "add-user", "grace", "--role", "admin")
    admin_url = f"http://127.0.0.1:{stack.ports[8000]}"
    admin = Client(admin_url, made.stdout.splitlines()[-1])
    truth = {f"t{n}": ("yes", "no")[n % 2] for n in range(6)}
    tasks = [{"task": task, "text": label} for task, label in truth.items()]
    project = admin.open_project(tasks, answers_per_task=2)
    assert project["join_url"].startswith(f"{stack.url}/")
    for name in ("first", "second"):
        headers, answers = admin.recruit(project, name).headers, []
        for _ in range(len(truth) + 1):
            body, path = {"answers": answers, "want": 1}, f"/api/v1/projects/{project['id']}/work/"
            held = browser.post(path, json=body, headers=headers).json()["tasks"]
            answers = [{"lease": t["lease"], "label": t["posts"][0], "confidence": 5} for t in held]
    labels = {row["task"]: (row["label"], row["answers"]) for row in admin.settled_labels(project)}
    assert labels == {task: (label, 2) for task, label in truth.items()}


def test_redis_wants_its_password_and_evicts_nothing(stack):
    ask = "redis-cli", "-p", str(stack.ports[6379]), "config", "get", "maxmemory-policy"
    assert stack.run("redis", *ask).stdout.split() == ["maxmemory-policy", "noeviction"]
    assert "NOAUTH" in stack.run("web", *ask).stdout


def test_the_backup_in_the_manual_holds_the_key_that_restoring_needs(stack):
    [words] = re.findall(
        r"exec -T web (metacrowd backup .*)", (files.ROOT / "deploy/backup").read_text()
    )
    done = stack.run("web", *words.replace("/data/", "").split())
    assert done.returncode == 0, done.stderr
    with ZipFile(stack.folder / "web/backup.zip") as backup:
        key = backup.read("secret_key").decode()
    assert key == stack.services["web"]["environment"]["METACROWD_SECRET_KEY"]
