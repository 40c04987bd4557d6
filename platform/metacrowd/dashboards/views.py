from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from metacrowd.accounts.access import EVERYONE, PageRequest, only
from metacrowd.dashboards.methods import compare_methods
from metacrowd.dashboards.progress import answer_counts, progress
from metacrowd.dashboards.queries import Paging
from metacrowd.projects.access import project_page
from metacrowd.projects.drawing import plan_test
from metacrowd.projects.lifecycle import obstacle_to_opening
from metacrowd.projects.models import Method, Project
from metacrowd.projects.sampling import gold_wanted
from metacrowd.recruitment.worker_views import worker_home
from metacrowd.results import labels
from metacrowd.results.aggregating import is_stale
from metacrowd.web.addresses import absolute
from metacrowd.web.forms import query_of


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
