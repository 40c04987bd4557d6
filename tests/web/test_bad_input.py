import json

import pytest
from django.core.management import call_command

from tests import factories as make
from tests.web.odd_values import variations

pytestmark = pytest.mark.django_db


def test_no_body_gives_a_500_and_every_error_names_a_cause():
    worker = make.Worker(make.project(tasks=50))
    project, admin = worker.project, make.api(make.user("admin"))
    base, given = f"projects/{project.pk}/", make.answer(worker.take()[0], revision=0, skip=False)
    settings = {"name": "n", "question": "q", "instructions": "i", "choices": ["a", "b"]}
    settings |= {
        "answers_per_task": 1,
        "method": "majority",
        "min_accuracy": 0.5,
        "min_auroc2": 0.5,
    }
    for client, method, path, body in [
        (admin, "POST", "users/", {"name": "n", "role": "worker", "simulated": False}),
        (admin, "POST", "projects/", settings),
        (admin, "PATCH", f"projects/{make.draft(gold=2).pk}/", settings),
        (
            admin,
            "POST",
            base + "tasks/",
            [{"task": "a", "text": "b", "gold": "no"}, {"posts": ["c"]}],
        ),
        (worker.api, "POST", base + "join/", {"code": project.join_code, "consent": True}),
        (worker.api, "POST", base + "work/", {"answers": [given], "want": 1}),
        (worker.api, "POST", "memory-test/", {"answers": [given], "want": 1, "studied": 0}),
    ]:
        for odd in variations(body):
            response = client.generic(
                method, f"/api/v1/{path}", json.dumps(odd), "application/json"
            )
            assert response.status_code in (200, 201) or response.json()["errors"][0]["message"]


@pytest.mark.parametrize(
    ("body", "kind", "status", "cause"),
    [
        ("{", "application/json", 400, "JSON parse error"),
        (b"\xff\xfe", "application/json", 400, "JSON parse error"),
        ("[" * 100_000, "application/json", 400, "nested too deeply"),
        ("name=x", "text/plain", 415, "Unsupported media type"),
        (" " * (2**20 + 1), "application/json", 413, "1 MB at most"),
    ],
    ids=["cut short", "not UTF-8", "deep", "not JSON", "large"],
)
def test_a_body_that_cannot_be_read_gets_the_cause(settings, body, kind, status, cause):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
    response = make.api(make.user()).generic("POST", "/api/v1/projects/", body, kind)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_an_unknown_host_is_told_which_setting_is_missing(client):
    assert "METACROWD_URL" in client.get("/", HTTP_HOST="crowd.example.org").text


def test_the_schema_is_valid_and_describes_every_call(tmp_path):
    file = tmp_path / "schema.json"
    call_command("spectacular", "--validate", "--fail-on-warn", format="openapi-json", file=file)
    paths = json.loads(file.read_text())["paths"]
    work = paths["/api/v1/projects/{project_id}/work/"]["post"]
    assert (set(work["responses"]), {"token": []} in work["security"]) == (
        {"200", "4XX", "503"},
        True,
    )
    assert all(call["summary"] for path in paths.values() for call in path.values())


def test_nothing_that_a_client_sends_is_ignored_in_silence():
    project = make.project()
    client, base = make.api(project.owner), f"/api/v1/projects/{project.pk}/"
    assert client.get(base + "labels.csv?method=majority").json()["errors"][0]["field"] == "method"
    assert client.patch(base, {"status": "closed"}).json()["errors"][0]["field"] == "status"
    assert "slash at the end" in client.post("/api/v1/projects", {}).json()["detail"]
