"""A REST client. Its calls use the standard library, to take little of the cores that it shares."""

import json
import time
from collections.abc import Iterator, Sequence
from http.client import HTTPConnection, HTTPSConnection
from typing import IO, Any, Self
from urllib.parse import urlsplit

import httpx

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

    def upload(self, project: dict[str, Any], file: IO[bytes]) -> dict[str, int]:
        """Import a file, wait until it has landed, and return its counts."""
        path, token = f"projects/{project['id']}/imports/", self.headers["Authorization"]
        file.seek(0)
        with httpx.Client(headers={"Authorization": token}, timeout=600, trust_env=False) as client:
            reply = client.post(f"{self.url}/api/v1/{path}", files={"file": ("file", file)})
        path += f"{reply.raise_for_status().json()['id']}/"
        wait_for(lambda: self.call(path)["state"] != "running", 1800)
        if (ended := self.call(path))["state"] != "done":
            raise RuntimeError(f"The import failed: {ended}")
        return ended["counts"]

    def sign_in(self, private_link: str) -> None:
        """Go on as a browser does, with a session in place of the token."""
        self.connection.request("GET", urlsplit(private_link).path)
        (response := self.connection.getresponse()).read()
        sent = (line.partition(";")[0] for line in response.headers.get_all("Set-Cookie", []))
        cookies = dict(pair.split("=", 1) for pair in sent)
        del self.headers["Authorization"]
        self.headers["Cookie"] = "; ".join(map("=".join, cookies.items()))
        self.headers["X-CSRFToken"] = cookies["csrftoken"]

    def recruit(
        self,
        project: dict[str, Any],
        name: str,
        *,
        simulated: bool = True,
        in_browser: bool = False,
    ) -> Self:
        """As an admin, add a worker, and return their client once they have joined."""
        user = self.call("users/", {"name": name, "role": "worker", "simulated": simulated})
        worker = type(self)(self.url, user["token"])
        if in_browser:
            worker.sign_in(user["url"])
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
