"""The page on which a requester tries thresholds, and its endpoint."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.http import HttpResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint, PageRequest
from metacrowd.accounts.models import User
from metacrowd.dashboards.forecast import VERDICTS, Forecast, forecast, odds_table
from metacrowd.dashboards.forecast_charts import chart_forecast
from metacrowd.dashboards.queries import FilterQuery, checked, parameters
from metacrowd.dashboards.shapes import share
from metacrowd.dashboards.wording import chance
from metacrowd.projects.access import managed_project, project_page
from metacrowd.projects.models import Project
from metacrowd.recruitment import odds
from metacrowd.recruitment.filters import Filters
from metacrowd.web.forms import query_of

MOST_NAMED = 12
TITLES = {
    "accuracy": "Accuracy",
    "auroc2": "AUROC2",
    "self_error": "Self-assessment",
    "together": "All together",
}


@project_page
def filters(request: PageRequest, project: Project) -> HttpResponse:
    query = query_of(request, FilterQuery)
    found = forecast(project, {name: query[name] for name in request.GET})
    scores = np.arange(found.tasks + 1)
    context = {
        "project": project,
        "found": found,
        "figures": chart_forecast(found),
        "odds": [(TITLES[n], *map(chance, row.values())) for n, row in odds_table(found).items()],
        "assumed_share": chance(found.assumed_share),
        "assumed": {"guessers": odds.GUESSERS, "guess_spread": odds.GUESS_SPREAD},
        "pass_mark": int(np.argmax(found.filters.accurate(scores / found.tasks))),
        "one_key_passes": project.one_key_score and found.filters.accurate(project.one_key_score),
        "changes": _changes(found, Filters.of(project)),
    }
    return render(request, "dashboards/filters.html", context)


def _changes(found: Forecast, saved: Filters) -> list[dict[str, Any]]:
    """Name the first of those who would pass by one set of thresholds, and not by the other."""
    before, after = (
        found.volunteers.verdicts(each) == VERDICTS.index("pass") for each in (saved, found.filters)
    )
    changes = []
    for title, moved in [("now pass", after & ~before), ("no longer pass", before & ~after)]:
        if len(ids := found.volunteers.ids[moved]):
            named = User.objects.filter(pk__in=ids[:MOST_NAMED].tolist()).order_by("name")
            changes.append({"title": title, "named": named, "more": len(ids[MOST_NAMED:])})
    return changes


class RisksSerializer(serializers.Serializer):
    guesser_passes = serializers.FloatField()
    honest_fails = serializers.FloatField()


class ForecastSerializer(serializers.Serializer):
    min_accuracy = share("As tried. Null where it does not apply.")
    min_auroc2 = share("As tried. Null where it does not apply.")
    max_self_error = share("As tried. Null where it does not apply.")
    study = serializers.BooleanField(help_text="If so, the filters turn nobody away.")
    test_size = serializers.IntegerField()
    memory_test_size = serializers.IntegerField()
    honest = serializers.DictField(child=serializers.FloatField(), help_text="What is assumed.")
    odds = serializers.DictField(child=RisksSerializer(), help_text="By filter, and `together`.")
    volunteers = serializers.DictField(
        child=serializers.IntegerField(), help_text="`pass`, `fail`, `flagged` and `untested`."
    )
    assumed_share = serializers.FloatField(help_text="That would pass, of an assumed crowd.")
    workers_needed = serializers.IntegerField()
    volunteers_needed = serializers.IntegerField(allow_null=True, help_text="To find that many.")
    too_few = serializers.BooleanField()


class FilterOdds(Endpoint):
    lists = True

    @extend_schema(
        summary="Try thresholds, without saving them",
        parameters=parameters(FilterQuery),
        responses=ForecastSerializer,
    )
    def get(self, request: Request, project_id: int) -> Response:
        project, query = managed_project(self.user, project_id), checked(request, FilterQuery)
        found = forecast(project, {name: query[name] for name in request.query_params})
        honest = {n: getattr(found.person, n) for n in ("accuracy", "memory_accuracy", "auroc2")}
        fields = asdict(found.filters) | {
            "study": project.study,
            "test_size": found.tasks if project.has_performance_test else 0,
            "memory_test_size": found.words if project.has_memory_test else 0,
            "honest": honest | {"guess_spread": odds.GUESS_SPREAD},
            "odds": odds_table(found),
            "volunteers": found.counts,
            "assumed_share": found.assumed_share,
            "workers_needed": found.needed,
            "volunteers_needed": found.volunteers_needed,
            "too_few": found.too_few,
        }
        return Response(ForecastSerializer(fields).data)
