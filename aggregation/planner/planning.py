"""From rehearsals to a plan: each option's accuracy with its interval, its cost, and the best."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import betainc, betaincinv

from aggregation import marking
from aggregation.arrays import Floats
from aggregation.crowd import Crowd
from aggregation.planner import urn
from aggregation.planner.plans import Option, Pilot, Plan
from aggregation.planner.rehearsal import FOLDS, MEMORY_MEAN, Record, Rehearsal
from aggregation.planner.study import ABOVE_CHANCE, Screen, Study
from aggregation.pretests import Pretests
from aggregation.progress import Progress, silent
from metacog import auroc2
from metacog.checks import between

# The last stands for a crowd of any size.
SIZES = 1, 2, 3, 5, 7, 9, 15, 25, 51, 101, 301, 1001
FEWEST_TASKS, TASKS_TO_REHEARSE, MOST_RUNS = 6, 4800, 15
# Large crowds are slow to rehearse and vary little, so they take part in only some runs.
LARGE, LARGE_EVERY = 10, 4
FLATTERING = 0.01  # those who went on after a test did this much better in it than all who took it
FEWEST_PASSING, LEAST_SHARE = 3, 0.05  # fewer say too little about those who would pass
PRIOR_TASKS = 5


def plan(
    pilot: Any,
    study: Study | None = None,
    *,
    gold: Mapping[Any, Hashable] | None = None,
    pretests: Any = None,
    test: Collection[Hashable] = (),
    sizes: Sequence[int] = SIZES,
    seed: int = 0,
    progress: Progress = silent,
) -> Plan:
    """Plan from a pilot's answers to gold.

    `pretests` may give each volunteer, as `worker`, a memory `auroc2`. `test` names the tasks of
    the pilot's own performance test.
    """
    study, rng = study or Study(), np.random.default_rng(seed)
    between("sizes", sizes, 1, SIZES[-1], whole=True)
    pilot = Crowd.read(pilot, gold=gold)
    whole = marking.gold_part(pilot, rng, FEWEST_TASKS, test)
    crowd = _unscreened(whole, test, rng)
    right, tested = marking.is_right(crowd), Pretests.read(pretests)
    memory = tested.of(crowd.workers, "auroc2")
    volunteers = np.empty(0) if memory is None else tested.given("auroc2")
    shared = urn.together(crowd.task, right, urn.ASSUMED_SHARED)
    rehearsal = Rehearsal(crowd, memory, volunteers, shared, study.test_length, rng)
    records = {screen: Record() for screen in _screens(crowd, memory, study)}
    runs = min(math.ceil(TASKS_TO_REHEARSE / len(crowd.tasks)), MOST_RUNS)
    for run in range(runs):
        folds = list(rehearsal.folds())
        some = {size for size in sizes if size < LARGE or not run % LARGE_EVERY} or {min(sizes)}
        for done, (screen, record) in enumerate(records.items(), 1):
            rehearsal.run(folds, screen, sorted(some), record)
            progress((run + done / len(records)) / runs)

    options = [o for pair in records.items() for o in _options(crowd, study, *pair)]
    if not options:
        raise ValueError("too few of the pilot's workers would pass this screening to plan for it")
    area = math.nan if crowd.rating is None else auroc2(right, crowd.confidence)
    seen = None if memory is None else tested.of(pilot.workers, "auroc2")
    facts = Pilot(
        tasks=len(crowd.tasks),
        workers=len(crowd.workers),
        answers=len(right),
        accuracy=float(right.mean()),
        auroc2=None if math.isnan(area) else area,
        shared=shared,
        assumed=urn.assumed_part(crowd.task, right) > 0.5,
        memory=memory is not None,
        unseen=0 if seen is None else len(volunteers) - int((~np.isnan(seen)).sum()),
        only_test=crowd is not whole,
    )
    return Plan(study, facts, sorted(options, key=lambda o: (o.cost, -o.accuracy)))


def _unscreened(crowd: Crowd, test: Collection[Hashable], rng: np.random.Generator) -> Crowd:
    """Keep to the test if the weaker workers stopped after it. Later gold would flatter them."""
    named = set(test)
    in_test = np.array([task in named for task in crowd.tasks])[crowd.task]
    went_on, right = (
        in_test & (crowd.by_worker(~in_test) > 0)[crowd.worker],
        marking.is_right(crowd),
    )
    if went_on.any() and right[went_on].mean() > right[in_test].mean() + FLATTERING:
        return marking.gold_part(crowd.only(in_test), rng, 1 + FOLDS)
    return crowd


def _screens(crowd: Crowd, memory: Floats | None, study: Study) -> list[Screen]:
    """Try each filter at the study's mildest, and where it keeps the better half."""
    usual = round(float((1 / crowd.choice_counts).mean()) + ABOVE_CHANCE, 2)
    mild = usual if study.min_accuracy is None else study.min_accuracy, study.min_auroc2
    middle = (
        np.median(marking.accuracy_of_workers(crowd)),
        MEMORY_MEAN if memory is None else np.nanmedian(memory),
    )
    strict = np.maximum(mild, np.floor(100 * np.array(middle) + marking.HAIR) / 100).tolist()
    screens = [
        Screen(a, i)
        for accuracy, insight in (mild, strict)
        for a in (None, accuracy)
        for i in (None, insight)
    ]
    return [screen for screen in dict.fromkeys(screens) if screen.name in study.screenings]


def _options(crowd: Crowd, study: Study, screen: Screen, record: Record) -> Iterator[Option]:
    insightful, passing = float(np.mean(record.insightful)), float(np.mean(record.passing))
    passed, right = float(np.mean(record.passed)), marking.is_right(crowd)
    if screen != Screen() and (passed < FEWEST_PASSING or passing < LEAST_SHARE):
        return
    between_workers, assumed = np.mean(record.between_workers), urn.assumed_part(crowd.task, right)
    for (method, size), runs in record.credit.items():
        credit, bill = np.array(runs), study.bill(screen, size, insightful, passing)
        # Another set of workers would be right more or less often, and so would their labels.
        of_workers = _slope(np.array(record.right[size]), credit) ** 2 * between_workers
        of_workers *= 1 / passed + 1 / bill.workers
        imagined = max(1 - float(np.mean(record.real_answers)) / size, 0)
        accuracy = float(credit.mean())
        # Where shared errors are only assumed, so is the gain from more answers.
        of_assuming = (assumed * (accuracy - np.mean(record.right[size])) / 2) ** 2
        beta = _belief(credit.mean(axis=0), imagined, study.tasks, float(of_workers + of_assuming))
        low, high = betaincinv(*beta, [0.05, 0.95]).tolist()
        yield Option(
            *(screen.name, screen.min_accuracy, screen.min_auroc2, method, size),
            *(accuracy, min(low, accuracy), max(high, accuracy)),
            chance=1 - float(betainc(*beta, study.wanted)),
            **vars(bill),
        )


def _slope(right: Floats, credit: Floats) -> float:
    return float(((right - right.mean()) * credit).mean() / right.var()) if right.var() else 1


def _belief(by_task: Floats, imagined: float, tasks: int, variance: float) -> tuple[float, float]:
    """Return a beta distribution for the study's accuracy.

    It varies with the pilot's tasks, the study's tasks and by `variance`. A pilot's task counts for
    more than one trial where many real answers say how it would go, but not imagined ones.
    """
    count, mean = len(by_task), float(by_task.mean())
    steady = (count * mean + 1) / (count + 2)
    trial = steady * (1 - steady)
    part = (count * by_task.var() / trial + PRIOR_TASKS) / (count + PRIOR_TASKS)
    size = 1 / (max(part, imagined) / count + 1 / tasks + variance / trial)
    return mean * size + 0.5, (1 - mean) * size + 0.5
