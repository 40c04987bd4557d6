"""Signs that a memory test was not taken in earnest, or not from memory."""

from collections.abc import Sequence
from datetime import timedelta
from statistics import median

from metacrowd.pretests.models import Flag, MemoryTest, MemoryTrial

ONE_KEY_SHARE = 0.95
FASTEST_MS = 500  # to read a word, choose, and give a confidence


def flag_run(test: MemoryTest, trials: Sequence[MemoryTrial], took: timedelta) -> str:
    """Return the gravest sign in a finished run, or nothing. `took` is by the server's clock."""
    old = sum(bool(trial.said_old) for trial in trials)
    if max(old, len(trials) - old) >= ONE_KEY_SHARE * len(trials):
        return Flag.ONE_KEY
    times = [trial.ms for trial in trials if trial.ms is not None]
    if took < timedelta(milliseconds=test.study_ms) or (times and median(times) < FASTEST_MS):
        return Flag.TOO_FAST
    return Flag.NO_ERRORS if all(trial.said_old == trial.old for trial in trials) else ""
