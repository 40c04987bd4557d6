"""Generated requests, valid and not, to every operation: no 500, and no reply outside the schema.

`FUZZ_EXAMPLES=200 pytest tests/web/test_schemathesis.py` searches for longer.
"""

import os
import re
import socket

import hypothesis
import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from hypothesis import strategies
from schemathesis.checks import (
    content_type_conformance,
    not_a_server_error,
    response_schema_conformance,
    status_code_conformance,
)

from metacrowd.accounts.models import User
from metacrowd.accounts.tokens import issue_token
from metacrowd.projects.models import Project
from tests import factories as make
from tests.web.routes import TABLE

pytestmark = pytest.mark.django_db
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture
def schema(monkeypatch):
    """Load it from the application, in this process. No job runs, as nothing is committed."""

    def refuse(*arguments, **options):
        raise AssertionError("A request to the API reached for the network.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())


def with_real(data, real):
    """Put things that exist in place of the made-up ones, which would all be refused."""
    if isinstance(data, list):
        return [with_real(item, real) for item in data]
    if isinstance(data, dict):
        return {key: real[key] if key in real else with_real(v, real) for key, v in data.items()}
    return data


def fuzz(operation, token, places, real):
    """Return the statuses of the replies."""
    statuses = set()
    modes = strategies.sampled_from(schemathesis.GenerationMode)

    @hypothesis.settings(
        max_examples=EXAMPLES,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.data())
    def attempt(data):
        given = {"path_parameters": data.draw(strategies.sampled_from(places)), "cookies": {}}
        can_be_wrong = operation.body or operation.query or operation.headers
        mode = data.draw(modes) if can_be_wrong else schemathesis.GenerationMode.POSITIVE
        case = data.draw(operation.as_strategy(mode, **given))
        case.path_parameters = given["path_parameters"]
        if not data.draw(strategies.booleans()):
            case.body, case.query = with_real(case.body, real), with_real(case.query, real)
        case.headers["Authorization"] = f"Bearer {token}"
        with transaction.atomic():
            response = case.call()
            transaction.set_rollback(True)
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    attempt()
    return statuses


def test_no_request_gives_a_500_or_a_reply_outside_the_schema(world, schema, subtests):
    _, values = world
    project = Project.objects.get(pk=values["project_id"])
    draft = make.draft(10, gold=6, owner=project.owner)
    worker = make.Worker(project, User.objects.get(pk=values["worker_id"]))
    people = {"admin": make.user("admin"), "owner": project.owner, "worker": worker.user}
    tokens = {role: issue_token(person, "test") for role, person in people.items()}
    real = {"task": "t0", "label": "yes", "lease": worker.take()[0]["lease"]}
    real |= {"code": project.join_code, "consent": True, "pilot": project.pk, "name": project.name}
    real |= {"url": "https://receiver.invalid/", "question": "Well?", "choices": ["yes", "no"]}
    real |= {"role": "requester", "language": "fr", "words": [f"mot{n}" for n in range(300)]}
    for operation in (found.ok() for found in schema.get_all_operations()):
        row = operation.label.replace(" /", " ").replace("{", "<").replace("}", ">")
        place = {name: values[name] for name in re.findall(r"<(\w+)>", row)}
        places = [place] + [{"project_id": draft.pk}] * (list(place) == ["project_id"])
        token = next(tokens[role] for role in tokens if role in TABLE[row])
        with subtests.test(msg=row):
            assert fuzz(operation, token, places, real) - {401, 403, 404}, row
