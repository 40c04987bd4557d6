from dataclasses import asdict

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import WORKERS, Endpoint
from metacrowd.accounts.models import User
from metacrowd.projects.models import Project
from metacrowd.recruitment.consent import terms_of
from metacrowd.recruitment.forms import AGES
from metacrowd.recruitment.joining import Door, find_door, join
from metacrowd.recruitment.models import Gender
from metacrowd.recruitment.own_data import delete_data, own_data
from metacrowd.tables.writing import download_json
from metacrowd.web.api import Strict, parse
from metacrowd.web.rates import JOINS, spend


class CodeSerializer(Strict):
    code = serializers.CharField(help_text="The project's `join_code`, or an invitation's `code`.")


class JoinSerializer(CodeSerializer):
    consent = serializers.BooleanField(help_text="Must be true.")
    age = serializers.IntegerField(required=False, allow_null=True, **AGES)
    gender = serializers.ChoiceField(Gender.choices, required=False, allow_blank=True)

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise serializers.ValidationError("Nobody can take part without consenting.")
        return consent


class TermsSerializer(serializers.Serializer):
    text = serializers.CharField(help_text="The requester's, in Markdown.")
    facts = serializers.CharField(help_text="The site's, in Markdown.")
    ask_demographics = serializers.BooleanField(help_text="Otherwise age and gender are dropped.")


class JoinedSerializer(serializers.ModelSerializer):
    choices = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Project
        fields = ["id", "name", "question", "instructions", "choices"]


class DeletedSerializer(serializers.Serializer):
    completion_codes = serializers.ListField(
        child=serializers.CharField(), help_text="By which paid work can still be claimed."
    )


def _door(worker: User, project: Project, code: str) -> Door:
    spend(JOINS, worker.name)
    if (door := find_door(code)) and door.project == project:
        return door
    raise serializers.ValidationError({"code": "This is not the project's code."})


class Join(Endpoint):
    roles = WORKERS
    lists = True

    @extend_schema(
        summary="Read the consent text", parameters=[CodeSerializer], responses=TermsSerializer
    )
    def get(self, request: Request, project_id: int) -> Response:
        project = get_object_or_404(Project, pk=project_id)
        _door(self.user, project, parse(CodeSerializer, request.query_params)["code"])
        return Response(asdict(terms_of(project)) | {"ask_demographics": project.ask_demographics})

    @extend_schema(summary="Join a project", request=JoinSerializer, responses=JoinedSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        project = get_object_or_404(Project, pk=project_id)
        given = parse(JoinSerializer, request.data)
        door = _door(self.user, project, given.pop("code"))
        del given["consent"]
        join(door.project, self.user, door.invite, **given)
        return Response(JoinedSerializer(door.project).data)


class Me(Endpoint):
    roles = WORKERS

    @extend_schema(summary="Download your own data", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> StreamingHttpResponse:
        return download_json("my-data.json", own_data(self.user))

    @extend_schema(summary="Delete your own data", responses=DeletedSerializer)
    def delete(self, request: Request) -> Response:
        """Your answers stay, with nothing that identifies you. This cannot be undone."""
        return Response({"completion_codes": [r.completion_code for r in delete_data(self.user)]})
