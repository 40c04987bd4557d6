import numpy as np
import pytest

from metacog import clearly_below


def first_alarms(accuracy, bar, answers=1000, people=2000):
    """Return the answer at which each simulated worker is first found below the bar, or 0."""
    most_right = [
        max((r for r in range(int(bar * n) + 1) if clearly_below(r, n - r, bar)), default=-1)
        for n in range(1, answers + 1)
    ]
    right = (np.random.default_rng(0).random((people, answers)) < accuracy).cumsum(axis=1)
    alarms = right <= most_right
    return np.where(alarms.any(axis=1), alarms.argmax(axis=1) + 1, 0)


@pytest.mark.parametrize("bar", [0.35, 0.6, 0.9])
def test_under_five_in_a_hundred_at_the_bar_are_ever_found_below_it(bar):
    assert 0.01 < (first_alarms(bar, bar, answers=500) > 0).mean() < 0.05


def test_a_guesser_is_found_and_a_liar_at_once():
    guessers = first_alarms(0.5, 0.6)
    assert ((guessers > 0).mean() > 0.99, np.median(guessers) < 160) == (True, True)
    assert set(first_alarms(0, 0.6, answers=10)) == {5}


def test_nonsense_is_refused():
    with pytest.raises(ValueError, match="from 0 to 1"):
        clearly_below(1, 1, 60)
