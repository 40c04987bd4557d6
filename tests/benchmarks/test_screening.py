import numpy as np
import pytest

import aggregation
import metacog
from benchmarks import screening
from benchmarks.crowds import RealCrowd
from metacrowd.projects.models import Project
from metacrowd.recruitment.filters import Filters
from tests.benchmarks.crowds import write_crowd


def read(folder, accuracies, tasks=100):
    write_crowd(folder / "simulated", accuracies, tasks)
    return RealCrowd.read_all(folder)[0].crowd


def test_the_filters_pass_whom_a_projects_defaults_would():
    rng, task = np.random.default_rng(1), np.tile(np.arange(50), 200)
    right, confidence = rng.random((200, 50)) < 0.6, rng.integers(1, 6, (200, 50))
    answers = {"task": task, "worker": np.repeat(np.arange(200), 50), "label": right.ravel() * 1}
    crowd = aggregation.Crowd.read(
        answers | {"confidence": confidence.ravel()}, gold=dict.fromkeys(range(50), 1)
    )
    found = screening.passing(crowd, task < 20)
    filters, accuracy = Filters.of(Project(choices=["a", "b"])), right[:, :20].mean(axis=1)
    auroc2 = np.array(list(map(metacog.auroc2, right[:, :20], confidence[:, :20])))
    assert found["Accuracy"].tolist() == filters.accurate(accuracy).tolist()
    no_errors = accuracy == 1  # a project leaves these to the requester
    assert found["AUROC2"].tolist() == (filters.insightful(accuracy, auroc2) | no_errors).tolist()
    assert 0 < found["Both"].sum() < found["AUROC2"].sum() < found["Accuracy"].sum() < 200


def test_a_filter_rescues_a_crowd_that_is_mostly_wrong(tmp_path):
    found = screening.cross(read(tmp_path, [1] * 8 + [0] * 24), draws=2)
    assert found["No filter"]["majority"] < 25
    assert (found["Both"]["majority"], found["Both"][screening.KEPT]) == (100, 25)


def test_the_pretest_is_not_scored_and_a_task_with_no_answer_is_a_guess(tmp_path):
    found = screening.cross(read(tmp_path, [1]), draws=1)["No filter"]
    assert (found[screening.UNANSWERED], found["majority"]) == pytest.approx((30, 85))
