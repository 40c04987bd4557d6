import tracemalloc

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response
from rest_framework.test import APIRequestFactory, force_authenticate

from metacrowd.accounts.access import Endpoint
from metacrowd.accounts.models import Retry, User
from metacrowd.projects.models import Project
from tests import factories as make
from tests.threads import at_once

pytestmark = pytest.mark.django_db
SETTINGS = {"name": "n", "question": "q", "choices": ["a", "b"]}


def post(client, path, body, key="key-1"):
    return client.post(f"/api/v1/{path}", body, HTTP_IDEMPOTENCY_KEY=key)


def test_tasks_sent_again_get_the_first_reply_until_the_key_expires(later):
    project = make.draft()
    client, path = make.api(project.owner), f"projects/{project.pk}/tasks/"
    first = post(client, path, [{"task": "a", "text": "b"}])
    again = post(client, path, [{"text": "b", "task": "a"}])
    assert (again.status_code, again.json()) == (201, first.json())
    assert [reply.get("Idempotent-Replayed") for reply in (first, again)] == [None, "true"]
    later(hours=25)
    assert post(client, path, [{"task": "a", "text": "b"}]).json()["unchanged"] == 1
    assert (first.json()["created"], Retry.objects.count()) == (1, 1)


def test_a_key_belongs_to_one_user_and_one_request():
    client = make.api(make.user())
    made = post(client, "projects/", SETTINGS).json()
    for path, body in [("projects/", SETTINGS | {"name": "m"}), ("tokens/", SETTINGS)]:
        refused = post(client, path, body)
        assert refused.status_code == 422
        assert refused.json()["errors"][0]["field"] == "Idempotency-Key"
    assert post(make.api(make.user()), "projects/", SETTINGS).json()["id"] != made["id"]
    assert "255 plain" in post(client, "projects/", SETTINGS, "x" * 256).json()["detail"]
    assert Project.objects.count() == 2


def test_a_refusal_leaves_the_key_free():
    client = make.api(make.user())
    assert [post(client, "projects/", body).status_code for body in ({}, SETTINGS)] == [400, 201]


def test_a_secret_is_replayed_but_not_stored_in_clear():
    client, body = make.api(make.user("admin")), {"name": "ann", "role": "worker"}
    made = post(client, "users/", body).json()
    assert (post(client, "users/", body).json(), User.objects.count()) == (made, 2)
    stored = str(Retry.objects.values().get())
    assert [text for text in (made["token"], made["url"], "key-1") if text in stored] == []


@pytest.mark.django_db(transaction=True)
def test_of_requests_at_once_only_one_is_carried_out():
    clients = [make.api(owner) for owner in [make.user()] * 6]
    connection.close()
    replies = at_once(*(lambda c=client: post(c, "projects/", SETTINGS) for client in clients))
    made = Project.objects.get()
    assert {(r.status_code, r.json().get("id"), r.get("Retry-After")) for r in replies} - {
        (409, None, "1")
    } == {(201, made.pk, None)}


class Upload(Endpoint):
    parser_classes = [MultiPartParser]

    def post(self, request):
        return Response({"start": request.data["file"].read(2).decode()}, status=201)


def test_an_upload_is_known_by_its_content_and_never_held_in_memory():
    user, size, replies = make.user(), 16 * 2**20, []
    for end in (b"a", b"a", b"b"):
        body = {"file": SimpleUploadedFile("f.csv", b"id" + b"x" * size + end)}
        request = APIRequestFactory().post("/", body, "multipart", HTTP_IDEMPOTENCY_KEY="k")
        force_authenticate(request, user)
        tracemalloc.start()
        reply = Upload.as_view()(request)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        request.close()
        replies.append((reply.status_code, reply.data.get("start"), peak < size / 4))
    assert replies == [(201, "id", True), (201, "id", True), (422, None, True)]
