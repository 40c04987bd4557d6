from django.urls import path

from metacrowd.operations import api as calls
from metacrowd.operations import health, views

pages = [
    path("livez", health.livez),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<id:job_id>/retry/", views.retry, name="retry-job"),
    path("webhooks/resume/", views.resume_webhooks, name="resume-webhooks"),
]
api = [
    path("jobs/", calls.Jobs.as_view()),
    path("jobs/<id:job_id>/retry/", calls.RetryJob.as_view()),
    path("webhooks/resume/", calls.ResumeWebhooks.as_view()),
]
