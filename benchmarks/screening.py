"""Cross the filters with the methods, on real crowds whose people answered many tasks."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

import aggregation
import metacog
from aggregation.arrays import Flags
from aggregation.planner.study import ABOVE_CHANCE, MIN_AUROC2
from benchmarks.crowds import RealCrowd, Trial
from benchmarks.tables import print_table

FEWEST_ANSWERS, PRETEST, ANSWERS_A_TASK, DRAWS = 50, 0.3, 5, 50
KEPT, UNANSWERED, BOUGHT = "Workers kept, %", "Tasks with no answer, %", "Answers a task"
Figures = dict[str, float]


def draw_pretest(crowd: aggregation.Crowd, rng: np.random.Generator) -> Flags:
    """Mark a share of each person's answers."""
    pretest = np.zeros(len(crowd.task), bool)
    for worker in range(len(crowd.workers)):
        rows = np.flatnonzero((crowd.worker == worker) & crowd.is_gold[crowd.task])
        pretest[rng.choice(rows, round(PRETEST * len(rows)), replace=False)] = True
    return pretest


def passing(crowd: aggregation.Crowd, pretest: Flags) -> dict[str, Flags]:
    """Say who passes each filter. One with no errors has no AUROC2, and is let through."""
    right, chance = crowd.label == crowd.gold[crowd.task], 1 / len(crowd.choices)
    everyone = crowd.by_worker() >= FEWEST_ANSWERS
    accurate, insightful = np.zeros_like(everyone), np.zeros_like(everyone)
    for worker in np.flatnonzero(everyone):
        rows = pretest & (crowd.worker == worker)
        accuracy, auroc2 = right[rows].mean(), metacog.auroc2(right[rows], crowd.confidence[rows])
        accurate[worker] = round(accuracy - chance, 9) >= ABOVE_CHANCE
        insightful[worker] = accuracy == 1 or (accuracy > chance and auroc2 > MIN_AUROC2)
    both = accurate & insightful
    return {"No filter": everyone, "Accuracy": accurate, "AUROC2": insightful, "Both": both}


def score(crowd: aggregation.Crowd, rows: Flags, rng: np.random.Generator) -> Figures:
    """Score each method on a few of these answers to each task. A task with none is a guess."""
    rows = rows & crowd.is_gold[crowd.task]
    answered = np.unique(crowd.task[rows])
    share, chance = len(answered) / crowd.is_gold.sum(), 1 / len(crowd.choices)
    methods = [name for name, method in aggregation.METHODS.items() if method.suits(crowd)]
    credit, bought = dict.fromkeys(methods, 0.0), 0
    if len(answered):
        names = "task", "worker", "label", "confidence"
        left = aggregation.Crowd.read(
            {name: getattr(crowd, name)[rows] for name in names},
            gold={task: crowd.gold[task] for task in answered},
            choices=range(len(crowd.choices)),
        )
        drawn = (trial := Trial(left, 0, rng)).crowd(ANSWERS_A_TASK)
        credit = {name: trial.credit(aggregation.aggregate(drawn, name)) for name in methods}
        bought = len(drawn.task)
    return {name: 100 * (share * credit[name] + (1 - share) * chance) for name in methods} | {
        UNANSWERED: 100 * (1 - share),
        BOUGHT: bought / crowd.is_gold.sum(),
    }


def mean_of(many: list[Figures]) -> Figures:
    return {name: fmean(one[name] for one in many) for name in many[0]}


def cross(crowd: aggregation.Crowd, draws: int = DRAWS) -> dict[str, Figures]:
    """Return each filter's figures, as means over draws of the pre-test and of the answers."""
    found = defaultdict(list)
    for seed in range(draws):
        pretest = draw_pretest(crowd, rng := np.random.default_rng([2027, seed]))
        filters = passing(crowd, pretest)
        for name, kept in filters.items():
            figures = score(crowd, kept[crowd.worker] & ~pretest, rng)
            found[name].append(figures | {KEPT: 100 * kept.sum() / filters["No filter"].sum()})
    return {name: mean_of(many) for name, many in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds confidence/")
    sets = {
        real.name: cross(real.crowd)
        for real in RealCrowd.read_all(parser.parse_args().folder / "confidence")
        if np.median(real.crowd.by_worker()) >= FEWEST_ANSWERS
    }
    if not sets:
        parser.error(f"in no set did most people answer {FEWEST_ANSWERS} tasks")
    filters = list(next(iter(sets.values())))
    means = [mean_of([one[name] for one in sets.values()]) for name in filters]
    print_table(
        f"Percent right, as means over {len(sets)} sets",
        ["Method", *filters],
        ([row, *(f"{one[row]:.1f}" for one in means)] for row in means[0]),
    )
    cell = f"{{majority:.1f}}, {{calibrated:.1f}} ({{{KEPT}:.0f}}%)"
    print_table(
        "Percent right by majority and by calibrated (workers kept)",
        ["Set", *filters],
        ([name, *map(cell.format_map, one.values())] for name, one in sets.items()),
    )


if __name__ == "__main__":
    main()
