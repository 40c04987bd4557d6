from dataclasses import asdict
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.projects.access import managed_project
from metacrowd.projects.api import GONE_OR_GOING, project_reply
from metacrowd.projects.images import is_address
from metacrowd.projects.importing import add_tasks, remove_tasks
from metacrowd.projects.models import Stop, Task
from metacrowd.projects.new_tasks import BadTaskError, NewTask, image_address
from metacrowd.projects.searching import SHOW, find_tasks
from metacrowd.tables.text import cell_of
from metacrowd.web.api import PageQuery, Strict, narrowed, parse, scanned_page
from metacrowd.web.schema import page_of

MOST_TASKS = 10_000


class Cell(serializers.CharField):
    """Text or a whole number, taken as it is. `add_tasks` checks it, as it does a file's cell."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if isinstance(data, str):
            return data
        if isinstance(data, float):
            raise serializers.ValidationError("Send this as text: a number may have been rounded.")
        return super().run_validation(data)


class Level(Cell):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(str(data) if isinstance(data, float) else data)


class NewTaskSerializer(Strict):
    task = Cell(required=False, allow_null=True, help_text="Your id. Default: one from the text.")
    text = Cell(required=False, help_text="The only post.")
    posts = serializers.ListField(child=Cell(), required=False, help_text="In place of `text`.")
    gold = Cell(required=False, allow_null=True, help_text="The true label, if it is known.")
    difficulty = Level(required=False, allow_null=True, help_text="A word or a number.")
    topic = Cell(required=False, allow_null=True, help_text="Workers' skill is learnt by topic.")
    image = Cell(required=False, allow_null=True, help_text="An address, which browsers load.")
    choices = serializers.ListField(
        child=Level(), required=False, allow_null=True, help_text="In place of the project's."
    )
    extra = serializers.DictField(
        required=False, help_text="Your own fields, kept as text. Workers never see them."
    )

    def validate_image(self, image: str | None) -> str | None:
        try:
            return image and image_address(image)
        except BadTaskError as error:
            raise serializers.ValidationError(str(error)) from None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = len(attrs.keys() & {"text", "posts"})
        if given > 1 or not (given or attrs.get("image")):
            raise serializers.ValidationError("Give either text or posts.")
        return attrs


class TaskSerializer(serializers.Serializer):
    task = serializers.CharField()
    posts = serializers.ListField(child=serializers.CharField())
    gold = serializers.CharField(allow_null=True)
    difficulty = serializers.CharField(allow_null=True)
    topic = serializers.CharField(allow_null=True)
    image = serializers.CharField(allow_null=True, help_text="Its address, or its path here.")
    choices = serializers.ListField(child=serializers.CharField(), allow_null=True)
    extra = serializers.DictField(child=serializers.CharField())
    test = serializers.BooleanField(help_text="Part of the performance test.")
    answers = serializers.IntegerField()
    wanted = serializers.IntegerField(help_text="For now. It is 0 for the test and hidden gold.")
    stopped = serializers.ChoiceField(Stop.choices, allow_null=True)
    reports = serializers.IntegerField(help_text="By workers who found it broken.")


class TaskQuery(PageQuery):
    search = serializers.CharField(default="", max_length=200, help_text="In the text or the id.")
    show = serializers.ChoiceField(SHOW, default="")
    task = serializers.CharField(required=False, help_text="The whole id.")


ADDED = inline_serializer(
    "Added", {name: serializers.IntegerField() for name in ("created", "updated", "unchanged")}
)


class Tasks(Endpoint):
    lists = True

    @extend_schema(summary="List tasks", parameters=[TaskQuery], responses=page_of(TaskSerializer))
    def get(self, request: Request, project_id: int) -> Response:
        tasks = managed_project(self.user, project_id).tasks.all()
        query = parse(TaskQuery, request.query_params)
        tasks = narrowed(tasks, query, task="name")
        found = find_tasks(tasks, query["search"], query["show"])
        return scanned_page(request, project_id, tasks, found, Task.objects.all(), _task, query)

    @extend_schema(
        summary="Add tasks", request=NewTaskSerializer(many=True), responses={201: ADDED}
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Add up to 10,000 tasks: all of them, or none. Sending them again adds nothing."""
        project = managed_project(self.user, project_id)
        rows = parse(NewTaskSerializer, request.data, many=True, max_length=MOST_TASKS)
        tasks = [_new_task(index, row) for index, row in enumerate(rows)]
        return Response(asdict(add_tasks(project, tasks)), status=201)

    @extend_schema(summary="Remove all tasks from a draft", responses=GONE_OR_GOING)
    def delete(self, request: Request, project_id: int) -> Response:
        left = remove_tasks(managed_project(self.user, project_id))
        return project_reply(request, left, 202) if left.task_count else Response(status=204)


def _new_task(index: int, row: dict[str, Any]) -> NewTask:
    return NewTask(
        where=f"[{index}]",
        name=row.get("task") or "",
        posts=row.get("posts") or [row.get("text", "")],
        choices=row.get("choices") or [],
        extra={name: text for name, v in row.get("extra", {}).items() if (text := cell_of(v))},
        **{name: row.get(name) or "" for name in ("gold", "difficulty", "topic", "image")},
    )


def _task(task: Task) -> dict[str, Any]:
    image = task.image
    if image and not is_address(image):
        image = reverse("task-image", args=[task.project_id, task.pk])
    return {
        "task": task.name,
        "posts": task.posts,
        "gold": task.gold or None,
        "difficulty": task.difficulty or None,
        "topic": task.topic or None,
        "image": image or None,
        "choices": task.choices,
        "extra": task.extra or {},
        "test": task.in_test,
        "answers": task.answer_count,
        "wanted": task.wanted,
        "stopped": task.stop or None,
        "reports": task.reports,
    }
