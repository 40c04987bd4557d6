"""The endpoints that list workers, and describe one."""

from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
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
from metacrowd.tables.writing import csv_download
from metacrowd.web.api import next_page, parse
from metacrowd.web.schema import page_of

CSV: Any = {(200, "text/csv"): OpenApiTypes.STR}
MEASURED = ["accuracy", "gold_auroc2", "memory_accuracy", "auroc2", "overconfidence"]


def _list(request: Request, scope: Scope, query: dict[str, Any]) -> Response:
    """`after` is the last id seen or, in a sorted list, the number of rows seen."""
    rows, after, limit = find(scope, query), query["after"] or 0, query["limit"] or 1000
    rest = rows[after:] if query["sort"] else rows.filter(pk__gt=after)
    found, following = records(scope, rest[: limit + 1]), None
    if found[limit:]:
        following = next_page(request, after + limit if query["sort"] else found[limit - 1]["id"])
    return Response({"results": found[:limit], "next": following})


def _download(scope: Scope, query: dict[str, Any]) -> StreamingHttpResponse:
    """A score with too few trials is left empty, as a spreadsheet would make it look firm."""
    shape = shapes.ProjectWorkerSerializer if scope.project else shapes.WorkerSerializer
    left_out = {"measures", *MEASURED}
    if not (scope.project and scope.project.ask_demographics):
        left_out |= {"age", "gender"}
    plain = [name for name in shape().get_fields() if name not in left_out]

    def cells(record: dict[str, Any]) -> Iterator[object]:
        yield from (record[name] for name in plain)
        for found in (record["measures"][name] for name in MEASURED):
            firm = found and found["enough"]
            yield from (round(found[end], 4) if firm else None for end in ("value", "low", "high"))

    header = plain + [name + end for name in MEASURED for end in ("", "_low", "_high")]
    rows = records(scope, find(scope, query))
    return csv_download("workers.csv", header, (list(cells(record)) for record in rows))


class Workers(Endpoint):
    lists = True

    @extend_schema(
        summary="List all your workers",
        operation_id="workers_list",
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


class WorkersFile(Endpoint):
    lists = True

    @extend_schema(
        summary="Download all your workers",
        parameters=parameters(queries.WorkerQuery),
        responses=CSV,
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        return _download(Scope(self.user), checked(request, queries.WorkerQuery))


class ProjectWorkersFile(Endpoint):
    lists = True

    @extend_schema(
        summary="Download a project's workers",
        parameters=parameters(queries.ProjectWorkerQuery),
        responses=CSV,
    )
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        scope = Scope(self.user, managed_project(self.user, project_id))
        return _download(scope, checked(request, queries.ProjectWorkerQuery))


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
