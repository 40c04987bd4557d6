"""Charts, drawn to SVG from Vega-Lite specs. Their colours come from the page's stylesheet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.utils.safestring import SafeString, mark_safe
from numpy.typing import NDArray

from metacrowd.projects.models import CONFIDENCE

INK = "currentColor"
TOO_FEW = "not enough data"
MOST_POINTS, GRID = 300, 20
THEME = {
    "background": None,
    "font": "sans-serif",
    "view": {"stroke": None},
    "aria": False,
    "mark": {"color": INK},
    "rule": {"color": INK},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": INK,
        "gridOpacity": 0.12,
        "labelColor": INK,
        "labelFontSize": 11,
        "labelPadding": 6,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
}
DASHED = {"type": "rule", "strokeDash": [4, 4]}
HOLLOW = {"filled": False, "strokeWidth": 1, "opacity": 1}
DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [1, 4]]  # series differ by more than colour
# Each kind of layer: its mark, and the channels that the numbers in one of its rows go to.
LAYERS: dict[str, tuple[dict[str, Any], str]] = {
    "bars": ({"type": "rect", "opacity": 0.85}, "x x2 y y2"),
    "hollow": ({"type": "rect", **HOLLOW}, "x x2 y y2"),
    "cloud": ({"type": "circle", "opacity": 0.8}, "x y size"),
    "haze": ({"type": "circle", "opacity": 0.45}, "x y size"),
    "rings": ({"type": "point", **HOLLOW}, "x y size"),
    "upright": (DASHED, "x"),
    "level": (DASHED, "y"),
    "slope": (DASHED, "x y x2 y2"),
    "whiskers": ({"type": "rule", "strokeWidth": 1.5, "opacity": 0.6}, "x y y2"),
    "curve": ({"type": "line", "point": {"color": INK, "size": 45}}, "x y order"),
    **{
        f"series{n}": ({"type": "line", "strokeDash": dash}, "x y") for n, dash in enumerate(DASHES)
    },
}


@dataclass(frozen=True)
class Axis:
    """With no `domain`, it fits the data."""

    title: str
    format: str = "%"
    domain: tuple[float, float] | None = None
    ticks: tuple[float, ...] | None = None
    log: bool = False

    def encoding(self) -> dict[str, Any]:
        scale: dict[str, Any] = (
            {"domain": self.domain, "nice": False} if self.domain else {"zero": False}
        )
        scale |= {"type": "log"} if self.log else {}
        ticks: dict[str, Any] = {"values": self.ticks} if self.ticks else {"tickCount": 5}
        whole = {"labelExpr": "datum.value % 1 ? '' : datum.label"} if self.format == ",d" else {}
        return {
            "scale": scale,
            "axis": {"title": self.title, "format": self.format} | ticks | whole,
        }


LEVELS = Axis("Confidence", "d", (0.5, 5.5), tuple(CONFIDENCE))
SHARE_RIGHT, WORKERS = Axis("Share right", domain=(0, 1)), Axis("Workers", ",d")


@dataclass(frozen=True)
class Figure:
    """A chart, with a sentence and a table that say the same. With no `svg`, `text` says why."""

    title: str
    text: str
    svg: SafeString | None = None
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    legend: Sequence[str] = ()  # the name of each series


def draw(x: Axis, y: Axis, **layers: Iterable[Iterable[float]]) -> SafeString:
    """Draw rows of numbers, each layer over the last."""
    import vl_convert  # slow to load, and only the dashboards need it

    values = {
        name: [dict(zip(LAYERS[name][1].split(), map(float, row), strict=True)) for row in rows]
        for name, rows in layers.items()
    }
    spec = _compiled(x, y, tuple(layers))
    data = [d | {"values": values[d["name"]]} if d["name"] in values else d for d in spec["data"]]
    # The spec holds only numbers and our own words.
    return mark_safe(vl_convert.vega_to_svg(spec | {"data": data}))


@lru_cache(maxsize=200)
def _compiled(x: Axis, y: Axis, names: tuple[str, ...]) -> dict[str, Any]:
    """Compile a spec without its data. That is half of the work of drawing it."""
    import vl_convert

    layers = []
    for name in names:
        mark, channels = LAYERS[name]
        more = {"x": x.encoding(), "y": y.encoding(), "size": {"scale": None}}
        encoding = {
            c: {"field": c, "type": "quantitative"} | more.get(c, {}) for c in channels.split()
        }
        layers.append({"name": name, "data": {"name": name}, "mark": mark, "encoding": encoding})
    size = {"width": 340, "height": 240, "autosize": {"type": "fit", "contains": "padding"}}
    return vl_convert.vegalite_to_vega(size | {"config": THEME, "layer": layers})


def series(*lines: Iterable[Iterable[float]]) -> dict[str, Iterable[Iterable[float]]]:
    """Return a layer for each line, in the order of a figure's legend."""
    return {f"series{n}": points for n, points in enumerate(lines)}


def warm_up() -> None:
    """Start the JavaScript engine that draws the charts, which the first one would wait for."""
    layers = {name: [[1] * len(channels.split())] for name, (_, channels) in LAYERS.items()}
    draw(LEVELS, SHARE_RIGHT, **{n: rows for n, rows in layers.items() if "series" not in n})


def dots(points: NDArray, *groups: NDArray) -> list[NDArray]:
    """Return rows of (x, y, size) for each group of points. A large crowd is put on a grid."""
    if len(points) > MOST_POINTS:
        step = np.ptp(points, axis=0).clip(0.01) / GRID
        points = (points / step).round() * step
    # As complex numbers, pairs sort many times faster than as rows.
    found = [np.unique(points[g] @ [1, 1j], return_counts=True) for g in groups or [slice(None)]]
    most = max(counts.max(initial=4) for _, counts in found)
    return [np.column_stack([at.real, at.imag, 8 + 90 * n / most]) for at, n in found]


def bins(values: NDArray, width: float, offset: float = 0) -> tuple[NDArray, NDArray]:
    """Return the edges of equal bins that hold all values, and the bin of each value."""
    place = np.floor((values + offset) / width + 1e-9).astype(int)
    place -= place * width - offset >= 1  # no bin begins at a perfect score
    return np.arange(place.min(), place.max() + 2) * width - offset, place - place.min()


def bars(edges: NDArray, heights: NDArray, base: Any = 0) -> NDArray:
    gap = 0.06 * np.diff(edges)
    rows = np.broadcast_arrays(edges[:-1] + gap, edges[1:] - gap, base, base + heights)
    return np.column_stack(rows)[heights > 0]


def lines(*at: float | None) -> list[list[float]]:
    return [[place] for place in at if place is not None]
