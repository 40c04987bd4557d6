"""What can be downloaded, with its endpoints in every format, and the page that lists them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path, reverse
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from metacrowd.accounts.access import Endpoint, PageRequest
from metacrowd.dashboards import queries
from metacrowd.dashboards.pacing import paced
from metacrowd.dashboards.worker_files import workers_table
from metacrowd.dashboards.workers import Scope
from metacrowd.projects.access import managed_project, project_page
from metacrowd.projects.models import Project
from metacrowd.results.exports import Table, answers_table, labels_table
from metacrowd.results.trials import Test, trials_table
from metacrowd.tables.writing import FORMATS, download


class TrialQuery(forms.Form):
    test = forms.ChoiceField(required=False, choices=Test.choices, help_text="Default: both.")


class AnswerQuery(forms.Form):
    set_aside = forms.ChoiceField(
        required=False,
        choices=[("include", "include")],
        help_text="Default: only the answers that count.",
    )


@dataclass(frozen=True)
class Export:
    what: str
    table: Callable[[Any, dict[str, Any]], Table]  # from a scope and the checked parameters
    query: type[forms.Form] = forms.Form


labels = Export("labels", lambda scope, _: labels_table(scope.project))
answers = Export(
    "answers",
    lambda scope, query: answers_table(scope.project, with_set_aside=bool(query["set_aside"])),
    AnswerQuery,
)
trials = Export(
    "pre-test trials", lambda scope, query: trials_table(scope.project, query["test"]), TrialQuery
)
workers = Export("a project's workers", workers_table, queries.ProjectWorkerQuery)
all_workers = Export("all your workers", workers_table, queries.WorkerQuery)


def routes(stem: str, export: Export, name: str) -> list[URLPattern]:
    return [
        path(f"{stem}.{format}", _endpoint(stem, export, format), name=_route(name, format))
        for format in FORMATS
    ]


def _route(name: str, format: str) -> str:
    return name if format == "csv" else f"{name}-{format}"


def _endpoint(stem: str, export: Export, format: str) -> Any:
    kind = FORMATS[format]
    body = OpenApiTypes.STR if kind.media_type.startswith("text/") else OpenApiTypes.BINARY

    class Download(Endpoint):
        lists = True

        @extend_schema(
            summary=f"Download {export.what} as {kind.title}",
            parameters=queries.parameters(export.query),
            responses={(200, kind.media_type): body},
        )
        def get(self, request: Request, project_id: int | None = None) -> StreamingHttpResponse:
            project = None if project_id is None else managed_project(self.user, project_id)
            query = queries.checked(request, export.query)
            title = slugify(project.name, allow_unicode=True)[:60] if project else ""
            part = "all" if query.get("set_aside") == "include" else query.get("test")
            name = "-".join(filter(None, [title, part, stem]))
            header, rows = export.table(Scope(self.user, project), query)
            return paced(download(f"{name}.{format}", header, rows))

    return Download.as_view()


@project_page
def page(request: PageRequest, project: Project) -> HttpResponse:
    def links(name: str, query: str = "") -> list[tuple[str, str]]:
        return [
            (kind.title, reverse(_route(name, format), args=[project.pk]) + query)
            for format, kind in FORMATS.items()
        ]

    files = {name: links(f"{name}-file") for name in ("labels", "answers")}
    files |= {test: links("trials-file", f"?test={test}") for test in Test.values}
    if project.admissions.filter(set_aside=True).exists():
        files["all_answers"] = links("answers-file", "?set_aside=include")
    files["workers"] = links("project-workers-file")
    context = {"project": project, "files": files, "stale": project.is_stale()}
    return render(request, "results/all_downloads.html", context)
