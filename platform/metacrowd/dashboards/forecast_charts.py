"""Charts of who would pass a set of thresholds."""

import math

import numpy as np
from numpy.typing import NDArray

from metacrowd.dashboards.charts import WORKERS, Axis, Figure, bars, bins, dots, draw, lines
from metacrowd.dashboards.crowd import MEMORY_AUROC2
from metacrowd.dashboards.forecast import Forecast, Volunteers
from metacrowd.recruitment.filters import Filters

MOST_BARS = 30
TEST_SCORE, SELF_ERROR = Axis("Performance test"), Axis("Guess less score", "+.0%")


def chart_forecast(found: Forecast) -> list[Figure]:
    crowd, filters, project = (
        found.volunteers or found.assumed_crowd(),
        found.filters,
        found.project,
    )
    failed, tasks, figures = crowd.failures(filters), found.tasks, []
    if project.has_performance_test and project.has_memory_test:
        figures.append(_both(crowd, filters))
    if project.has_performance_test:
        limits = lines(filters.min_accuracy)
        figures.append(
            _one("By accuracy", TEST_SCORE, crowd.accuracy, failed["accuracy"], limits, tasks)
        )
    if project.has_memory_test:
        areas, limits = np.where(crowd.flagged, np.nan, crowd.auroc2), lines(filters.min_auroc2)
        figures.append(_one("By AUROC2", MEMORY_AUROC2, areas, failed["auroc2"], limits))
    if (most := filters.max_self_error) is not None:
        errors, limits = crowd.self_error, lines(-most, most)
        figures.append(
            _one("By self-assessment", SELF_ERROR, errors, failed["self_error"], limits, tasks)
        )
    return figures


def _both(crowd: Volunteers, filters: Filters) -> Figure:
    title, points = "By all filters", np.column_stack([crowd.auroc2, crowd.accuracy])
    if not (drawn := ~np.isnan(points).any(1)).any():
        return Figure(title, "Nobody has taken both tests.")
    passing = crowd.verdicts(filters)[drawn] == 0
    cloud, rings = dots(points[drawn], passing, ~passing)
    upright, level = lines(filters.min_auroc2), lines(filters.min_accuracy)
    svg = draw(MEMORY_AUROC2, TEST_SCORE, cloud=cloud, rings=rings, upright=upright, level=level)
    text = f"{passing.sum():,} of the {drawn.sum():,} with both tests pass: the filled dots."
    return Figure(title, text, svg)


def _one(
    title: str, x: Axis, values: NDArray, failed: NDArray, limits: list[list[float]], tasks: int = 0
) -> Figure:
    """With `tasks`, each bar holds equally many of the scores that such a test can give."""
    if not (known := ~np.isnan(values)).any():
        return Figure(title, "Nobody has this score yet.")
    values, style = values[known], "z.0%" if tasks else ".3f"
    width, offset = (math.ceil(tasks / MOST_BARS) / tasks, 0.5 / tasks) if tasks else (0.025, 0)
    edges, place = bins(values, width, offset)
    failing = np.bincount(place, failed[known]).astype(int)
    passing = np.bincount(place) - failing
    filled, hollow = bars(edges, passing), bars(edges, failing, passing)
    svg = draw(x, WORKERS, bars=filled, hollow=hollow, upright=limits)
    text = f"{passing.sum():,} of {known.sum():,} pass this filter: the filled bars."
    rows = []
    for n in np.unique(place):
        ends = dict.fromkeys(format(end(values[place == n]), style) for end in (np.min, np.max))
        rows.append([" to ".join(ends), f"{passing[n]:,}", f"{failing[n]:,}"])
    return Figure(title, text, svg, [x.title, "Pass", "Fail"], rows)
