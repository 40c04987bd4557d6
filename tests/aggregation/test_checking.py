import numpy as np
import pytest

from aggregation import Crowd, aggregate, gain_of_more, suspects, weighted_accuracy


@pytest.mark.parametrize(
    ("recall", "mix", "gold"),
    [
        ([0.95, 0.6], [0.2, 0.8], [40, 10]),
        ([0.8, 0.8], [0.5, 0.5], [15, 15]),
        ([0.98, 0.4], [0.9, 0.1], [25, 25]),
        ([0.9, 0.7, 0.8, 0.6], [0.4, 0.3, 0.2, 0.1], [10, 10, 10, 10]),
    ],
)
def test_the_weighted_accuracy_holds_the_truth_and_does_not_flatter(recall, mix, gold):
    rng, recall = np.random.default_rng(0), np.array(recall)
    chances = np.where(np.eye(len(mix)), recall, (1 - recall[:, None]) / (len(mix) - 1))
    found = np.array(
        [
            weighted_accuracy(rng.multinomial(gold, chances), rng.multinomial(1000, mix @ chances))
            for _ in range(100)
        ]
    )
    truth = recall @ mix
    assert ((found[:, 1] <= truth) & (truth <= found[:, 2])).mean() >= 0.9
    assert found[:, 0].mean() < truth + 0.02


def crowd(accuracies, tasks=150, prevalence=0.5):
    rng = np.random.default_rng(1)
    truth = rng.random(tasks) < prevalence
    said = truth == (rng.random((len(accuracies), tasks)) < np.array(accuracies)[:, None])
    worker, task = np.indices(said.shape).reshape(2, -1)
    return Crowd.read({"task": task, "worker": worker, "label": said.ravel()})


@pytest.mark.parametrize(("accuracy", "prevalence"), [(0.55, 0.5), (0.7, 0.5), (0.99, 0.97)])
def test_an_honest_crowd_is_not_flagged_on_a_hard_or_a_lopsided_task(accuracy, prevalence):
    signs = suspects(crowd([accuracy] * 40, prevalence=prevalence), np.linspace(2, 9, 40))
    assert sum(flags.sum() for flags in signs.values()) <= 1


def test_guessers_among_good_workers_agree_at_chance():
    signs = suspects(crowd([0.85] * 15 + [0.5] * 5), [np.nan] * 20)
    assert (signs["at_chance"][:15].sum(), signs["at_chance"][15:].sum() >= 4) == (0, True)


def test_a_sure_answer_weighs_more_and_a_split_task_gains_most_from_another():
    answers = {"task": [1, 1, 2, 2], "worker": [1, 2] * 2, "label": list("abaa")}
    read = Crowd.read(answers | {"confidence": [2, 2, 5, 5]}, scale=(1, 5))
    result = aggregate(read)
    weights, gains = result.fit.weights(read), gain_of_more(result)
    assert (weights[:2].max() < weights[2:].min(), gains[0] > gains[1]) == (True, True)
