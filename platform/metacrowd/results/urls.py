from django.urls import path

from metacrowd.results import api as calls
from metacrowd.results import review_api, views
from metacrowd.results.webhooks import api as hook_calls
from metacrowd.results.webhooks import views as hook_views

HOOK = "webhooks/<id:webhook_id>/"
DELIVERY = f"{HOOK}deliveries/<id:delivery_id>/"

project_pages = [
    path("review/", views.review, name="review"),
    path("check/", views.check, name="check"),
    path("webhooks/", hook_views.webhooks, name="webhooks"),
    path(HOOK, hook_views.webhook, name="webhook"),
    path(f"{DELIVERY}resend/", hook_views.resend, name="resend-delivery"),
    *(
        path(f"{HOOK}{action}/", hook_views.act, {"action": action}, name=f"{action}-webhook")
        for action in hook_views.ACTIONS
    ),
]
project_api = [
    path("answers/", calls.Answers.as_view()),
    path("labels/", calls.Labels.as_view()),
    path("labels/changes/", calls.Changes.as_view()),
    path("review/", review_api.Reviews.as_view()),
    path("check/", review_api.CheckSample.as_view(), name="api-check"),
    path("check/draw/", review_api.DrawSample.as_view()),
    path("runs/", calls.Runs.as_view()),
    path("runs/<id:run_id>/", calls.OneRun.as_view()),
    path("runs/<id:run_id>/inputs.json", calls.RunInputs.as_view()),
    path("webhooks/", hook_calls.Webhooks.as_view()),
    path(HOOK, hook_calls.OneWebhook.as_view()),
    path(f"{HOOK}test/", hook_calls.SendTest.as_view()),
    path(f"{HOOK}deliveries/", hook_calls.Deliveries.as_view()),
    path(DELIVERY, hook_calls.OneDelivery.as_view(), name="api-delivery"),
    path(f"{DELIVERY}resend/", hook_calls.Resend.as_view()),
]
