from django.urls import path

from metacrowd.studies import api as calls
from metacrowd.studies import views

project_pages = [
    path("plan/", views.plan, name="plan"),
    path("plans/<id:plan_id>/apply/", views.apply, name="apply-plan"),
    path("experiment/", views.experiment, name="experiment"),
]
project_api = [
    path("plans/", calls.Plans.as_view()),
    path("plans/<id:plan_id>/", calls.OnePlan.as_view()),
    path("plans/<id:plan_id>/apply/", calls.ApplyPlan.as_view()),
    path("experiments/", calls.Experiments.as_view()),
    path("experiments/<id:experiment_id>/", calls.OneExperiment.as_view()),
    *(
        path(
            f"experiments/<id:experiment_id>/{part.replace('_', '-')}.csv",
            calls.ExperimentFile.as_view(part=part),
            name=f"{part}-file",
        )
        for part in calls.ExperimentFile.ROWS
    ),
]
