"""Finding workers who give one label, or nearly, whatever the task.

Left in, enough of them make that label look like the common truth, and themselves like experts.
But where one class really is rare, good workers look much the same, so it takes witnesses.
"""

import numpy as np

from aggregation.agreement import krippendorff_alpha
from aggregation.arrays import Flags, row_max, row_sum
from aggregation.crowd import Crowd

HABIT = 0.85
FEWEST_CLASHES = 3
CREDIBLE_ALPHA = 0.15
# How much more often the witnesses must choose another label than a suspect does.
GAP = 0.25


def one_key_workers(crowd: Crowd) -> Flags:
    """Flag those who keep to their label where gold, or the workers who vary, say otherwise.

    The workers who vary are believed if they agree with each other, as random clickers do not.
    Someone is spared whose tasks mostly do have their label, or who leaves it at the right times.
    """
    given, counts = crowd.by_worker(), crowd.labels_by_worker()
    habit, suspect = counts.argmax(axis=1), counts.max(axis=1) >= HABIT * given
    if not (suspect & (given >= FEWEST_CLASHES)).any():
        return np.zeros_like(suspect)
    witnesses = crowd.without(suspect)
    by_luck = 3 / np.sqrt(1 + (witnesses.answer_counts > 1).sum())
    credible = krippendorff_alpha(witnesses) > max(CREDIBLE_ALPHA, by_luck)
    votes = crowd.keep_gold(witnesses.tally() * credible)
    judged, outvoted = row_sum(votes) > 0, crowd.rule_out(votes, np.inf) < row_max(votes)[:, None]

    against = outvoted[crowd.task, habit[crowd.worker]]
    strayed = crowd.label != habit[crowd.worker]
    clashes, heeded = crowd.by_worker(against), crowd.by_worker(against & strayed)
    at_random = outvoted.sum(axis=0)[habit] / max(judged.sum(), 1)
    strays = crowd.by_worker(strayed) / given
    by_chance = clashes * strays
    flagged = suspect & (clashes - heeded >= FEWEST_CLASHES) & (at_random > strays + GAP)
    flagged &= clashes >= at_random * crowd.by_worker(judged[crowd.task]) / 2
    flagged &= heeded <= by_chance + 2 * np.sqrt(by_chance * (1 - clashes / given))
    return flagged & ~flagged.all()
