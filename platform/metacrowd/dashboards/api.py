from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.dashboards.methods import compare_methods
from metacrowd.dashboards.progress import progress
from metacrowd.dashboards.shapes import share
from metacrowd.projects.access import managed_project
from metacrowd.projects.models import Method


class ProgressSerializer(serializers.Serializer):
    complete = serializers.BooleanField(help_text="Every task has the answers that it wants.")
    tasks = serializers.IntegerField(help_text="Outside the performance test.")
    tasks_done = serializers.IntegerField()
    gold_tasks = serializers.IntegerField()
    test_tasks = serializers.IntegerField()
    answers_wanted = serializers.IntegerField()
    answers_collected = serializers.IntegerField(help_text="Of those wanted.")
    answers_in_all = serializers.IntegerField(help_text="With the performance test.")
    workers = serializers.DictField(child=serializers.IntegerField(), help_text="By admission.")
    workers_active = serializers.IntegerField(help_text="Answering or being tested lately.")
    workers_needed = serializers.IntegerField(help_text="At least this many more must come.")


class MethodSummarySerializer(serializers.Serializer):
    method = serializers.ChoiceField(Method.choices)
    accuracy = share("On gold outside the performance test.")
    agreement = share("The share of tasks on which it agrees with the project's method.")


class ComparisonSerializer(serializers.Serializer):
    labelled = serializers.IntegerField()
    gold = serializers.IntegerField(help_text="The tasks on which accuracy is measured.")
    methods = MethodSummarySerializer(many=True)


class ProjectProgress(Endpoint):
    @extend_schema(summary="Follow a project's progress", responses=ProgressSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProgressSerializer(progress(managed_project(self.user, project_id))).data)


class ProjectMethods(Endpoint):
    @extend_schema(summary="Compare the methods", responses=ComparisonSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        comparison = compare_methods(managed_project(self.user, project_id))
        return Response(ComparisonSerializer(comparison).data)
