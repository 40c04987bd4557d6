"""A REST client, on the standard library so that it takes little of the cores that it shares."""

import json
import time
from collections.abc import Iterator, Sequence
from http.client import HTTPConnection, HTTPSConnection
from typing import Any, Self
from urllib.parse import urlsplit

from benchmarks.servers import wait_for

IDLE_SECONDS = 5


class Client:
    """One user on one connection."""

    def __init__(self, url: str, token: str) -> None:
        self.url, parts = url, urlsplit(url)
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        self.connection = kind(parts.netloc, timeout=300)
        self.used = time.monotonic()
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, path: str, body: Any = None, method: str = "POST") -> Any:
        """GET a path under /api/v1/, or send a body to it."""
        method, data = ("GET", None) if body is None else (method, json.dumps(body).encode())
        if time.monotonic() - self.used > IDLE_SECONDS:
            self.connection.close()  # the server may have done so; the request opens another
        self.connection.request(method, f"/api/v1/{path}", data, self.headers)
        response = self.connection.getresponse()
        reply, self.used = response.read(), time.monotonic()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path} gave {response.status}: {reply.decode()}")
        return json.loads(reply)

    def rows(self, path: str) -> Iterator[dict[str, Any]]:
        while path:
            page = self.call(path)
            yield from page["results"]
            path = (page["next"] or "").partition("/api/v1/")[2]

    def open_project(self, tasks: Sequence[dict[str, Any]], **settings: Any) -> dict[str, Any]:
        usual = {"name": "Benchmark", "question": "Which?", "choices": ["yes", "no"]}
        project = self.call("projects/", usual | {"screening": "none"} | settings)
        for start in range(0, len(tasks), 10_000):
            self.call(f"projects/{project['id']}/tasks/", tasks[start : start + 10_000])
        return self.call(f"projects/{project['id']}/open/", {})

    def recruit(self, project: dict[str, Any], name: str, *, simulated: bool = True) -> Self:
        """As an admin, add a worker, and return their client once they have joined."""
        user = self.call("users/", {"name": name, "role": "worker", "simulated": simulated})
        worker = type(self)(self.url, user["token"])
        worker.call(
            f"projects/{project['id']}/join/", {"code": project["join_code"], "consent": True}
        )
        worker.connection.close()
        return worker

    def settled_labels(self, project: dict[str, Any]) -> list[dict[str, Any]]:
        """Return the labels, once every answer has been counted."""
        path = f"projects/{project['id']}/labels/"
        wait_for(lambda: not self.call(f"{path}?limit=1")["stale"], 300)
        return list(self.rows(path))
