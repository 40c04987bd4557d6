"""Choosing the answers on which gold is labelled blind, so that its accuracy does not flatter."""

import random

import numpy as np

from aggregation.arrays import Codes, Flags
from aggregation.marking import turns
from metacrowd.results.inputs import Records


def fair_counts(tasks: Records, got: Codes, brought: Codes) -> Codes:
    """Return, for each hidden gold task, how many answers an ordinary one would have had.

    The stopping rule gives its `need`. But a budget, or the work not being done yet, leaves some
    ordinary tasks short, and gold is cut short at each count as often as they are. Imported
    answers are never cut, since no rule of ours decided how many a task got. `got` counts each
    task's answers that count, and `brought` those of them that were imported.
    """
    ordinary = (tasks["gold"] == "") & (got > 0)
    short = np.bincount(got[ordinary & (tasks["answer_count"] < tasks["need"])])
    beyond = ordinary.sum() - np.bincount(got[ordinary]).cumsum()
    cuts = [(n, short[n] / (short[n] + beyond[n])) for n in np.flatnonzero(short)]
    counts, probes = np.zeros_like(got), np.flatnonzero(tasks["probe"])
    for place, (task, need) in zip(probes, tasks[["id", "need"]][probes].tolist(), strict=True):
        luck = random.Random(task)
        bought = min([need, *(n for n, share in cuts if luck.random() < share)])
        counts[place] = max(bought, brought[place])
    return counts


def blind_answers(tasks: Records, task: Codes, counted: Flags, fair: Codes) -> Flags:
    """Keep the first `fair` answers to hidden gold. `task` has each answer's place in `tasks`.

    Gold also keeps the answers of workers who were paused, since their errors on it are why.
    """
    kept, hidden = counted | (tasks["gold"] != "")[task], np.flatnonzero(tasks["probe"][task])
    kept[hidden] &= turns(task[hidden], hidden) < fair[task[hidden]]
    return np.asarray(kept)
