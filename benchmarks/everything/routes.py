"""Timing every route of the URL table. Each request is rolled back, and so meets the same rows."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.db import connection, transaction
from django.test import Client, TestCase, override_settings
from django.urls import URLResolver, get_resolver

from benchmarks.everything.cases import CASES, V1, Case, cases_for, elsewhere
from benchmarks.everything.scene import set_scene
from benchmarks.everything.timing import Timing, median_of, stopwatch
from metacrowd.accounts.models import User
from metacrowd.accounts.tokens import issue_token
from metacrowd.database import sql
from metacrowd.jobs.models import Job
from metacrowd.jobs.registry import HANDLERS
from metacrowd.projects.models import Chore, Project

METHODS, FIRST_BYTES, SLOW = ["GET", "POST", "PUT", "PATCH", "DELETE"], 2**18, 0.1
# Filling has timed the full run and the scores, and nothing may be sent to a webhook.
TIMED_JOBS = [
    "chore",
    "bonus",
    "difficulty",
    "credit_time",
    "pool_scores",
    "import",
    "plan",
    "experiment",
]
# Seconds. Undoing the deletion of five million answers would take a journal of over 60 GB.
LONGEST_CHORE = 45


class RefusedError(Exception):
    pass


def routes(patterns: list[Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for entry in patterns:
        route = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        else:
            yield route, entry.callback


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def time_routes(only: str, *, jobs: bool) -> Iterator[Timing]:
    """With `jobs`, time those that the requests queue in place of the requests."""
    if connection.vendor == "postgresql":
        sql("VACUUM")  # of what earlier runs have undone
    with override_settings(DEMO=True, ALLOWED_HOSTS=["testserver"]), undone():
        caller = Caller(*set_scene())
        for route, view in routes(get_resolver().url_patterns):
            for method in caller.methods_of(route, view):
                for listed in cases_for(method, route):
                    for case in [listed, *elsewhere(listed)]:
                        if re.search(only, case.name):
                            yield from caller.time_jobs(case) if jobs else [caller.time(case)]


class Caller:
    def __init__(self, people: dict[str, User], values: dict[str, Any]) -> None:
        self.people, self.values = people, values
        self.tokens = {role: issue_token(person, "timed") for role, person in people.items()}
        self.kind, self.busy, self.statements = "", 0.0, [(0.0, "")]

    def methods_of(self, route: str, view: Any) -> list[str]:
        """A page does not name its methods. It takes a POST if one is listed, or no GET works."""
        if endpoint := getattr(view, "cls", None):
            return [method for method in METHODS if hasattr(endpoint, method.lower())]
        with undone():
            if self._request(Case("GET", route, by="admin"))().status_code == 405:
                return ["POST"]
        return ["GET", *{c.method for c in CASES if c.route == route} - {"GET"}]

    def time(self, case: Case) -> Timing:
        try:
            seconds = median_of(lambda: self._once(case))
        except RefusedError as why:
            return Timing("", case.name, None, str(why))
        longest, statement = max(self.statements)
        note = f"{1000 * self.busy:,.0f} ms of processor, {len(self.statements) - 1:,} statements"
        if longest > SLOW:
            note += (
                f". {1000 * longest:,.0f} ms in {re.sub('^SELECT .*? FROM', '…', statement):.150}"
            )
        return Timing(self.kind, case.name, seconds, note)

    def time_jobs(self, case: Case) -> list[Timing]:
        if case.method == "GET" or not case.route.startswith(V1):
            return []
        seconds: dict[str, float] = {}
        notes: dict[str, str] = defaultdict(str)
        with undone():
            with TestCase.captureOnCommitCallbacks(execute=True):
                self._request(case)()
            while job := Job.objects.filter(name__in=TIMED_JOBS).first():
                if seconds.get(job.name, 0) > LONGEST_CHORE:
                    notes[job.name] = f"Stopped at {Chore.objects.get(pk=job.subject).progress:.0%}"
                    break
                job.delete()
                started = time.perf_counter()
                with TestCase.captureOnCommitCallbacks(execute=True):
                    HANDLERS[job.name].run(job.subject)
                seconds[job.name] = seconds.get(job.name, 0) + time.perf_counter() - started
        return [
            Timing("job", f"{name} after {case.name}", took, notes[name])
            for name, took in seconds.items()
        ]

    def _once(self, case: Case) -> float:
        def fetch() -> None:
            with TestCase.captureOnCommitCallbacks(execute=True):
                response = send()
            self._check(case, response)
            self.kind = "read" if case.method == "GET" else "write"
            if response.streaming:
                self.kind, size = "download", 0
                for piece in response.streaming_content:
                    if (size := size + len(piece)) >= FIRST_BYTES:
                        break
                response._iterator.close()  # as a client does that hangs up

        with undone():
            send, self.statements = self._request(case), [(0.0, "")]
            with connection.execute_wrapper(self._watch):
                began, seconds = time.process_time(), stopwatch(fetch)
                self.busy = time.process_time() - began
                return seconds

    def _watch(self, execute: Callable[..., Any], statement: str, *more: Any) -> Any:
        started = time.perf_counter()
        try:
            return execute(statement, *more)
        finally:
            self.statements.append((time.perf_counter() - started, statement))

    def _check(self, case: Case, response: Any) -> None:
        """A refusal is quick, so it must not pass for the real thing."""
        said = messages.get_messages(response.wsgi_request)
        if errors := [str(message) for message in said if message.level == messages.ERROR]:
            raise RefusedError(errors[0])
        if response.status_code >= 400 or "?next=" in response.get("Location", ""):
            raise RefusedError(f"{response.status_code} {getattr(response, 'data', '')!s:.200}")
        wrote = any(s.startswith(("INSERT", "UPDATE", "DELETE")) for _, s in self.statements)
        is_form = case.method == "POST" and not case.route.startswith(V1)
        if is_form and response.status_code == 200 and not wrote:
            raise RefusedError("The form came back, and nothing was stored.")

    def _request(self, case: Case) -> Callable[[], Any]:
        """Get ready, and return the function that sends the request."""
        values = self.values | {"project_id": self.values[case.project]}
        if case.route.startswith("join/prolific/"):
            values["code"] = values["study_code"]
        client, is_api = Client(raise_request_exception=False), case.route.startswith(V1)
        if is_api:
            client = Client(
                False, False, headers={"Authorization": f"Bearer {self.tokens[case.by]}"}
            )
        elif person := self.people.get(case.by):
            client.force_login(person, "metacrowd.accounts.sessions.Backend")
        project = Project.objects.get(pk=values["project_id"])
        if case.first:
            case.first(project)
        body = _filled(case.body(project) if callable(case.body) else case.body or {}, values)
        path = "/" + case.path.format_map(defaultdict(int, values))
        if case.method == "GET":
            return lambda: client.get(path)
        if case.as_form or not is_api:
            return lambda: client.post(path, body)
        return lambda: client.generic(case.method, path, json.dumps(body), "application/json")


def _filled(body: Any, values: dict[str, Any]) -> Any:
    if isinstance(body, dict):
        return {name: _filled(part, values) for name, part in body.items()}
    if isinstance(body, list):
        return [_filled(part, values) for part in body]
    return values[body[1:-1]] if isinstance(body, str) and body.startswith("{") else body
