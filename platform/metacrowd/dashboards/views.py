from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from metacrowd.accounts.access import ADMINS, EVERYONE, REQUESTERS, PageRequest, only
from metacrowd.dashboards import workers
from metacrowd.dashboards.charts import roc_chart
from metacrowd.dashboards.methods import compare_methods
from metacrowd.dashboards.progress import answer_counts, progress
from metacrowd.pretests.models import Score
from metacrowd.projects.access import project_page
from metacrowd.projects.drawing import plan_test
from metacrowd.projects.lifecycle import obstacle_to_opening
from metacrowd.projects.models import CONFIDENCE, Method, Project
from metacrowd.projects.sampling import gold_wanted
from metacrowd.recruitment.models import State
from metacrowd.recruitment.worker_views import worker_home
from metacrowd.results import labels
from metacrowd.results.aggregating import is_stale
from metacrowd.web.addresses import absolute
from metacrowd.web.forms import query_of

COLUMNS = {
    "name": "Worker",
    "answer_count": "Answers",
    "gold_answers": "On gold",
    "accuracy": "Accuracy",
    "gold_auroc2": "AUROC2 on gold",
    "auroc2": "Memory AUROC2",
}


class Paging(forms.Form):
    page = forms.CharField(required=False)


class WorkerQuery(Paging):
    search = forms.CharField(required=False, max_length=100)
    state = forms.ChoiceField(required=False, choices=State.choices)
    sort = forms.ChoiceField(
        required=False, choices=[(sign + name, "") for name in COLUMNS for sign in ("", "-")]
    )


class LabelQuery(Paging):
    show = forms.ChoiceField(required=False, choices=[("differing", "")])


@only(EVERYONE)
def home(request: PageRequest) -> HttpResponseBase:
    if request.user.is_worker:
        return worker_home(request)
    projects = Project.objects.managed_by(request.user).select_related("owner").order_by("-pk")
    page = Paginator(projects, 24).get_page(request.GET.get("page"))
    cards = answer_counts(list(page))
    return render(request, "dashboards/home.html", {"page": page, "cards": cards})


@project_page
def overview(request: PageRequest, project: Project) -> HttpResponse:
    context = {
        "project": project,
        "progress": progress(project),
        "link": absolute(request, project.join_path),
    }
    if project.is_draft:
        plan_test(project)
        context["obstacle"] = obstacle_to_opening(project)
        context["gold_wanted"] = gold_wanted(project) if project.has_performance_test else 0
    return render(request, "dashboards/overview.html", context)


@project_page
def results(request: PageRequest, project: Project) -> HttpResponse:
    query, stale = query_of(request, LabelQuery), is_stale(project)
    rows = labels.label_rows(project, "posts").filter(crowd__isnull=False, in_test=False)
    if query["show"]:
        rows = rows.filter(crowd__methods_differ=True)
    page = Paginator(rows, 50).get_page(query["page"])
    shown = []
    for row in page:
        label = labels.label(row, project.method)
        shown.append(label | {"posts": row.posts, "votes": [label["methods"][m] for m in Method]})
    context = {
        "project": project,
        "stale": stale,
        "comparison": compare_methods(project),
        "page": page,
        "labels": shown,
        "query": query,
    }
    return render(request, "dashboards/results.html", context)


@only(ADMINS)
def all_workers(request: PageRequest) -> HttpResponse:
    return render(request, "dashboards/workers.html", _table(request, workers.all_workers()))


@project_page
def project_workers(request: PageRequest, project: Project) -> HttpResponse:
    context = _table(request, workers.project_workers(project), by_state=True)
    return render(request, "dashboards/project_workers.html", context | {"project": project})


def _table(request: HttpRequest, rows: workers.Workers, by_state: bool = False) -> dict[str, Any]:
    query = query_of(request, WorkerQuery)
    sort = query["sort"] or "-answer_count"
    column = F(sort.removeprefix("-"))
    order = column.desc(nulls_last=True) if sort[0] == "-" else column.asc(nulls_last=True)
    rows = rows.filter(name__icontains=query["search"]).order_by(order, "pk")
    if by_state and query["state"]:
        rows = rows.filter(state=query["state"])
    return {
        "page": Paginator(rows, 50).get_page(query["page"]),
        "query": query,
        "states": State.choices,
        "columns": [
            {
                "title": title,
                "sorted": {name: "ascending", f"-{name}": "descending"}.get(sort),
                "sort": name if sort == f"-{name}" or (name == "name" != sort) else f"-{name}",
            }
            for name, title in COLUMNS.items()
        ],
    }


@only(REQUESTERS)
def worker(request: PageRequest, worker_id: int) -> HttpResponse:
    profile = workers.profile(request.user, worker_id)
    context = {
        "worker": profile.worker,
        "memory": _panel(profile.memory),
        "projects": [(admission, _panel(score)) for admission, score in profile.projects],
    }
    return render(request, "dashboards/worker.html", context)


def _panel(score: Score | None) -> dict[str, Any] | None:
    if score is None:
        return None
    levels = [
        {"confidence": level, "right": right, "wrong": wrong}
        | {"accuracy": right / (right + wrong) if right + wrong else None}
        for level, right, wrong in zip(CONFIDENCE, score.right, score.wrong, strict=True)
    ]
    chart = None if score.auroc2 is None else roc_chart(score)
    return {"score": score, "levels": levels, "chart": chart}
