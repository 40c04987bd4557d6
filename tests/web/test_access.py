"""Every route, as every role. A route that is missing from the table fails."""

import re

import pytest
from django.urls import get_resolver

from tests.web.routes import API, REQUESTERS, TABLE, V1, is_refused, request, routes, rows

pytestmark = pytest.mark.django_db
# What a token that is limited to the project may not do, although the path lies within it.
BEYOND = rows(None, "POST", API, "copy/ members/ invitations/known/ prolific/memory-study/")


def with_tokens(row):
    """Add the owner's tokens to a row's roles. No token opens a page."""
    method, _, route = row.partition(" ")
    roles = TABLE[row]
    if "stranger" in roles:
        ignored = set() if route.startswith(V1) else {"revoked token"}
        return roles | ignored | {"token", "read-only token", "project token", "elsewhere token"}
    allowed = {
        "token": True,
        "read-only token": method == "GET",
        "project token": route.startswith(API) and row not in BEYOND,
    }
    by_token = "owner" in roles and route.startswith(V1)
    return roles | {token for token in allowed if by_token and allowed[token]}


def test_the_table_holds_every_route_and_every_method_of_the_api():
    views = dict(routes(get_resolver().url_patterns))
    assert {row.partition(" ")[2] for row in TABLE} == set(views)
    assert {row for row in TABLE if f" {V1}" in row} == {
        f"{method} {route}"
        for route, view in views.items()
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if route.startswith(V1) and hasattr(view.cls, method.lower())
    }


def test_only_the_listed_roles_get_through(world, monkeypatch):
    clients, values = world
    # Nearly a second each time, and the same for everyone.
    monkeypatch.setattr("drf_spectacular.generators.SchemaGenerator.get_schema", lambda *a, **k: {})
    through = {
        row: {role for role, one in clients.items() if not is_refused(request(one, row, values))}
        for row in TABLE
    }
    assert {
        row: {"got in": roles - with_tokens(row), "kept out": with_tokens(row) - roles}
        for row, roles in through.items()
        if roles != with_tokens(row)
    } == {}


def test_a_malformed_id_is_refused_everywhere(world):
    clients, values = world
    for row in TABLE:
        client = clients[min(TABLE[row], default="admin")]
        for name in re.findall(r"<(\w+_id)>", row):
            for bad in ("x", "0", "9" * 30, "%00"):
                assert is_refused(request(client, row, values | {name: bad})), (row, bad)


def test_a_projects_things_cannot_be_reached_through_another_project(world):
    clients, values = world
    elsewhere = values | {"project_id": values["rivals_project"]}
    nested = [row for row in TABLE if re.search(r"<project_id>/.*_id>", row)]
    reached = [row for row in nested if not is_refused(request(clients["rival"], row, elsewhere))]
    assert (reached, len(nested) > 40) == ([], True)


def test_lists_hold_only_ones_own_projects(world):
    clients, values = world
    listed = {
        role: {p["id"] for p in clients[role].get("/api/v1/projects/").json()["results"]}
        for role in REQUESTERS
    }
    assert listed["member"] == {values["project_id"]}
    assert listed["rival"] == {values["rivals_project"]}
    assert listed["admin"] == listed["owner"] | listed["rival"]
    assert f"/projects/{values['project_id']}/" not in clients["rival"].get("/").text
