from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.projects.access import managed_project
from metacrowd.projects.models import CONFIDENCE, Method, Stop, Task
from metacrowd.projects.task_api import TaskQuery
from metacrowd.results import labels
from metacrowd.results.changes import changed_since
from metacrowd.results.models import Run, Verdict
from metacrowd.results.run_records import inputs_of
from metacrowd.tables.writing import download_json
from metacrowd.web.api import PageQuery, narrowed, next_page, page, parse, scanned_page
from metacrowd.web.schema import page_of

ON_SCALE: dict[str, Any] = {"min_value": CONFIDENCE[0], "max_value": CONFIDENCE[-1]}
PROBABILITY = "The chance that it is right. For a vote, only its share of the weight."


class VoteSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    probability = serializers.FloatField(help_text=PROBABILITY)
    tied = serializers.BooleanField()


class OutcomeSerializer(VoteSerializer):
    label = serializers.CharField(allow_null=True)
    probability = serializers.FloatField(allow_null=True, help_text=PROBABILITY)
    task = serializers.CharField()
    answers = serializers.IntegerField()
    gold = serializers.CharField(allow_null=True, help_text="Where given, it is the label.")
    review = serializers.ChoiceField(
        [*Verdict.values, "checked"], allow_null=True, help_text="Set where the label is yours."
    )
    stopped = serializers.ChoiceField(Stop.choices, allow_null=True, help_text="Why, if it has.")


class ChangeSerializer(OutcomeSerializer):
    removed = serializers.BooleanField(help_text="The task no longer has a label.")


class LabelSerializer(OutcomeSerializer):
    run = serializers.IntegerField(allow_null=True, help_text="The run that made `methods`.")
    methods = serializers.DictField(
        child=VoteSerializer(), help_text="Each method's label, made without this task's gold."
    )


class AnswerSerializer(serializers.Serializer):
    task = serializers.CharField()
    worker = serializers.CharField()
    worker_id = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    confidence = serializers.IntegerField(allow_null=True)
    prediction = serializers.FloatField(allow_null=True)
    ms = serializers.IntegerField(allow_null=True)
    test = serializers.BooleanField(help_text="Given in the performance test.")
    counted = serializers.BooleanField(help_text="False once the worker's answers are set aside.")
    simulated = serializers.BooleanField()
    answered_at = serializers.DateTimeField()


class RunSerializer(serializers.ModelSerializer):
    settings = serializers.DictField()

    class Meta:
        model = Run
        fields = ["id", "at", "basis", "answers", "settings"]
        extra_kwargs = {"basis": {"help_text": "For a quick run, the full one whose fit it used."}}


class RunInputsSerializer(serializers.Serializer):
    answers = serializers.DictField(help_text="A list for each column.")
    gold = serializers.DictField(child=serializers.CharField(), help_text="By task.")
    task_choices = serializers.DictField(help_text="By task, for those with their own.")
    pretests = serializers.DictField(allow_null=True, help_text="`worker` and `auroc2`.")


class LabelQuery(TaskQuery):
    show = serializers.ChoiceField(labels.SHOW, default="")
    method = serializers.ChoiceField(Method.choices, required=False, help_text="Default: yours.")


class AnswerQuery(PageQuery):
    task = serializers.CharField(required=False)
    worker = serializers.CharField(required=False, help_text="Their name.")
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    min_confidence = serializers.IntegerField(required=False, **ON_SCALE)
    max_confidence = serializers.IntegerField(required=False, **ON_SCALE)
    test = serializers.BooleanField(default=None, allow_null=True)
    counted = serializers.BooleanField(default=None, allow_null=True)
    since = serializers.DateTimeField(required=False, help_text="Given or revised then or later.")
    before = serializers.DateTimeField(required=False)


ANSWER_FILTERS = {
    "task": "task__name",
    "worker": "worker__name",
    "label": "label",
    "min_confidence": "confidence__gte",
    "max_confidence": "confidence__lte",
    "test": "task__in_test",
    "counted": "counted",
    "since": "answered_at__gte",
    "before": "answered_at__lt",
}


STALE = serializers.BooleanField(help_text="True while answers await aggregation.")


class Labels(Endpoint):
    lists = True

    @extend_schema(
        summary="List the labels of answered tasks",
        parameters=[LabelQuery],
        responses=page_of(LabelSerializer, stale=STALE),
    )
    def get(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        query = parse(LabelQuery, request.query_params)
        method = query.get("method", project.method)
        # Asked first, so that a job ending in between cannot make old labels look fresh.
        stale = project.is_stale()
        if method not in project.methods:
            raise serializers.ValidationError({"method": "This project asks for no predictions."})
        tasks = narrowed(project.tasks, query, task="name")
        found = labels.find_labelled(tasks, query["search"], query["show"])
        rows, render = labels.label_rows(Task.objects.all()), partial(labels.label, method=method)
        return scanned_page(request, project_id, tasks, found, rows, render, query, stale=stale)


CURSOR = serializers.IntegerField(help_text="Keep it, and send it as `after` next time.")


class Changes(Endpoint):
    lists = True

    @extend_schema(
        summary="List the labels that have changed since a cursor",
        parameters=[PageQuery],
        responses=page_of(ChangeSerializer, cursor=CURSOR, stale=STALE),
    )
    def get(self, request: Request, project_id: int) -> Response:
        """Without `after`, all of them. Apply the rows in order to keep a copy up to date."""
        project = managed_project(self.user, project_id)
        query, stale = parse(PageQuery, request.query_params), project.is_stale()
        found, more = changed_since(project, **query)
        cursor = found[-1].number if found else query["after"]
        rows = [{"task": one.task, **one.state, "removed": one.removed} for one in found]
        following = next_page(request, cursor) if more else None
        return Response({"results": rows, "next": following, "cursor": cursor, "stale": stale})


class Answers(Endpoint):
    lists = True

    @extend_schema(
        summary="List answers", parameters=[AnswerQuery], responses=page_of(AnswerSerializer)
    )
    def get(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        query = parse(AnswerQuery, request.query_params)
        rows = labels.answer_rows(project)
        found = narrowed(rows, query, **ANSWER_FILTERS)
        return scanned_page(
            request, project_id, project.answers.all(), found, rows, labels.answer, query
        )


class AboutRuns(Endpoint):
    def runs(self, project_id: int) -> QuerySet[Run]:
        return managed_project(self.user, project_id).runs.defer("inputs", "given")


class Runs(AboutRuns):
    lists = True

    @extend_schema(
        summary="List aggregation runs",
        parameters=[PageQuery],
        responses=page_of(RunSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        return page(request, self.runs(project_id), RunSerializer().to_representation)


class OneRun(AboutRuns):
    @extend_schema(summary="Read a run's settings", responses=RunSerializer)
    def get(self, request: Request, project_id: int, run_id: int) -> Response:
        return Response(RunSerializer(get_object_or_404(self.runs(project_id), pk=run_id)).data)


class RunInputs(AboutRuns):
    @extend_schema(summary="Download all that a run saw", responses=RunInputsSerializer)
    def get(self, request: Request, project_id: int, run_id: int) -> StreamingHttpResponse:
        run = get_object_or_404(self.runs(project_id), pk=run_id)
        return download_json(f"run-{run_id}.json", inputs_of(run))
