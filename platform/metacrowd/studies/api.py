from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.accounts.models import User
from metacrowd.projects.access import managed_project
from metacrowd.projects.api import ProjectSerializer
from metacrowd.studies import plans, running, shapes
from metacrowd.studies.experiment_rows import difficulty_rows, filter_rows
from metacrowd.studies.models import Analysis, Kind
from metacrowd.tables.writing import columns_of, download
from metacrowd.web.api import PageQuery, page, parse
from metacrowd.web.schema import page_of


def _one(user: User, project_id: int, kind: Kind, pk: int) -> Analysis:
    return get_object_or_404(managed_project(user, project_id).analyses, kind=kind, pk=pk)


def _list(request: Request, user: User, project_id: int, kind: Kind) -> Response:
    rows = managed_project(user, project_id).analyses.filter(kind=kind).defer("result")
    return page(request, rows, shapes.AnalysisSerializer().to_representation)


class Plans(Endpoint):
    lists = True

    @extend_schema(
        summary="List the latest plans",
        parameters=[PageQuery],
        responses=page_of(shapes.AnalysisSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        return _list(request, self.user, project_id, Kind.PLAN)

    @extend_schema(
        summary="Start a plan",
        request=shapes.PlanRequestSerializer,
        responses={202: shapes.PlanSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        made = plans.start_plan(
            project, self.user, parse(shapes.PlanRequestSerializer, request.data)
        )
        return Response(shapes.PlanSerializer(made).data, status=202)


class OnePlan(Endpoint):
    @extend_schema(summary="Read a plan", responses=shapes.PlanSerializer)
    def get(self, request: Request, project_id: int, plan_id: int) -> Response:
        return Response(shapes.PlanSerializer(_one(self.user, project_id, Kind.PLAN, plan_id)).data)


class ApplyPlan(Endpoint):
    @extend_schema(
        summary="Give the project a plan's settings",
        request=shapes.ApplyPlanSerializer,
        responses=ProjectSerializer,
    )
    def post(self, request: Request, project_id: int, plan_id: int) -> Response:
        found = _one(self.user, project_id, Kind.PLAN, plan_id)
        changed, _ = plans.apply_plan(
            found, parse(shapes.ApplyPlanSerializer, request.data)["option"]
        )
        return Response(ProjectSerializer(changed, context={"request": request}).data)


class Experiments(Endpoint):
    takes_body = False
    lists = True

    @extend_schema(
        summary="List the latest experiments",
        parameters=[PageQuery],
        responses=page_of(shapes.AnalysisSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        return _list(request, self.user, project_id, Kind.EXPERIMENT)

    @extend_schema(
        summary="Run the papers' experiments on the gold",
        responses={202: shapes.ExperimentSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        made = running.start(managed_project(self.user, project_id), Kind.EXPERIMENT, {})
        return Response(shapes.ExperimentSerializer(made).data, status=202)


class OneExperiment(Endpoint):
    @extend_schema(summary="Read an experiment", responses=shapes.ExperimentSerializer)
    def get(self, request: Request, project_id: int, experiment_id: int) -> Response:
        found = _one(self.user, project_id, Kind.EXPERIMENT, experiment_id)
        return Response(shapes.ExperimentSerializer(found).data)


class ExperimentFile(Endpoint):
    part = ""
    ROWS = {"filters": filter_rows, "by_difficulty": difficulty_rows}

    @extend_schema(
        summary="Download an experiment's tables", responses={(200, "text/csv"): OpenApiTypes.STR}
    )
    def get(self, request: Request, project_id: int, experiment_id: int) -> StreamingHttpResponse:
        result = _one(self.user, project_id, Kind.EXPERIMENT, experiment_id).result
        if not (result and result[self.part]):
            raise ValidationError("This experiment has no such table. Read it to see why.")
        columns = columns_of(self.ROWS[self.part](result[self.part]))
        return download(f"{self.part}.csv", list(columns), zip(*columns.values(), strict=True))
