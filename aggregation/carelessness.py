"""Workers whose answers look careless, judged with no gold. A flag is a reason to look, no more."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aggregation.arrays import Flags, row_max, row_sum
from aggregation.crowd import Crowd
from metacog.checks import column, equally_long

FEWEST = 20
ONE_KEY, VARIED = 0.95, 0.8
FAST = 0.25  # of the typical worker's median time
SURE = 2.33  # standard errors, which one worker in a hundred exceeds by chance


def suspects(answers: Any, median_times: ArrayLike) -> dict[str, Flags]:
    """Return `one_key`, `too_fast` and `at_chance`, for the workers in order of first appearance.

    `median_times` has each worker's median time for an answer, or NaN.

    >>> rows = [(t, w, t % 2 if w else 0) for t in range(40) for w in range(4)]
    >>> answers = dict(zip(["task", "worker", "label"], zip(*rows)))
    >>> suspects(answers, [4, 5, 1, 6])["one_key"].tolist()
    [True, False, False, False]
    """
    crowd, times = Crowd.read(answers), column("median_times", median_times, gaps=True)
    given = crowd.by_worker()
    equally_long(worker=given, median_times=times)
    busy = given >= FEWEST
    timed = busy & ~np.isnan(times)
    typical = np.median(times[timed]) if timed.any() else 0
    own = crowd.labels_by_worker()
    # Each worker counts once, so that a fast one cannot make their label look the common one.
    habits = own / given[:, None]
    others = (habits.sum(axis=0) - habits) / max(len(given) - 1, 1)
    varied = others[np.arange(len(given)), own.argmax(axis=1)] < VARIED
    by_chance = row_sum(habits * others)
    if crowd.menus:
        by_chance = crowd.by_worker(1 / crowd.choice_counts[crowd.task]) / given
    return {
        "one_key": busy & (row_max(habits) >= ONE_KEY) & varied,
        "too_fast": timed & (times < FAST * typical),
        "at_chance": _at_chance(crowd, by_chance),
    }


def _at_chance(crowd: Crowd, by_chance: np.ndarray) -> Flags:
    """Flag agreement that is clearly under the crowd's, and not clearly over chance."""
    rivals = crowd.answer_counts[crowd.task] - 1
    agreed = (crowd.votes[crowd.task, crowd.label] - 1) / np.maximum(rivals, 1)
    pairs = crowd.by_worker(rivals > 0)
    if not (judged := pairs >= FEWEST).any():
        return judged
    size = np.maximum(pairs, 1)
    mean = crowd.by_worker(agreed) / size
    error = np.sqrt(agreed[rivals > 0].var() / size)
    beyond = mean - by_chance
    usual = np.median(beyond[judged])
    return judged & (beyond < SURE * error) & (beyond < usual - SURE * error) & (beyond < usual / 2)
