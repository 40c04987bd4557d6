"""Steps that the tests of scores and dashboards share."""

from metacrowd.pretests.scores import score_memory_tests, score_workers
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make

INSIGHTFUL = [10, 20, 30, 40, 40], [20, 15, 15, 5, 5]
BLIND = [28] * 5, [12] * 5
FLAWLESS = [0, 0, 0, 0, 200], [0] * 5


def posts(*numbers):
    return [f"g{n}" for n in numbers]


def wrong_on(*missed):
    """Return how someone answers who is wrong, and unsure, on just these posts."""
    return (lambda p: make.lie(p) if p in missed else make.truth(p)), (
        lambda p: 1 if p in missed else 5
    )


def run_jobs(*projects):
    score_memory_tests()
    for project in projects:
        aggregate_project(project.pk)
        score_workers(project.pk)


def get(project, path):
    return make.api(project.owner).get(f"/api/v1/projects/{project.pk}/{path}").json()


def volunteer(project, memory=None, wrong=None, guess=None):
    """Take a project's tests, missing the first `wrong` gold tasks."""
    worker = make.Worker(project)
    if memory:
        make.remember(worker.user, *memory)
    worker.send()
    if wrong is not None:
        worker.answer_all(*wrong_on(*posts(*range(wrong))))
    if guess is not None:
        worker.guess("test", guess)
    return worker
