from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.status import HTTP_202_ACCEPTED

from metacrowd.accounts.access import Endpoint
from metacrowd.database import MAX_ID
from metacrowd.projects.access import managed_project
from metacrowd.projects.difficulty import EASY, HARD, take_difficulty
from metacrowd.projects.editing import SETTINGS, change_project, create_project
from metacrowd.projects.forms import HELP
from metacrowd.projects.lifecycle import ACTIONS, set_status
from metacrowd.projects.models import Chore, Project
from metacrowd.projects.sampling import forget_sample, label_sample
from metacrowd.projects.submissions import BatchReplySerializer, BatchSerializer, batch_reply
from metacrowd.projects.templates import TEMPLATES
from metacrowd.web.addresses import absolute
from metacrowd.web.api import HasWaysIn, PageQuery, Strict, page, parse, short_page
from metacrowd.web.schema import page_of


class ChoreSerializer(serializers.ModelSerializer):
    progress = serializers.FloatField(help_text="From 0 to 1.")

    class Meta:
        model = Chore
        fields = ["kind", "progress"]


class ProjectSerializer(Strict, HasWaysIn, serializers.ModelSerializer):
    ways_in = ("join_code", "join_url")
    choices = serializers.ListField(child=serializers.CharField(), help_text=HELP["choices"])
    join_url = serializers.SerializerMethodField(help_text="The link to hand to workers.")
    chore = ChoreSerializer(read_only=True, allow_null=True, help_text="A job on all its tasks.")

    class Meta:
        model = Project
        read_only_fields = [
            "template",
            "status",
            "join_code",
            "task_count",
            "test_size",
            "memory_only",
            "bonus_awarded_at",
            "chore_error",
            "archived",
            "simulated",
            "created_at",
        ]
        fields = ["id", *SETTINGS, "join_url", "chore", *read_only_fields]
        extra_kwargs = {name: {"help_text": text} for name, text in HELP.items()}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Naming a target or a range of answers makes a project adaptive."""
        if attrs.keys() & {"target_probability", "min_answers", "max_answers"}:
            if attrs.setdefault("answers_per_task", None) and not self.partial:
                why = "Give this, or a target with its least and most answers, but not both."
                raise serializers.ValidationError({"answers_per_task": why})
            if attrs.get("max_answers") == 1:
                attrs.setdefault("min_answers", 1)
        return attrs

    def get_join_url(self, project: Project) -> str | None:
        return absolute(self.context["request"], project.join_path)


class NewProjectSerializer(ProjectSerializer):
    template = serializers.ChoiceField(
        list(TEMPLATES), required=False, help_text="Gives the settings that you leave out."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        sent = getattr(self, "initial_data", None)
        for name in ("name", "question", "choices"):
            fields[name].required = isinstance(sent, dict) and "template" not in sent
        return fields


class TemplateSerializer(serializers.Serializer):
    template = serializers.CharField()
    title = serializers.CharField()
    about = serializers.CharField()
    settings = serializers.DictField(help_text="Those that it sets.")


class PilotSerializer(Strict):
    pilot = serializers.IntegerField(min_value=1, max_value=MAX_ID, help_text="A project's id.")


GONE_OR_GOING = {204: None, 202: ProjectSerializer}
LEVELS = inline_serializer("Levels", {name: serializers.IntegerField() for name in (EASY, HARD)})


def project_reply(request: Request, project: Project, status: int = 200) -> Response:
    if status == HTTP_202_ACCEPTED:
        project.refresh_from_db()  # to show the chore that has just begun
    return Response(ProjectSerializer(project, context={"request": request}).data, status)


class Projects(Endpoint):
    lists = True

    @extend_schema(
        summary="List your projects",
        parameters=[PageQuery],
        responses=page_of(ProjectSerializer),
    )
    def get(self, request: Request) -> Response:
        render = ProjectSerializer(context={"request": request}).to_representation
        return page(request, Project.objects.managed_by(self.user).select_related("chore"), render)

    @extend_schema(
        summary="Create a project", request=NewProjectSerializer, responses={201: ProjectSerializer}
    )
    def post(self, request: Request) -> Response:
        project = create_project(self.user, **parse(NewProjectSerializer, request.data))
        return project_reply(request, project, 201)


class Templates(Endpoint):
    lists = True

    @extend_schema(
        summary="List the templates of projects",
        parameters=[PageQuery],
        responses=page_of(TemplateSerializer),
    )
    def get(self, request: Request) -> Response:
        fields = ProjectSerializer().fields
        rows = [
            vars(template)
            | {"template": name}
            | {
                "settings": {
                    k: fields[k].to_representation(v) for k, v in template.settings.items()
                }
            }
            for name, template in TEMPLATES.items()
        ]
        return short_page(request, [TemplateSerializer(row).data for row in rows])


class OneProject(Endpoint):
    @extend_schema(summary="Read a project", responses=ProjectSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return project_reply(request, managed_project(self.user, project_id))

    @extend_schema(
        summary="Change settings", request=ProjectSerializer, responses=ProjectSerializer
    )
    def patch(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        settings = parse(ProjectSerializer, request.data, partial=True)
        return project_reply(request, change_project(project, **settings))


class SetStatus(Endpoint):
    takes_body = False

    @extend_schema(summary="Change the status", responses=ProjectSerializer)
    def post(self, request: Request, project_id: int, action: str) -> Response:
        """Open, pause or close the project. Opening again resumes a paused or closed one."""
        return project_reply(
            request, set_status(managed_project(self.user, project_id), ACTIONS[action])
        )


class Sample(Endpoint):
    batch = BatchSerializer()

    @extend_schema(
        summary="Label a random sample as gold",
        request=BatchSerializer,
        responses=BatchReplySerializer,
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Works as a worker's `work/` does. A skip, or a confidence below 3, makes no gold."""
        project = managed_project(self.user, project_id)
        fields, submissions, malformed = self.batch.read(request.data)
        return batch_reply(label_sample(project, submissions, **fields), submissions, malformed)


class ForgetSample(Endpoint):
    takes_body = False

    @extend_schema(summary="Forget the gold made from a sample", responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        forget_sample(managed_project(self.user, project_id))
        return Response(status=204)


class Difficulty(Endpoint):
    @extend_schema(
        summary="Take difficulty from a pilot",
        request=PilotSerializer,
        responses={200: LEVELS, 202: ProjectSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """A gold task is easy if over 60% of the pilot's answers to the same text were right."""
        project = managed_project(self.user, project_id)
        pilot = managed_project(self.user, parse(PilotSerializer, request.data)["pilot"])
        found = take_difficulty(project, pilot)
        return Response(found) if found else project_reply(request, project, 202)
