"""Markup in every field that a user fills stays text, wherever it is shown."""

import re
from html.parser import HTMLParser

import pytest
from django.test import Client

from metacrowd.accounts.people import add_user
from metacrowd.pretests.scores import score_workers
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.models import Project, WordList
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make
from tests.imports import files
from tests.web.routes import TABLE
from tests.web.world import path_of, plant

POLICY = {
    *("default-src 'self'", "img-src 'self' data:", "base-uri 'none'", "form-action 'self'"),
    *("frame-ancestors 'none'", "object-src 'none'"),
}
FIELDS = [
    *("owner", "worker", "project", "question", "instructions", "consent", "yes", "no", "task"),
    *("post", "topic", "difficulty", "column", "cell", "file", "imported", "problem", "report"),
    *("reason", "note", "token", "hook", "reply", "list", "search", "own"),
]


def evil(field):
    """Leaves an attribute, a script or a chart, and then makes an element."""
    return f"\"'></script><x-{field} onx=1>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults, self.text, self.charts = [], "", 0
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        self.text += "".join(given.values())
        self.charts += tag == "svg"
        inline = tag == "script" and not (given.get("src") or "json" in given.get("type", ""))
        if inline or tag == "style" or tag.startswith("x-"):
            self.faults.append(tag)
        self.faults += [
            (tag, name)
            for name, value in given.items()
            if name.startswith("on") or name == "style" or value.startswith("javascript:")
        ]

    def handle_data(self, data):
        self.text += data


def hostile_world():
    owner = add_user(evil("owner"), "admin")
    api, yes, no = make.api(owner), evil("yes"), evil("no")

    def post(path, body):
        reply = api.post(f"/api/v1/{path}", body)
        assert reply.status_code < 300, reply.text
        return reply.json()

    settings = {name: f"{evil(name)} [a](javascript:b)" for name in ("instructions", "consent")}
    settings |= {"name": evil("project") + "\r\nX-Evil: 1/../", "question": evil("question")}
    settings |= {"choices": [yes, no], "screening": "none", "answers_per_task": 3}
    settings |= {"pay_per_answer": "0.1", "currency": "<x-c>", "entry": "link"}
    project = Project.objects.get(pk=post("projects/", settings)["id"])
    base = f"projects/{project.pk}/"
    header = ["task", "text", "gold", "topic", "difficulty", evil("column"), "worker", "label"]
    rows = [
        [
            *(f"{evil('task')}{n}", f"{evil('post')}{n}", [yes, no, ""][n % 3], evil("topic")),
            *(evil("difficulty"), evil("cell"), evil("imported"), yes),
        ]
        for n in range(45)
    ]
    for table in ([header, ["t", "p", evil("problem"), *rows[0][3:]]], [header, *rows]):
        name = evil("file").replace("/", "") + ".csv"  # Django keeps only what follows a slash
        files.send(project, [files.attached(files.delimited(table), name)])
    files.post(project, files.delimited([header, *rows]), preview=True)
    post(base + "tasks/", [{"text": "With its own choices", "choices": [evil("own"), "other"]}])
    project = set_status(project, "open")
    worker = make.Worker(project, add_user(evil("worker"), "worker"))
    broken, *tasks = worker.take(4)
    worker.send({"lease": broken["lease"], "skip": True, "report": evil("report")})
    while tasks := worker.take(5):
        worker.send(
            *(make.answer(t, t["choices"][t["lease"] % 2], 4 + t["lease"] % 3 // 2) for t in tasks)
        )
    values = plant(worker)
    post(f"{base}workers/{worker.user.pk}/pause/", {"reason": evil("reason")})
    project.invites.update(note=evil("note"))
    post("tokens/", {"name": evil("token"), "project": project.pk})
    WordList.objects.update(name=evil("list"))
    project.webhooks.update(url=f"https://receiver.invalid/{evil('hook')}")
    attempt = {"at": "2030-01-01T00:00:00Z", "status": 500, "text": evil("reply"), "ms": 1}
    project.webhooks.get().deliveries.update(attempts=[attempt])
    aggregate_project(project.pk)
    score_workers(project.pk)
    return project, worker, values


def paths(project, values, role):
    rows = [row for row, roles in TABLE.items() if row.startswith("GET") and role in roles]
    found = {path_of(row, values) for row in rows if "schema" not in row}
    if role == "admin":
        found |= {f"/projects/{project.pk}/imports/{one.pk}/" for one in project.imports.all()}
        found |= {f"/workers/{pk}/" for pk in project.answers.values_list("worker", flat=True)}
        for page in (f"/projects/{project.pk}/{tab}/" for tab in ("tasks", "labels", "workers")):
            found |= {f"{page}?search={evil('search')}", f"{page}?{evil('search')}"}
    return sorted(found)


@pytest.mark.django_db(transaction=True)  # or the audit log would be empty
def test_users_text_stays_text(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    project, worker, values = hostile_world()
    clients = {"admin": make.pages(project.owner), "worker": make.pages(worker.user)}
    shown, charts, downloads = "", 0, 0
    for role, client in (clients | {"stranger": Client()}).items():
        for path in paths(project, values, role):
            reply = client.get(path)
            body = reply.getvalue()
            assert reply["X-Content-Type-Options"] == "nosniff", path
            assert "<" not in str(reply.headers) and "X-Evil" not in reply, path
            if name := reply.get("Content-Disposition"):
                assert re.fullmatch(r'(attachment|inline); filename="\w[\w.-]*"', name), path
                downloads += 1
            if reply.get("Content-Type", "").startswith("text/html"):
                page = Page(body.decode())
                policy = (
                    reply["Content-Security-Policy"].replace(" https:", "").replace(" http:", "")
                )
                assert page.faults == [], path
                assert {frozenset(p.split()) for p in policy.split(";")} == as_sets(POLICY), path
                shown, charts = shown + page.text, charts + page.charts
    assert [field for field in FIELDS if f"<x-{field} onx=1>" not in shown] == []
    assert charts >= 4
    assert downloads >= 20


def as_sets(directives):
    return {frozenset(directive.split()) for directive in directives}


@pytest.mark.django_db
def test_every_kind_of_error_carries_the_policy(settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    replies = {
        400: Client().get("/", HTTP_HOST="unknown.invalid"),
        403: Client(enforce_csrf_checks=True).post("/sign-in/"),
        404: Client().get(f"/{evil('path')}"),
        405: Client().get("/sign-out/"),
        413: Client().post("/sign-in/", {"username": "x" * 200}),
    }
    for status, reply in replies.items():
        assert (reply.status_code, Page(reply.text).faults) == (status, [])
        assert as_sets(reply["Content-Security-Policy"].split(";")) == as_sets(POLICY)
