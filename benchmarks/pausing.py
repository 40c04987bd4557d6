"""Simulate the test that pauses a worker on hidden gold: whom it wrongs, and how soon it acts."""

import argparse
from functools import cache

import numpy as np

import metacog
from aggregation.arrays import Floats
from benchmarks.tables import print_table

WORKERS, ANSWERS = 20_000, 1000
# For each number of choices: the default bar, and accuracies from well above it to below a guess.
CASES = {
    2: (0.6, [0.8, 0.7, 0.65, 0.6, 0.5, 0.4, 0.3]),
    4: (0.35, [0.5, 0.4, 0.35, 0.25, 0.1]),
}


@cache
def too_many_wrong(answers: int, bar: float) -> int:
    """Return the fewest errors that pause a worker, or more than `answers` if none would."""
    pausing = (n for n in range(answers + 1) if metacog.clearly_below(answers - n, n, bar))
    return next(pausing, answers + 1)


def paused_after(
    accuracy: float, bar: float, workers: int = WORKERS, answers: int = ANSWERS
) -> Floats:
    """Return the gold answers after which each simulated worker is paused: infinite, for never."""
    rng = np.random.default_rng(2027)
    wrong, paused = np.zeros(workers), np.full(workers, np.inf)
    for given in range(1, answers + 1):
        wrong += rng.random(workers) >= accuracy
        paused[np.isinf(paused) & (wrong >= too_many_wrong(given, bar))] = given
    return paused


def row_of(choices: int, bar: float, accuracy: float) -> list[object]:
    paused = paused_after(accuracy, bar)
    median = np.median(paused)
    return [
        *(choices, f"{100 * bar:.0f}", f"{100 * accuracy:.0f}"),
        *(f"{100 * np.mean(paused <= answers):.2f}" for answers in (20, 100, ANSWERS)),
        f"{median:.0f}" if np.isfinite(median) else "",
    ]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    within = ["Paused within 20, %", "Within 100, %", f"Within {ANSWERS:,}, %"]
    print_table(
        f"Gold answers until a pause, for {WORKERS:,} simulated workers a row",
        ["Choices", "Bar, %", "Accuracy, %", *within, "Median"],
        (row_of(choices, bar, one) for choices, (bar, many) in CASES.items() for one in many),
    )


if __name__ == "__main__":
    main()
