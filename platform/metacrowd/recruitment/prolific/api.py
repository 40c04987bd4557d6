from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.projects.access import managed_project
from metacrowd.projects.api import ProjectSerializer, project_reply
from metacrowd.recruitment.models import ProlificStudy
from metacrowd.recruitment.prolific import studies
from metacrowd.recruitment.prolific.estimate import estimate
from metacrowd.recruitment.prolific.memory_study import allow_list, start_memory_study
from metacrowd.web.api import HasWaysIn, Strict, parse


class ProlificStudySerializer(Strict, HasWaysIn, serializers.ModelSerializer):
    ways_in = ("url",)
    token = serializers.CharField(write_only=True, required=False, help_text=studies.HELP["token"])
    has_token = serializers.SerializerMethodField()
    url = serializers.SerializerMethodField(help_text="To paste into the study on Prolific.")

    class Meta:
        model = ProlificStudy
        read_only_fields = ["memory_study", "trouble", "trouble_at"]
        fields = [*studies.SETTINGS, "token", "has_token", "url", *read_only_fields]
        extra_kwargs = {name: {"help_text": studies.HELP[name]} for name in studies.SETTINGS}

    def get_has_token(self, study: ProlificStudy) -> bool:
        return bool(study.sealed_token)

    def get_url(self, study: ProlificStudy) -> str | None:
        return studies.address_of(self.context["request"], study)


class StudyEstimateSerializer(serializers.Serializer):
    minutes = serializers.IntegerField()
    basis = serializers.CharField(help_text="Which parts are measured, and which assumed.")
    hourly = serializers.DecimalField(None, 2, help_text="From the fixed amount alone.")
    least_reward = serializers.DecimalField(None, 2, allow_null=True, help_text="For that time.")
    warnings = serializers.ListField(child=serializers.CharField())


class AllowListSerializer(serializers.Serializer):
    participant_ids = serializers.ListField(child=serializers.CharField())
    tested = serializers.IntegerField()
    flagged = serializers.IntegerField(help_text="Left off for a run that looks wrong.")


class Study(Endpoint):
    @extend_schema(summary="Read the Prolific set-up", responses=ProlificStudySerializer)
    def get(self, request: Request, project_id: int) -> Response:
        study = get_object_or_404(ProlificStudy, project=managed_project(self.user, project_id))
        return Response(ProlificStudySerializer(study, context={"request": request}).data)

    @extend_schema(
        summary="Set up for Prolific",
        request=ProlificStudySerializer,
        responses=ProlificStudySerializer,
    )
    def put(self, request: Request, project_id: int) -> Response:
        """An optional field that is left out stays as it is."""
        project = managed_project(self.user, project_id)
        studies.set_up(project, **parse(ProlificStudySerializer, request.data))
        return self.get(request, project_id)

    @extend_schema(summary="Remove the Prolific set-up", responses={204: None})
    def delete(self, request: Request, project_id: int) -> Response:
        studies.take_down(managed_project(self.user, project_id))
        return Response(status=204)


class StudyEstimate(Endpoint):
    @extend_schema(summary="Estimate a study's length and pay", responses=StudyEstimateSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        return Response(StudyEstimateSerializer(estimate(project, studies.study_of(project))).data)


class MemoryStudy(Endpoint):
    takes_body = False

    @extend_schema(
        summary="Make the memory test a study of its own",
        responses={201: ProjectSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """It is a new project, with its own pay and its own Prolific set-up."""
        made = start_memory_study(managed_project(self.user, project_id))
        return project_reply(request, made, 201)


class AllowList(Endpoint):
    @extend_schema(summary="List those who passed the memory study", responses=AllowListSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(allow_list(managed_project(self.user, project_id), self.user))
