import math

import numpy as np
import pytest

import metacog
from benchmarks.pausing import paused_after


def test_the_share_paused_is_that_of_asking_after_every_answer():
    unpaused = {0: 1.0}  # the chance of each count of errors
    for given in range(1, 41):
        unpaused = {
            wrong: (unpaused.get(wrong, 0) + unpaused.get(wrong - 1, 0)) / 2
            for wrong in range(given + 1)
            if not metacog.clearly_below(given - wrong, wrong, 0.6)
        }
    share = np.isfinite(paused_after(0.5, 0.6, answers=40)).mean()
    assert share == pytest.approx(1 - sum(unpaused.values()), abs=0.01)


def test_one_who_is_always_wrong_is_paused_at_once_and_one_who_is_always_right_never():
    assert paused_after(0, 0.6, workers=2, answers=20).tolist() == [5, 5]
    assert paused_after(1, 0.6, workers=2, answers=20).tolist() == [math.inf] * 2
