"""Each method's success by task difficulty: figures 4 and 5 of Saab et al. (2019)."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aggregation import columns, marking
from aggregation.arrays import Codes, Floats
from aggregation.crowd import Crowd
from aggregation.dispatch import METHODS
from aggregation.methods.dk import CURVES

MEASURED = ["0–20% wrong", "20–40% wrong", "40–60% wrong", "60–80% wrong", "80–100% wrong"]
MOST_LEVELS, SPLITS = 10, 10
# As in the paper: two cuts for maximum confidence, and the mean success over three DK curves.
VARIANTS: dict[str, dict[str, list[dict[str, Any]]]] = {
    "max_confidence": {"max_confidence": [{}], "max_confidence_top": [{"level": 5}]},
    "dk_low": {"dk_low": [{"curve": curve} for curve in CURVES]},
    "dk_high": {"dk_high": [{"curve": curve} for curve in CURVES]},
    "dk_fitted": {},  # with no gold it is the majority
}


@dataclass(frozen=True)
class ByDifficulty:
    """`tasks` and each row of `success` follow `levels`, easiest first. `overall` is figure 5.

    If `measured`, the tasks had no difficulty of their own.
    """

    levels: list[str]
    tasks: list[float]
    success: dict[str, list[float]]
    overall: dict[str, float]
    measured: bool


def success_by_difficulty(
    answers: Any,
    difficulty: Mapping[Any, Hashable] | None = None,
    *,
    gold: Mapping[Any, Hashable] | None = None,
    seed: int = 0,
) -> ByDifficulty:
    """Score every method that suits the answers on the gold, none of which it is told.

    `difficulty` gives tasks a name or a number. Without it, half of each task's answers measure its
    difficulty and the other half vote. Were the same answers to do both, the majority would fail on
    every hard task by definition.
    """
    rng = np.random.default_rng(seed)
    crowd = marking.gold_part(Crowd.read(answers, gold=gold), rng, 1)
    whole, given = _credits(crowd), _given_levels(crowd, difficulty or {})
    names, level = given or (MEASURED, None)
    trials = [(level, whole)] if level is not None else [_split(crowd, rng) for _ in range(SPLITS)]

    def total(values: list[Floats]) -> Floats:
        at = np.concatenate([levels for levels, _ in trials]) + 1
        return np.bincount(at, np.concatenate(values), len(names) + 1)[1:] / len(trials)

    tasks = total([np.ones(len(crowd.tasks))] * len(trials))
    used = tasks >= 1  # a level that a task reaches in only a few splits would be noise
    return ByDifficulty(
        levels=np.array(names)[used].tolist(),
        tasks=tasks[used].tolist(),
        success={
            name: (total([credits[name] for _, credits in trials])[used] / tasks[used]).tolist()
            for name in whole
        },
        overall={name: float(credit.mean()) for name, credit in whole.items()},
        measured=not given,
    )


def _credits(crowd: Crowd) -> dict[str, Floats]:
    return {
        name: np.mean([marking.credit(crowd, method, **options) for options in runs], axis=0)
        for method in METHODS
        if METHODS[method].suits(crowd)
        for name, runs in VARIANTS.get(method, {method: [{}]}).items()
    }


def _split(crowd: Crowd, rng: np.random.Generator) -> tuple[Codes, dict[str, Floats]]:
    """A task with one answer gets no level."""
    rates = marking.turns(crowd.task, rng.random(len(crowd.task))) % 2 == 1
    wrong = np.bincount(crowd.task, rates & ~marking.is_right(crowd))
    size = crowd.answer_counts // 2
    level = (len(MEASURED) * wrong // size.clip(1)).clip(max=len(MEASURED) - 1).astype(np.intp)
    return np.where(size > 0, level, columns.MISSING), _credits(crowd.only(~rates))


def _given_levels(crowd: Crowd, given: Mapping[Any, Hashable]) -> tuple[list[str], Codes] | None:
    """Numbers go by size, in bands if they are many, and names by how often workers err."""
    values, code = columns.factorize([given.get(task) for task in crowd.tasks], "difficulty")
    if len(values) < 2:
        return None
    try:
        size = columns.numbers(values, "difficulty")
    except ValueError:
        if len(values) > MOST_LEVELS:
            return None
        at = code[crowd.task] + 1
        size = np.bincount(at, ~marking.is_right(crowd))[1:] / np.bincount(at)[1:]
    bands = np.array_split(np.argsort(size, kind="stable"), min(len(values), MOST_LEVELS))
    place = np.empty(len(values), np.intp)
    for number, band in enumerate(bands):
        place[band] = number
    names = [" to ".join(dict.fromkeys(map(str, values[band[[0, -1]]]))) for band in bands]
    return names, columns.recode(code, place)
