"""The dashboards' own addresses."""

from django.urls import path

from metacrowd.dashboards import forecast_views, worker_api, worker_views

project_pages = [path("filters/", forecast_views.filters, name="filters")]
project_api = [
    path("filters/", forecast_views.FilterOdds.as_view()),
    path("workers.csv", worker_api.ProjectWorkersFile.as_view(), name="project-workers-file"),
]
api = [
    path("workers.csv", worker_api.WorkersFile.as_view(), name="workers-file"),
    path("workers/<int:worker_id>/pause/", worker_api.PauseWorker.as_view()),
]
pages = [path("workers/<int:worker_id>/pause/", worker_views.pause, name="pause-everywhere")]
