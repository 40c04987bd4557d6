"""Charts of the share right, which serve one worker and a crowd alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

import metacog
from metacrowd.dashboards.charts import LEVELS, SHARE_RIGHT, TOO_FEW, Axis, Figure, draw
from metacrowd.pretests.models.scores import FEWEST_FOR_A_SHARE
from metacrowd.projects.models import CONFIDENCE


def shares_right(
    title: str, text: str, x: Axis, names: Sequence[object], right: ArrayLike, trials: ArrayLike
) -> Figure:
    """Draw the share right in groups 1, 2, 3…, leaving out those that are too small."""
    shares, hits = metacog.share_estimate(right, trials), np.asarray(right)
    shown = {n: shares.at(n) for n, size in enumerate(shares.trials) if size >= FEWEST_FOR_A_SHARE}
    if not shown:
        return Figure(title, f"A point takes {FEWEST_FOR_A_SHARE} answers whose truth is known.")
    rows = []
    for place, name in enumerate(names):
        share = shown.get(place)
        found = f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})" if share else TOO_FEW
        rows.append([name, f"{hits[place]:,} of {shares.trials[place]:,.0f}", found])
    svg = draw(
        x,
        SHARE_RIGHT,
        whiskers=[(place + 1, share.low, share.high) for place, share in shown.items()],
        curve=[(place + 1, share.value, place) for place, share in shown.items()],
    )
    return Figure(title, text, svg, [x.title, "Right", "Share (95% interval)"], rows)


def by_confidence(title: str, text: str, right: ArrayLike, wrong: ArrayLike) -> Figure:
    return shares_right(title, text, LEVELS, CONFIDENCE, right, np.add(right, wrong))
