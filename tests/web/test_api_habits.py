"""What every call of the API does alike."""

import re

import pytest
from drf_spectacular.generators import SchemaGenerator

from tests import factories as make
from tests.web.world import path_of

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def operations():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    return {(method, path): one for path in paths for method, one in paths[path].items()}


def test_every_list_is_named_as_one_and_is_paged(operations, world):
    clients, values = world
    names = [one["operationId"] for one in operations.values()]
    assert len(set(names)) == len(names)
    assert [name for name in names if not re.fullmatch("[a-z_]+", name)] == []
    lists = [path for (_, path), one in operations.items() if one["operationId"].endswith("_list")]
    assert len(lists) > 25
    for path in lists:
        address = path_of(f"GET {path[1:]}".replace("{", "<").replace("}", ">"), values)
        first = clients["admin"].get(f"{address}?limit=1").json()
        assert len(first["results"]) <= 1, path
        if first["next"]:
            assert clients["admin"].get(first["next"]).json()["results"] != first["results"], path
        errors = clients["admin"].get(f"{address}?limit=1&limit=2&nope=").json()["errors"]
        assert [error["field"] for error in errors] == ["limit", "nope"], path


def test_every_call_is_in_a_group_that_is_described(operations, settings):
    described = {tag["name"] for tag in settings.SPECTACULAR_SETTINGS["TAGS"]}
    assert {tag for one in operations.values() for tag in one["tags"]} == described


def test_a_bare_action_refuses_a_body_that_it_would_ignore():
    project = make.project()
    refused = make.call(project, "post", "close/", {"when": "tomorrow"})
    assert (refused.status_code, refused.json()["detail"]) == (400, "This call takes no body.")
    assert make.call(project, "get").json()["status"] == "open"
    path, key = f"/api/v1/projects/{project.pk}/close/", {"Idempotency-Key": "once"}
    assert make.api(project.owner).post(path, {}, headers=key).json()["status"] == "closed"


def test_a_bad_task_is_named_in_the_errors_field():
    reply = make.call(make.draft(), "post", "tasks/", [{"text": "a"}, {"text": "b", "gold": "?"}])
    assert [error["field"] for error in reply.json()["errors"]] == ["[1]"]


def test_too_few_words_are_blamed_on_the_field_that_was_sent():
    body = {"language": "de", "name": "Deutsch", "words": ["Haus"]}
    reply = make.api(make.user("admin")).post("/api/v1/memory-test/lists/", body).json()
    assert [error["field"] for error in reply["errors"]] == ["words"]


def test_a_row_about_a_worker_has_their_id_and_a_time_that_can_be_sent_back():
    worker = make.Worker(project := make.project())
    worker.do(1)
    rows = {
        name: make.call(project, "get", f"{name}/").json()["results"][0]
        for name in ("answers", "decisions", "ledger")
    }
    assert [row["worker_id"] for row in rows.values()] == [worker.user.pk] * 3
    since = make.call(project, "get", f"answers/?since={rows['answers']['answered_at']}").json()
    assert since["results"] == [rows["answers"]]
