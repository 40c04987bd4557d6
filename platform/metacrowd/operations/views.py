"""The page of jobs."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from metacrowd.accounts.access import ADMINS, PageRequest, only
from metacrowd.logs import scrub
from metacrowd.operations.backlog import backlog, jobs, retry_job
from metacrowd.operations.health import redis_status
from metacrowd.results.webhooks.holding import held_webhooks, resume_all
from metacrowd.web.addresses import back
from metacrowd.web.forms import errors_as_messages


@only(ADMINS)
def job_list(request: PageRequest) -> HttpResponse:
    listed = jobs().order_by("state", F("failed_at").desc(nulls_last=True), "pk")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    context = {"page": page, "backlog": backlog(), "redis": redis_status()}
    context["held"] = held_webhooks().count()
    context["jobs"] = [(job, scrub(job.error)) for job in page]
    return render(request, "operations/jobs.html", context)


@only(ADMINS)
@require_POST
def retry(request: PageRequest, job_id: int) -> HttpResponse:
    with errors_as_messages(request):
        retry_job(job_id)
        messages.success(request, "The job will run again now.")
    return back(request, "jobs")


@only(ADMINS)
@require_POST
def resume_webhooks(request: PageRequest) -> HttpResponse:
    messages.success(request, f"Webhooks resumed: {resume_all():,}.")
    return back(request, "jobs")
