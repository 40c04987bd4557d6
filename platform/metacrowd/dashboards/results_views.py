"""The pages of a project's results."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

import metacog
from metacrowd.accounts.access import PageRequest
from metacrowd.dashboards.charts import SHARE_RIGHT, Axis, Figure, draw
from metacrowd.dashboards.quality import Band, quality
from metacrowd.dashboards.spending import spending
from metacrowd.projects.access import project_page
from metacrowd.projects.forms import TaskQuery
from metacrowd.projects.models import Method, Project, Stop, Task
from metacrowd.projects.paging import page_of_tasks
from metacrowd.projects.showing import render_tasks
from metacrowd.results import labels
from metacrowd.web.forms import query_of

SHOWN = "posts", "image", "choices"


class LabelQuery(TaskQuery):
    show = forms.ChoiceField(required=False, choices=labels.SHOW)


@project_page
def results(request: PageRequest, project: Project) -> HttpResponse:
    stale, found, spent = project.is_stale(), quality(project), spending(project)
    context = {
        "project": project,
        "stale": stale,
        "quality": found,
        "spending": spent,
        "stops": [(Stop(name), count) for name, count in spent.stopped.items() if count],
        "figures": [_calibration(project, found.bands)],
        "unchecked": project.checks.filter(label="").count(),
    }
    return render(request, "dashboards/results.html", context)


def _calibration(project: Project, bands: list[Band]) -> Figure:
    title = "Stated probability against the share right"
    if not bands:
        return Figure(title, "This takes a checked sample, or gold among the work.")
    shares = [metacog.share_estimate(band.right, band.tasks) for band in bands]
    pairs = list(zip(bands, shares, strict=True))
    if any(band.stated > share.high for band, share in pairs):
        verdict = "Some labels are right less often than they claim."
    elif any(band.stated < share.low for band, share in pairs):
        verdict = "Some labels are right more often than they claim."
    else:
        verdict = "Within the intervals, labels are right as often as they claim."
    if project.method not in (Method.CALIBRATED, Method.DAWID_SKENE, Method.ONE_COIN):
        verdict += " This method states only a share of the vote."
    svg = draw(
        Axis("Stated probability", domain=(0, 1)),
        SHARE_RIGHT,
        slope=[(0, 0, 1, 1)],
        whiskers=[(band.stated, share.low, share.high) for band, share in pairs],
        curve=[(band.stated, share.value, n) for n, (band, share) in enumerate(pairs)],
    )
    rows = [
        [
            f"{b.stated:.0%}",
            f"{b.right:,} of {b.tasks:,}",
            f"{s.value:.0%} ({s.low:.0%} to {s.high:.0%})",
        ]
        for b, s in pairs
    ]
    return Figure(title, verdict, svg, ["Stated", "Right", "Share (95% interval)"], rows)


@project_page
def label_list(request: PageRequest, project: Project) -> HttpResponse:
    query = query_of(request, LabelQuery)
    tasks = labels.find_labelled(project.tasks, query["search"], query["show"])
    page, shown = page_of_tasks(project, tasks.filter(in_test=False), query), []
    for row in labels.label_rows(Task.objects.filter(pk__in=[task.pk for task in page]), *SHOWN):
        label = labels.label(row, project.method)
        others: dict[str, list[str]] = {}
        for method, vote in label["methods"].items():
            if vote["label"] != label["label"]:
                others.setdefault(vote["label"], []).append(Method(method).label)
        shown.append(label | {"shown": row, "others": others.items()})
    context = {
        "project": project,
        "page": page,
        "labels": shown,
        "query": query,
        "shows": labels.SHOW,
    }
    return render_tasks(request, project, "dashboards/labels.html", context)
