"""`metacrowd score`."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

import metacog
from metacrowd.offline import trials
from metacrowd.offline.files import progress_bar, refuse_overwriting, refusing, save, say

Columns = dict[str, Any]


@dataclass(frozen=True)
class Request:
    answers: Path
    gold: Path | None
    output: Path | None
    curves: Path | None
    by: str | None
    scale: tuple[float, float] | None
    chance: float | None
    columns: list[str]
    sheet: str


def run(request: Request) -> None:
    refuse_overwriting([request.answers, request.gold], [request.output, request.curves])
    groups = trials.read(
        request.answers, request.gold, request.by, request.scale, request.columns, request.sheet
    )
    ratings = np.concatenate([group.confidence for group in groups])
    ratings = ratings[~np.isnan(ratings)]
    if not len(ratings):
        say("No answer has a confidence, so only accuracy and d′ can be measured.")
    # A group that kept to part of the scale must not have its own ends.
    seen = (ratings.min(), ratings.max()) if len(ratings) and np.ptp(ratings) else None
    if seen and set(np.unique(ratings)) <= {2, 3, 4, 5}:  # nobody was unsure: no scale starts at 2
        seen = (1, 5)
    with refusing(), progress_bar("Scoring"):
        scored = [(group, _score(group, request.scale or seen, request.chance)) for group in groups]
    stack = partial(_stack, request.by, [group.name for group in groups])
    if request.curves:
        save(request.curves, stack([_curves(scores) for _, scores in scored]))
    save(request.output, stack([_measures(*pair) for pair in scored]))


def _score(
    group: trials.Trials, scale: tuple[float, float] | None, chance: float | None
) -> metacog.Scores:
    chance = 1 / max(len(group.choices), 2) if chance is None else chance
    scores = metacog.score(
        group.worker,
        group.label == group.truth,
        group.confidence,
        stimulus=group.truth if len(group.choices) == 2 else None,
        seconds=group.seconds,
        scale=scale,
        chance=chance,
    )
    if group.name is not None:
        say(f"\n{group.name or '(empty)'}")
    for line in _summary(group, scores, chance):
        say(line)
    return scores


def _summary(group: trials.Trials, scores: metacog.Scores, chance: float) -> list[str]:
    (low, high), crowd, dk = scores.scale, scores.population, scores.dk_curve
    accuracy, areas = scores.accuracy.value, scores.auroc2.value[~np.isnan(scores.auroc2.value)]
    lines = [
        f"Workers: {len(accuracy):,}. Trials: {len(group.worker):,}. "
        f"Mean accuracy: {accuracy.mean():.3f}."
    ]
    if len(areas):
        lines.append(f"Mean AUROC2: {areas.mean():.3f}. Workers who have one: {len(areas):,}.")
    if not math.isnan(crowd.spread):
        lines.append(f"Population of AUROC2: mean {crowd.mean:.3f}, spread {crowd.spread:.3f}.")
    for name, shown in (("accuracy", "accuracy"), ("auroc2", "AUROC2")):
        if not math.isnan((whole := scores.reliability[name].whole).value):
            interval = f"{whole.value:.2f} ({whole.low:.2f} to {whole.high:.2f})"
            lines.append(f"Split-half reliability of {shown}: {interval}.")
    if not math.isnan(dk.explained):
        lines.append(
            f"DK curve: a = {dk.a:.2f}, b = {dk.b:.2f}. Its R² is {dk.explained:.2f}, and a "
            f"straight line's {dk.line_explained:.2f}."
        )
    if low < high:
        lines.append(f"Confidence from {low:g} to {high:g} is read as {chance:.0%} to 100%.")
    if scores.detection:
        lines.append(f"A criterion above 0 leans to “{group.choices[0]}”.")
    else:
        lines.append(f"d′ and meta-d′ need two labels, and these trials use {len(group.choices)}.")
    return lines


def _measures(group: trials.Trials, scores: metacog.Scores) -> Columns:
    accuracy, fit = scores.accuracy, scores.detection
    estimates = {
        "accuracy": accuracy,
        "auroc2": scores.auroc2,
        "shrunk_auroc2": scores.shrunk_auroc2,
        "overconfidence": scores.overconfidence,
        **(fit.estimates if fit else {}),
    }
    if scores.time_confidence:
        estimates["time_confidence"] = scores.time_confidence
    if group.guesses is not None:
        guess = [group.guesses.get(worker, math.nan) for worker in scores.workers]
        right = (accuracy.value * accuracy.trials).round()
        estimates["self_assessment"] = metacog.self_assessment(guess, right, accuracy.trials)
    return {
        "worker": scores.workers,
        "trials": accuracy.trials.astype(int),
        **{name: estimate.value for name, estimate in estimates.items()},
        **{
            f"{name}_{end}": getattr(estimate, end)
            for name, estimate in estimates.items()
            for end in ("low", "high")
        },
        **({"m_ratio_reason": fit.reason} if fit else {}),
    }


def _curves(scores: metacog.Scores) -> Columns:
    tally = scores.tally
    given = tally.right + tally.wrong
    return {
        "worker": [scores.workers[place] for place in tally.worker],
        "confidence": tally.confidence,
        "trials": given.astype(int),
        "stated": scores.stated,
        "accuracy": tally.right / given,
        "hits": tally.share_from(tally.right),
        "false_alarms": tally.share_from(tally.wrong),
    }


def _stack(by: str | None, names: list[str | None], tables: list[Columns]) -> Columns:
    """Put the groups' rows one under another. A measure that a group lacks is left empty."""
    header = max(tables, key=len)
    if by in header:
        raise ValidationError(f"--by {by}: The result has a column of that name. Rename yours.")
    stacked: Columns = defaultdict(list)
    for name, table in zip(names, tables, strict=True):
        rows = len(table["worker"])
        if by:
            stacked[by] += [name] * rows
        for title in header:
            values = table.get(title, [None] * rows)
            stacked[title] += values if isinstance(values, list) else values.tolist()
    return stacked
