"""One real crowd replayed through one adaptive project, and scored beside a majority of nine."""

import copy
import random
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import aggregation
from benchmarks.accuracy import MOST
from benchmarks.arrivals import Arrivals
from benchmarks.client import Client
from benchmarks.crowds import RealCrowd, Trial
from benchmarks.replay import read_people, read_truth

DRAWS, SHORTEST_TEST = 200, 10


@dataclass(frozen=True)
class Setting:
    """`hidden` and `tested` are the shares of the tasks that are hidden gold and in the test."""

    name: str
    project: dict[str, Any] = field(default_factory=dict)
    hidden: float = 0
    tested: float = 0


@dataclass(frozen=True)
class Run:
    """Accuracies and counts of answers are for each scored task, which is one that is not gold."""

    accuracy: float
    work: float
    gold: float
    tests: float
    baseline_accuracy: float
    baseline_answers: float
    stopped: dict[str | None, list[bool]]  # whether each label is right, by why its task stopped
    workers: dict[str, int]
    measured: dict[str, Any] | None  # the server's own estimate of the accuracy


class Replayed:
    def __init__(self, real: RealCrowd, folder: Path) -> None:
        self.name, self.crowd = real.name, real.crowd
        self.people, self.truth = read_people(folder / real.name), read_truth(folder / real.name)
        self.tasks: list[str] = self.crowd.tasks[self.crowd.is_gold].tolist()
        self.seen_by_all = [t for t in self.tasks if all(t in g for g in self.people.values())]
        trials = [Trial(self.crowd, 0, np.random.default_rng([2027, n])) for n in range(DRAWS)]
        self.draws = [(t, aggregation.aggregate(t.crowd(MOST), "majority")) for t in trials]

    def count(self, share: float) -> int:
        return round(share * len(self.tasks))

    def allows(self, setting: Setting) -> bool:
        """A skip in the test counts as wrong, so it takes gold that everybody answered."""
        return not setting.tested or (
            self.count(setting.tested) >= SHORTEST_TEST
            and self.count(setting.tested + setting.hidden) <= len(self.seen_by_all)
        )

    def baseline(self, scored: list[str]) -> tuple[float, float]:
        """Return the accuracy of a majority of nine on these tasks, and the answers it uses."""
        chosen, credits = np.isin(self.crowd.tasks.astype(str), scored), []
        for trial, result in self.draws:
            (narrowed := copy.copy(trial)).scored = chosen
            credits.append(narrowed.credit(result))
        return fmean(credits), float(result.answers[chosen].mean())

    def run(self, admin: Client, setting: Setting, seed: int) -> Run:
        rng = random.Random(f"{self.name} {seed}")
        order = rng.sample(sorted(self.people), len(self.people))
        pool = self.seen_by_all if setting.tested else self.tasks
        gold = {
            t: self.truth[t] for t in rng.sample(pool, self.count(setting.hidden + setting.tested))
        }
        test = {"screening": "performance", "test_length": self.count(setting.tested)}
        project = admin.open_project(
            [
                {"task": t, "text": t, "gold": gold.get(t)}
                for t in rng.sample(self.tasks, len(self.tasks))
            ],
            name=f"Replay of {self.name}",
            choices=self.crowd.choices.tolist(),
            **setting.project | (test if setting.tested else {}),
        )
        sent = Arrivals(admin, project, {name: self.people[name] for name in order}).run()
        spending, progress, quality = (
            admin.call(f"projects/{project['id']}/{report}/")
            for report in ("spending", "progress", "quality")
        )
        if spending["total"] != sent:
            raise RuntimeError(f"{sent} answers were given, but the server counts {spending}")
        scored = [task for task in self.tasks if task not in gold]
        stopped: dict[str | None, list[bool]] = {}
        for row in admin.settled_labels(project):
            if row["task"] not in gold:
                stopped.setdefault(row["stopped"], []).append(
                    row["label"] == self.truth[row["task"]]
                )
        right = [one for many in stopped.values() for one in many]
        guessed = (len(scored) - len(right)) / len(self.crowd.choices)  # tasks left with no label
        work, on_gold, tests = (spending[part] / len(scored) for part in ("work", "gold", "tests"))
        return Run(
            (sum(right) + guessed) / len(scored),
            *(work, on_gold, tests),
            *self.baseline(scored),
            stopped=stopped,
            workers=progress["workers"],
            measured=quality["accuracy"],
        )
