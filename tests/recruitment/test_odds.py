import math

import numpy as np
import pytest

import metacog
from metacrowd.recruitment.filters import Filters
from metacrowd.recruitment.odds import GUESS_SPREAD, Person, chances, draw_scores

PEOPLE = 20_000


def simulate(person, filters, tasks, words):
    """Put people through both tests, answer by answer, and return who passes each filter."""
    rng = np.random.default_rng(1)
    score = (rng.random((PEOPLE, tasks)) < person.accuracy).sum(1)
    guess = rng.normal(score, GUESS_SPREAD * tasks) if person.honest else tasks * person.accuracy
    right = rng.random((PEOPLE, words)) < person.memory_accuracy
    level = np.where(right, *(rng.choice(5, right.shape, p=p) for p in person.confidence()))
    tally = [((level[..., None] == range(5)) & kind[..., None]).sum(1) for kind in (right, ~right)]
    passes = [
        filters.accurate(score / tasks),
        filters.insightful(right.mean(1), metacog.auroc2_estimate(*tally).value),
        filters.realistic((np.round(guess).clip(0, tasks) - score) / tasks),
    ]
    return [*np.mean(passes, axis=1), np.all(passes, axis=0).mean()]


def test_18_of_30_lets_in_18_percent_of_coin_flippers():
    found = chances(Person.guesser(2), Filters(0.6, None, None), tasks=30, words=200)
    exact = sum(math.comb(30, right) for right in range(18, 31)) / 2**30
    assert found.accuracy == found.together == pytest.approx(exact)
    assert (round(exact, 2), found.auroc2, found.self_error) == (0.18, None, None)


def test_an_honest_workers_confidence_has_the_stated_auroc2():
    assert metacog.roc_from_counts(*Person().confidence()).area == pytest.approx(0.62, abs=1e-4)


@pytest.mark.parametrize("person", [Person(), Person(0.6, 0.55), *map(Person.guesser, (2, 4))])
@pytest.mark.parametrize(
    ("filters", "tasks", "words"),
    [(Filters(0.6, 0.55, 0.2), 30, 200), (Filters(0.35, 0.5, 0.1), 10, 24)],
)
def test_the_formulas_agree_with_a_simulation(person, filters, tasks, words):
    found = list(vars(chances(person, filters, tasks, words)).values())
    assert found == pytest.approx(simulate(person, filters, tasks, words), abs=0.015)


def test_drawn_people_pass_as_often_as_the_formulas_say():
    filters, rng = Filters(0.7, 0.6, 0.1), np.random.default_rng(2)
    accuracy, remembered, area, error = draw_scores(Person(), PEOPLE, 30, 100, rng).T
    passing = filters.accurate(accuracy) & filters.insightful(remembered, area)
    share = (passing & filters.realistic(error)).mean()
    assert share == pytest.approx(chances(Person(), filters, 30, 100).together, abs=0.015)
