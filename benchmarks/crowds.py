"""Real crowds read from folders, and the trials on which methods are scored.

A data folder holds `confidence/NAME/` and `classic/NAME/`, each with answers.csv and truth.csv.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

import aggregation
from aggregation.arrays import Codes, Flags
from aggregation.marking import turns

ANSWERS_TO_DRAW = 12_000  # a small set is drawn more often, so that its figures are as steady
SETTINGS = {"five answers": 0.0, "five answers, 20% gold": 0.2, "classic": 0.0}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class RealCrowd:
    name: str
    crowd: aggregation.Crowd  # with the truth as its gold

    @classmethod
    def read_all(cls, folder: Path, *more_columns: str) -> list[Self]:
        found = []
        for path in sorted(folder.glob("*/answers.csv")):
            rows = read_rows(path)
            names = {"task", "worker", "label", "confidence", *more_columns} & set(rows[0])
            truth = {row["task"]: row["label"] for row in read_rows(path.with_name("truth.csv"))}
            answers = {name: [row[name] for row in rows] for name in names}
            found.append(cls(path.parent.name, aggregation.Crowd.read(answers, gold=truth)))
        if not found:
            raise SystemExit(f"{folder} holds no data sets")
        return found

    def trials(self, gold: float) -> Iterator["Trial"]:
        for seed in range(min(30, max(3, ANSWERS_TO_DRAW // (5 * len(self.crowd.tasks))))):
            yield Trial(self.crowd, gold, np.random.default_rng([2027, seed]))


class Trial:
    """One choice of the gold, and of the order in which each task's answers arrive."""

    def __init__(self, full: aggregation.Crowd, gold: float, rng: np.random.Generator) -> None:
        self.full = full
        self.shown = full.is_gold & (rng.random(len(full.tasks)) < gold)
        self.scored = full.is_gold & ~self.shown
        shuffled = rng.permutation(len(full.task))
        self.rows = shuffled[np.argsort(full.task[shuffled], kind="stable")]
        self.turn = turns(full.task[self.rows], np.arange(len(shuffled)))

    def crowd(self, answers: Codes | int) -> aggregation.Crowd:
        """Return the first answers to each task, and all the answers to gold."""
        full = self.full
        limit = np.where(self.shown, full.answer_counts, answers)
        kept = self.rows[self.turn < limit[full.task[self.rows]]]  # by task, so results align
        columns: dict[str, Any] = {
            name: getattr(full, name)[kept] for name in ("task", "worker", "label")
        }
        if full.rating is not None:
            columns["confidence"] = full.rating[kept]
        if full.prediction is not None:
            columns["prediction"] = full.prediction[kept]
        gold = {task: full.gold[task] for task in np.flatnonzero(self.shown)}
        return aggregation.Crowd.read(columns, gold=gold, choices=range(len(full.choices)))

    def right(self, result: aggregation.Result) -> Flags:
        return np.asarray(result.labels == self.full.gold)[self.scored]

    def credit(self, result: aggregation.Result) -> float:
        """Return the accuracy, with a tie earning its share, whatever the order of the choices."""
        top = result.distribution >= result.probability[:, None] - 1e-9
        return float(
            (top[np.arange(len(top)), self.full.gold] / top.sum(axis=1))[self.scored].mean()
        )


@dataclass(frozen=True)
class Case:
    """One data set in one setting."""

    setting: str
    name: str
    runs: list[tuple[Trial, aggregation.Crowd]]

    def figures(self, method: str, **options: Any) -> tuple[float, float, float]:
        """Return the accuracy, the calibration error and the Brier score, in points."""
        results = [
            (trial, aggregation.aggregate(crowd, method, **options)) for trial, crowd in self.runs
        ]
        right = np.concatenate([trial.right(result) for trial, result in results])
        stated = np.concatenate([result.probability[trial.scored] for trial, result in results])
        gaps = np.bincount((stated * 10).astype(int).clip(max=9), stated - right)
        accuracy = np.mean([trial.credit(result) for trial, result in results])
        return (
            100 * float(accuracy),
            100 * np.abs(gaps).sum() / len(right),
            100 * np.mean((stated - right) ** 2),
        )


def cases(folder: Path) -> list[Case]:
    found = []
    for real in RealCrowd.read_all(folder / "confidence"):
        for setting in list(SETTINGS)[:2]:
            runs = [(trial, trial.crowd(5)) for trial in real.trials(SETTINGS[setting])]
            found.append(Case(setting, real.name, runs))
    for real in RealCrowd.read_all(folder / "classic"):
        trial = next(real.trials(0))
        found.append(Case("classic", real.name, [(trial, trial.crowd(real.crowd.answer_counts))]))
    return found
