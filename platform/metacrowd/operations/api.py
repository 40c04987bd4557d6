from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import ADMINS, Endpoint
from metacrowd.jobs.models import Job
from metacrowd.logs import scrub
from metacrowd.operations.backlog import JobState, backlog, jobs, retry_job
from metacrowd.results.webhooks.holding import held_webhooks, resume_all
from metacrowd.web.api import PageQuery, narrowed, page, parse
from metacrowd.web.schema import page_of


class JobSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    subject = serializers.IntegerField(help_text="The id of its project, import or webhook.")
    queue = serializers.CharField()
    state = serializers.CharField(help_text="`waiting`, `running` or `failed`.")
    attempts = serializers.IntegerField()
    error = serializers.SerializerMethodField(help_text="Of the last attempt that failed.")
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    failed_at = serializers.DateTimeField(allow_null=True)
    run_at = serializers.DateTimeField(
        allow_null=True, help_text="When it may next be started. Null once it has been given up."
    )

    def get_error(self, job: Job) -> str:
        return scrub(job.error)


class JobQuery(PageQuery):
    state = serializers.ChoiceField(JobState.choices, required=False)


class Jobs(Endpoint):
    lists = True
    roles = ADMINS
    stalled = serializers.ListField(
        child=serializers.CharField(), help_text="The queues that no process seems to serve."
    )
    held = serializers.IntegerField(help_text="How many webhooks are held since a restore.")

    @extend_schema(
        summary="List the jobs that wait, run or have failed",
        parameters=[JobQuery],
        responses=page_of(JobSerializer, stalled=stalled, held_webhooks=held),
    )
    def get(self, request: Request) -> Response:
        query = parse(JobQuery, request.query_params)
        found, render = narrowed(jobs(), query, state="state"), JobSerializer().to_representation
        held = held_webhooks().count()
        return page(request, found, render, query, stalled=backlog().stalled, held_webhooks=held)


class RetryJob(Endpoint):
    takes_body = False
    roles = ADMINS

    @extend_schema(summary="Run a failed job again now", responses=JobSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        return Response(JobSerializer(retry_job(job_id)).data)


class ResumedSerializer(serializers.Serializer):
    resumed = serializers.IntegerField(help_text="How many webhooks were held.")


class ResumeWebhooks(Endpoint):
    takes_body = False
    roles = ADMINS

    @extend_schema(summary="Resume the webhooks that a restore held", responses=ResumedSerializer)
    def post(self, request: Request) -> Response:
        return Response({"resumed": resume_all()})
