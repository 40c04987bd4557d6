import math
from typing import Any

from django.core.exceptions import ValidationError
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.accounts.models import User
from metacrowd.imports import uploads
from metacrowd.imports.forms import HELP, LAST_HEADER_ROW, MOST_DRAWN
from metacrowd.imports.models import Import, Problem
from metacrowd.imports.previews import preview
from metacrowd.imports.reading import Options
from metacrowd.imports.roles import Kind, Role
from metacrowd.projects.access import managed_project
from metacrowd.projects.choices import LONGEST
from metacrowd.projects.new_tasks import MOST_POSTS
from metacrowd.tables.reading import ENCODINGS
from metacrowd.tables.text import not_text
from metacrowd.tables.writing import download
from metacrowd.web.api import PageQuery, Strict, page, parse
from metacrowd.web.schema import page_of


def _keys_are_text(names: dict[str, str]) -> None:
    if cause := not_text("".join(names)):
        raise serializers.ValidationError(cause.capitalize())


class OptionsSerializer(Strict):
    kind = serializers.ChoiceField(Kind.choices, required=False, help_text="Default: guessed.")
    columns = serializers.DictField(
        child=serializers.ChoiceField(Role.choices),
        required=False,
        validators=[_keys_are_text],
        help_text="What columns are, by their names. The others are guessed.",
    )
    sheet = serializers.CharField(required=False, max_length=200, help_text="Default: the first.")
    encoding = serializers.ChoiceField(
        list(ENCODINGS), required=False, help_text="Default: guessed."
    )
    header_row = serializers.IntegerField(
        required=False, min_value=0, max_value=LAST_HEADER_ROW, help_text=HELP["header_row"]
    )
    group_size = serializers.IntegerField(
        required=False, min_value=1, max_value=MOST_POSTS, help_text=HELP["group_size"]
    )
    scale = serializers.ListField(
        child=serializers.FloatField(),
        required=False,
        min_length=2,
        max_length=2,
        help_text="The ends of the confidence scale.",
    )
    skip_problems = serializers.BooleanField(
        required=False, help_text="Leave out rows that have problems."
    )
    gold_rows = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_DRAWN,
        help_text="Only this many rows become gold, drawn evenly from each label. The gold column "
        "is kept for downloads.",
    )
    gold_seed = serializers.IntegerField(
        required=False, min_value=0, max_value=2**31 - 1, help_text="Of that draw. Default: 0."
    )
    gold_means = serializers.DictField(
        child=serializers.CharField(max_length=LONGEST),
        required=False,
        validators=[_keys_are_text],
        help_text="The choice that each of the file's gold labels stands for, where they differ.",
    )
    take_choices = serializers.BooleanField(
        required=False,
        help_text="Make the file's gold labels and answers the project's choices. Only in a draft "
        "with no tasks.",
    )

    def validate_scale(self, ends: list[float]) -> list[float]:
        if ends[0] == ends[1] or not math.isfinite(ends[1] - ends[0]):
            raise serializers.ValidationError("Give two different numbers.")
        return ends


class UploadSerializer(Strict):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        help_text="A table, a ZIP, or images with or without a table.",
    )
    options = serializers.JSONField(required=False, help_text="As JSON, what `start/` takes.")
    preview = serializers.BooleanField(default=False, help_text="Store the file, but do not start.")


class RowProblemSerializer(serializers.ModelSerializer):
    class Meta:
        model = Problem
        fields = ["row", "cause", "serious"]
        extra_kwargs = {"serious": {"help_text": "If not, the row is only left out."}}


class ImportSerializer(serializers.ModelSerializer):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Those above 0.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was assumed.")
    problems = serializers.IntegerField(
        source="problems.count", help_text="Rows refused or left out."
    )

    class Meta:
        model = Import
        fields = [
            "id",
            "name",
            "size",
            "state",
            "progress",
            "counts",
            "notes",
            "error",
            "problems",
            "created_at",
        ]


class ColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    examples = serializers.ListField(child=serializers.CharField())


class PreviewSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices, source="reading.layout.kind")
    tool = serializers.CharField(
        source="reading.layout.tool.name", help_text="That wrote it, if known."
    )
    sheets = serializers.ListField(child=serializers.CharField(), source="reading.table.sheets")
    columns = ColumnSerializer(many=True)
    tasks = serializers.ListField(child=serializers.DictField(), help_text="The first few.")
    labels = serializers.ListField(
        child=serializers.CharField(), help_text="The gold and the answers in the first 1,000 rows."
    )
    problems = RowProblemSerializer(many=True, help_text="In the first 1,000 rows.")
    notes = serializers.ListField(child=serializers.CharField(), source="reading.notes")
    obstacle = serializers.CharField(help_text="Why it cannot start with these options, if so.")


def _managed(user: User, project_id: int, import_id: int) -> Import:
    return get_object_or_404(managed_project(user, project_id).imports, pk=import_id)


def _options(data: Any) -> Options:
    return Options(**parse(OptionsSerializer, data))


class Imports(Endpoint):
    lists = True
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="List imports",
        parameters=[PageQuery],
        responses=page_of(ImportSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        imports = managed_project(self.user, project_id).imports.all()
        return page(request, imports, ImportSerializer().to_representation)

    @extend_schema(
        summary="Import a file", request=UploadSerializer, responses={201: ImportSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Read the import until its `state` is `done` or `failed`. It lands whole or not at all."""
        project = managed_project(self.user, project_id)
        sent = parse(UploadSerializer, request.data)
        options = _options(sent.get("options", {}))
        upload = uploads.receive(project, sent["file"])
        try:
            if not sent["preview"]:
                uploads.start(upload, options)
        except ValidationError:
            uploads.discard(upload)
            raise
        return Response(ImportSerializer(upload).data, status=201)


class OneImport(Endpoint):
    @extend_schema(summary="Follow an import", responses=ImportSerializer)
    def get(self, request: Request, project_id: int, import_id: int) -> Response:
        return Response(ImportSerializer(_managed(self.user, project_id, import_id)).data)

    @extend_schema(summary="Forget an import and its file", responses={204: None})
    def delete(self, request: Request, project_id: int, import_id: int) -> Response:
        uploads.discard(_managed(self.user, project_id, import_id))
        return Response(status=204)


class PreviewImport(Endpoint):
    @extend_schema(
        summary="Preview an import", request=OptionsSerializer, responses=PreviewSerializer
    )
    def post(self, request: Request, project_id: int, import_id: int) -> Response:
        upload = _managed(self.user, project_id, import_id)
        return Response(PreviewSerializer(preview(upload, _options(request.data))).data)


class StartImport(Endpoint):
    @extend_schema(
        summary="Start an import, or try a failed one again",
        request=OptionsSerializer,
        responses=ImportSerializer,
    )
    def post(self, request: Request, project_id: int, import_id: int) -> Response:
        upload = _managed(self.user, project_id, import_id)
        return Response(ImportSerializer(uploads.start(upload, _options(request.data))).data)


class StopImport(Endpoint):
    takes_body = False

    @extend_schema(summary="Stop an import", responses=ImportSerializer)
    def post(self, request: Request, project_id: int, import_id: int) -> Response:
        """It fails and adds nothing, unless it has begun to land."""
        uploads.stop(upload := _managed(self.user, project_id, import_id))
        return Response(ImportSerializer(upload).data)


class Problems(Endpoint):
    lists = True

    @extend_schema(
        summary="List an import's problems by row",
        parameters=[PageQuery],
        responses=page_of(RowProblemSerializer),
    )
    def get(self, request: Request, project_id: int, import_id: int) -> Response:
        problems = _managed(self.user, project_id, import_id).problems.all()
        return page(request, problems, RowProblemSerializer().to_representation)


class ProblemsFile(Endpoint):
    @extend_schema(
        summary="Download an import's problems", responses={(200, "text/csv"): OpenApiTypes.STR}
    )
    def get(self, request: Request, project_id: int, import_id: int) -> StreamingHttpResponse:
        problems = _managed(self.user, project_id, import_id).problems.order_by("pk")
        header = RowProblemSerializer.Meta.fields
        return download("problems.csv", header, list(problems.values_list(*header)))
