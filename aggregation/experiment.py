"""The experiment of Nili Ahmadabadi et al., section 5.2, on any crowd that has gold."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from scipy.special import stdtr

from aggregation import marking
from aggregation.arrays import Flags, Floats
from aggregation.crowd import Crowd
from aggregation.pretests import Pretests
from aggregation.progress import Progress, silent
from metacog.checks import between

MIN_ACCURACY, MIN_AUROC2 = (0.4, 0.5, 0.6, 0.7), (0.5, 0.6, 0.7)
COMPARED = "majority", "confidence_weighted", "calibrated"
SAMPLED, PRETEST, BOOTSTRAPS, FEWEST_TASKS, FEWEST_WORKERS = 0.6, 0.3, 2000, 10, 3


@dataclass(frozen=True)
class Outcome:
    """One method's error, as a mean and a standard deviation over the samples.

    `gain` is how much less it errs than the majority, and `p_value` the paper's one-tailed t-test
    of that, paired by sample. All samples share their tasks and most of their workers, so the test
    overstates certainty. From `low` to `high` is a 95% bootstrap interval of the gain, over tasks.
    """

    error: float
    sd: float
    gain: float
    low: float
    high: float
    p_value: float | None


@dataclass(frozen=True)
class Cell:
    """One pair of filters. `workers` is the mean number left. `outcomes` covers the `samples` in
    which anyone was, and is empty if there is none. In those, the `unanswered` share of the tasks
    had no answer from them, and counts as guessed.
    """

    min_accuracy: float
    min_auroc2: float
    workers: float
    samples: int
    unanswered: float
    outcomes: dict[str, Outcome]


@dataclass(frozen=True)
class Experiment:
    """`overall` pools the cells. `memory` says whether AUROC2 came from a test of its own."""

    cells: list[Cell]
    overall: dict[str, Outcome]
    workers: int
    untested: int
    test_tasks: int
    scored_tasks: int
    memory: bool


def run_experiment(
    answers: Any,
    *,
    gold: Mapping[Any, Hashable] | None = None,
    test: Collection[Hashable] = (),
    pretests: Any = None,
    samples: int = 100,
    seed: int = 0,
    progress: Progress = silent,
) -> Experiment:
    """Filter samples of 60% of the workers, and score each method on gold outside the pre-test.

    `test` names the pre-test's tasks: by default a random 30% of the gold. AUROC2 comes from
    `pretests`, a table of `worker` and `auroc2`, or else from the pre-test too, where someone who
    made no error passes. `calibrated` is told the pre-test's gold, and no other.
    """
    between("samples", samples, 2, 1000, whole=True)
    rng = np.random.default_rng(seed)
    crowd = marking.gold_part(Crowd.read(answers, gold=gold), rng, FEWEST_TASKS, test)
    if crowd.rating is None:
        raise ValueError("the experiment needs answers with a confidence, and these have none")
    in_test = _pretest(crowd, test)
    tested = crowd.only(in_test[crowd.task])
    accuracy = marking.accuracy_of_workers(tested)
    memory = Pretests.read(pretests).of(crowd.workers, "auroc2")
    auroc2 = (
        np.where(accuracy == 1, 1, marking.auroc2_of_workers(tested)) if memory is None else memory
    )
    # Whoever stopped after the pre-test, as those screened out do, has nothing to vote with.
    eligible = np.flatnonzero(~np.isnan(accuracy) & (crowd.by_worker() > tested.by_worker()))
    if len(eligible) < FEWEST_WORKERS:
        raise ValueError(
            f"the experiment needs {FEWEST_WORKERS} or more workers with answers to gold both in"
            f" and outside the pre-test, and there are {len(eligible)}"
        )

    @cache  # a filter that turns nobody away gives the same crowd as the last
    def errors(workers: tuple[int, ...]) -> Floats:
        kept = crowd.only(np.isin(crowd.worker, workers))
        return 1 - np.array([marking.credit(kept, name, in_test)[~in_test] for name in COMPARED])

    pairs = list(product(MIN_AUROC2, MIN_ACCURACY))
    found: list[list[Floats]] = [[] for _ in pairs]
    left, gaps = np.zeros((2, len(pairs)))
    for sample in range(samples):
        drawn = np.sort(rng.choice(eligible, round(SAMPLED * len(eligible)), replace=False))
        for place, (insight, skill) in enumerate(pairs):
            kept = drawn[(accuracy[drawn] >= skill - marking.HAIR) & (auroc2[drawn] > insight)]
            left[place] += len(kept)
            if len(kept):
                answered = np.unique(crowd.task[np.isin(crowd.worker, kept)])
                gaps[place] += 1 - (~in_test[answered]).sum() / (~in_test).sum()
                found[place].append(errors(tuple(kept.tolist())))
        progress((sample + 1) / samples)

    scored = int((~in_test).sum())
    redraws = rng.multinomial(scored, np.full(scored, 1 / scored), BOOTSTRAPS) / scored
    means = (left / samples).tolist(), (gaps / [len(some) or 1 for some in found]).tolist()
    cells = [
        Cell(skill, insight, size, len(some), gap, _outcomes(some, redraws))
        for (insight, skill), some, size, gap in zip(pairs, found, *means, strict=True)
    ]
    overall = _outcomes([one for some in found for one in some], redraws)
    workers = len(eligible), len(crowd.workers) - len(eligible)
    return Experiment(cells, overall, *workers, int(in_test.sum()), scored, memory is not None)


def _pretest(crowd: Crowd, named: Collection[Hashable]) -> Flags:
    if not len(named):  # the gold is in random order already
        return np.arange(len(crowd.tasks)) < round(PRETEST * len(crowd.tasks))
    wanted = set(named)
    in_test = np.array([task in wanted for task in crowd.tasks])
    if not in_test.any():
        raise ValueError("the pre-test names no gold task that has answers")
    if (outside := (~in_test).sum()) < FEWEST_TASKS // 2:
        raise ValueError(
            f"the experiment needs {FEWEST_TASKS // 2} or more answered gold tasks outside the"
            f" pre-test, and there are {outside}"
        )
    return in_test


def _outcomes(samples: list[Floats], redraws: Floats) -> dict[str, Outcome]:
    """Each sample holds the error of each method on each task."""
    if not samples:
        return {}
    by_sample, by_task = np.mean(samples, axis=2).T, np.mean(samples, axis=0)
    found = {}
    for name, errors, tasks in zip(COMPARED, by_sample, by_task, strict=True):
        gains = by_sample[0] - errors
        low, high = np.quantile(redraws @ (by_task[0] - tasks), [0.025, 0.975]).tolist()
        sd = errors.std(ddof=1) if len(errors) > 1 else 0
        figures = map(float, (errors.mean(), sd, gains.mean()))
        found[name] = Outcome(*figures, low, high, _one_tailed(gains))  # type: ignore[call-arg]
    return found


def _one_tailed(gains: Floats) -> float | None:
    """None where the gain is the same in every sample, since the test then has no answer."""
    if np.ptp(gains) < marking.HAIR:
        return None
    t = gains.mean() / gains.std(ddof=1) * np.sqrt(len(gains))
    return float(stdtr(len(gains) - 1, -t))
