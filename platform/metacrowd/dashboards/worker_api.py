"""The endpoints that list workers, and describe one."""

from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.dashboards import queries, shapes
from metacrowd.dashboards.profiles import Source, profile, visible_worker
from metacrowd.dashboards.queries import checked, parameters
from metacrowd.dashboards.workers import Scope, find, records
from metacrowd.projects.access import managed_project
from metacrowd.recruitment.api import ReasonSerializer
from metacrowd.recruitment.pausing import pause_everywhere
from metacrowd.web.api import next_page, parse
from metacrowd.web.schema import page_of


def _list(request: Request, scope: Scope, query: dict[str, Any]) -> Response:
    """`after` is the last id seen or, in a sorted list, the number of rows seen."""
    rows, after, limit = find(scope, query), query["after"] or 0, query["limit"] or 1000
    rest = rows[after:] if query["sort"] else rows.filter(pk__gt=after)
    found, following = records(scope, rest[: limit + 1]), None
    if found[limit:]:
        following = next_page(request, after + limit if query["sort"] else found[limit - 1]["id"])
    return Response({"results": found[:limit], "next": following})


class Workers(Endpoint):
    lists = True

    @extend_schema(
        summary="List all your workers",
        parameters=parameters(queries.WorkerList),
        responses=page_of(shapes.WorkerSerializer),
    )
    def get(self, request: Request) -> Response:
        """An admin gets everyone. A requester gets their workers, scored in their projects."""
        return _list(request, Scope(self.user), checked(request, queries.WorkerList))


class ProjectWorkers(Endpoint):
    lists = True

    @extend_schema(
        summary="List a project's workers",
        parameters=parameters(queries.ProjectWorkerList),
        responses=page_of(shapes.ProjectWorkerSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        scope = Scope(self.user, managed_project(self.user, project_id))
        return _list(request, scope, checked(request, queries.ProjectWorkerList))


class OneWorker(Endpoint):
    @extend_schema(summary="Read a worker's measures", responses=shapes.ProfileSerializer)
    def get(self, request: Request, worker_id: int) -> Response:
        found = profile(self.user, worker_id)
        fields: dict[str, Any] = shapes.PersonSerializer(found.worker).data
        fields |= {
            "memory_test": found.memory and _measured(found.memory),
            "earlier_tests": found.earlier_tests,
            "projects": [_measured(source) for source in found.projects],
        }
        return Response(shapes.ProfileSerializer(fields).data)


def _measured(source: Source) -> Any:
    """Return the admission or the memory test, with what the reply adds to it."""
    row: Any = source.admission or source.score
    row.gold, row.measures, row.detail = source.gold, source.measures(), source.detail or None
    return row


class PauseWorker(Endpoint):
    @extend_schema(
        summary="Pause a worker in all your projects",
        request=ReasonSerializer,
        responses=inline_serializer(
            "PausedIn", {"projects": serializers.ListField(child=serializers.IntegerField())}
        ),
    )
    def post(self, request: Request, worker_id: int) -> Response:
        worker = visible_worker(self.user, worker_id)
        reason = parse(ReasonSerializer, request.data)["reason"]
        return Response({"projects": pause_everywhere(worker, self.user, reason)})
