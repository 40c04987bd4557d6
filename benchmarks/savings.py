"""Count the answers that adaptive projects buy from real crowds, through a scratch server."""

import argparse
import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import fmean, variance

from rich.console import Console
from rich.progress import track

from benchmarks.adaptive import Replayed, Run, Setting
from benchmarks.client import Client
from benchmarks.crowds import RealCrowd
from benchmarks.servers import scratch_site
from benchmarks.tables import print_table

Sets = dict[str, list[Run]]  # one setting's runs, by data set
DEFAULT = Setting("Default: target 0.8, from 2 answers")
LOWER = [
    Setting(f"Target {target}, from {least}", {"target_probability": target, "min_answers": least})
    for target, least in ((0.6, 2), (0.7, 1), (0.6, 1))
]
HIDDEN = Setting("Default, 20% hidden gold", hidden=0.2)
TESTED = Setting("Default, 20% as the test, 10% hidden", hidden=0.1, tested=0.2)
SETTINGS = [DEFAULT, *LOWER, HIDDEN, TESTED]
TASKS_TO_REPLAY, MOST_SEEDS = 400, 8  # a small set is replayed more often, to steady its figures
PROJECTS_AT_ONCE = 6  # so that the server has work while a project waits for a decision
COSTS = [
    "Right, %",
    "Nine, %",
    "Work",
    "Gold",
    "Test",
    "Nine uses",
    "Work, % of nine",
    "All, % of nine",
]


def replay_all(folder: Path, settings: Sequence[Setting], most_seeds: int) -> dict[str, Sets]:
    crowds = [Replayed(real, folder) for real in RealCrowd.read_all(folder)]
    plan = [
        (crowd, setting, seed)
        for setting in settings
        for crowd in crowds
        if crowd.allows(setting)
        for seed in range(min(most_seeds, math.ceil(TASKS_TO_REPLAY / len(crowd.tasks))))
    ]
    found: dict[str, Sets] = defaultdict(lambda: defaultdict(list))
    with scratch_site() as site, ThreadPoolExecutor(PROJECTS_AT_ONCE) as pool:
        token = site.add_user("replay", "admin")

        def run(crowd: Replayed, setting: Setting, seed: int) -> Run:
            admin = Client(site.url, token)
            with closing(admin.connection):
                return crowd.run(admin, setting, seed)

        runs = pool.map(run, *zip(*plan, strict=True))
        shown = track(runs, "Replaying", len(plan), console=Console(stderr=True), transient=True)
        for (crowd, setting, _), one in zip(plan, shown, strict=True):
            found[setting.name][crowd.name].append(one)
    return dict(found)


def mean(sets: Sets, *parts: str) -> float:
    """Return the mean over the sets of each one's mean over its runs."""
    return sum(fmean(fmean(getattr(r, p) for r in runs) for runs in sets.values()) for p in parts)


def percent(shares: Iterable[float]) -> str:
    found = list(shares)
    return f"{100 * fmean(found):.1f}" if found else ""


def costs(sets: Sets) -> list[str]:
    nine = mean(sets, "baseline_answers")
    return [
        *(percent([mean(sets, part)]) for part in ("accuracy", "baseline_accuracy")),
        *(f"{mean(sets, part):.2f}" for part in ("work", "gold", "tests", "baseline_answers")),
        f"{100 * mean(sets, 'work') / nine:.1f}",
        f"{100 * mean(sets, 'work', 'gold', 'tests') / nine:.1f}",
    ]


def standard_error(sets: Sets) -> float:
    """Return that of the lead over the baseline. A set that was run once adds nothing to it."""
    leads = [[run.accuracy - run.baseline_accuracy for run in runs] for runs in sets.values()]
    return math.sqrt(sum(variance(one) / len(one) for one in leads if len(one) > 1)) / len(sets)


def at_target(sets: Sets) -> list[str]:
    """Return the percentage of labels that stopped at the target, and of those that are right."""
    reached, right = [], []
    for runs in sets.values():
        labels = [one for run in runs for one in run.stopped.get("target", [])]
        every = sum(len(many) for run in runs for many in run.stopped.values())
        reached.append(len(labels) / max(every, 1))
        right += [fmean(labels)] if labels else []
    return [percent(reached), percent(right)]


def cheapest(found: dict[str, Sets]) -> str | None:
    """Name the setting with no gold that reaches the baseline's accuracy for the fewest answers."""
    work = {
        name: mean(sets, "work")
        for name, sets in found.items()
        if not mean(sets, "gold", "tests")
        and mean(sets, "accuracy") >= mean(sets, "baseline_accuracy")
    }
    return min(work, key=work.__getitem__, default=None)


def self_check(runs: list[Run]) -> list[object]:
    """Set the accuracy that the server measured beside the real one."""
    pairs = [(run.measured, run.accuracy) for run in runs if run.measured]
    return [
        f"{len(pairs)} of {len(runs)}",
        percent(measured["value"] for measured, _ in pairs),
        percent(real for _, real in pairs),
        percent(measured["high"] - measured["low"] for measured, _ in pairs),
        sum(measured["low"] <= real <= measured["high"] for measured, real in pairs),
        sum(real < measured["low"] for measured, real in pairs),
    ]


def report(found: dict[str, Sets]) -> None:
    stops = ["At the target, %", "Of those, right, %"]
    print_table(
        "Means over the sets, with answers for each scored task",
        ["Setting", "Sets", *COSTS, *stops, "Standard error"],
        (
            [name, len(sets), *costs(sets), *at_target(sets), percent([standard_error(sets)])]
            for name, sets in found.items()
        ),
    )
    best = cheapest(found)
    print(f"\nThe cheapest with no gold that reaches the majority of nine: {best or 'none'}")
    for setting, sets in found.items():
        if setting in (DEFAULT.name, best, HIDDEN.name, TESTED.name):
            rows = [
                [name, len(runs), *costs({name: runs}), *at_target({name: runs})]
                for name, runs in sets.items()
            ]
            print_table(setting, ["Set", "Runs", *COSTS, *stops], rows)
        if mean(sets, "gold", "tests"):
            every = [run for runs in sets.values() for run in runs]
            print_table(
                "The accuracy that the server measured",
                ["Set", "Runs measured", "Measured, %", "Real, %", "Width", "Held", "Too high"],
                ([name, *self_check(runs)] for name, runs in (sets | {"All runs": every}).items()),
            )
            people = sum((Counter(run.workers) for run in every), Counter[str]())
            print(
                f"\nOf {people.total():,} people who came, {people['screened_out']:,} were "
                f"screened out and {people['paused']:,} paused."
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds confidence/")
    parser.add_argument("--seeds", type=int, default=MOST_SEEDS, help="the most runs of one set")
    options, started = parser.parse_args(), time.monotonic()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    report(replay_all(options.folder / "confidence", SETTINGS, options.seeds))
    print(f"\nIt took {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()
