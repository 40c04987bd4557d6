import numpy as np
import pytest

import metacog
from metacrowd.jobs.models import Job
from metacrowd.jobs.tasks import run_job, sweep
from metacrowd.pretests.models import MemoryCrowd, OverallScore, OwnerScore, ProjectCrowd
from metacrowd.pretests.scores import score_workers, unscored_projects
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make
from tests.dashboards.scenes import BLIND, FLAWLESS, INSIGHTFUL, run_jobs, volunteer

pytestmark = pytest.mark.django_db


def test_stored_measures_are_those_of_the_workers_own_answers():
    project, rng = make.project(gold=60, tasks=5), np.random.default_rng(0)
    for _ in range(2):
        make.Worker(project).answer_all(
            lambda p: make.truth(p) if rng.random() < 0.75 else make.lie(p),
            lambda _: int(rng.integers(1, 6)),
        )
    for pk in project.answers.values_list("pk", flat=True):
        project.answers.filter(pk=pk).update(ms=int(rng.integers(500, 5000)) if pk % 9 else None)
    score_workers(project.pk)
    assert project.scores.count() == 2
    for stored in project.scores.all():
        answers = project.answers.filter(worker=stored.worker).order_by("pk")
        gold = [a for a in answers if a.task.gold]
        right = [a.label == a.task.gold for a in gold]
        own = metacog.score(
            [0] * 60,
            right,
            [a.confidence for a in gold],
            stimulus=[a.task.gold == "no" for a in gold],
        )
        wanted = {name: getattr(own, name) for name in ("accuracy", "auroc2", "overconfidence")}
        wanted = {name: e.at(0) for name, e in (wanted | own.detection.estimates).items()}
        timed = zip(*answers.values_list("ms", "confidence"), strict=True)
        wanted["time_confidence"] = metacog.time_confidence(*timed)
        for name, found in (stored.estimates | stored.detail["estimates"]).items():
            estimate = wanted.pop(name)
            parts = ["value", "low", "high", "trials"]
            assert [found[p] for p in parts] == pytest.approx([getattr(estimate, p) for p in parts])
        assert wanted == {}
        assert stored.detail["blocks"] == [[sum(right[n : n + 10]), 10] for n in range(0, 60, 10)]
        assert sum(stored.detail["used"]) == 65


def test_only_a_worker_whose_answers_changed_is_scored_again():
    project = make.project(tasks=0, gold=1)
    steady, wavering = make.Worker(project), make.Worker(project)
    steady.answer_all()
    [task] = wavering.take()
    wavering.send(make.answer(task, "yes", 2))
    score_workers(project.pk)
    project.scores.update(trials=99)
    wavering.send(make.answer(task, "yes", 4, revision=1))
    score_workers(project.pk)
    rows = project.scores.order_by("worker").values_list("trials", "right")
    assert list(rows) == [(99, [0, 0, 1, 0, 0]), (1, [0, 0, 0, 1, 0])]


def test_scores_follow_gold_that_is_swapped_added_or_taken_away():
    project = make.project(tasks=1, gold=2)
    make.Worker(project).answer_all(lambda _: "yes", lambda post: 5 if post == "g0" else 1)
    for gold, wanted in [
        ({}, (2, 0.5, 1)),
        ({"g0": "no", "g1": "yes"}, (2, 0.5, 0)),
        ({"t0": "yes"}, (3, 2 / 3, 0)),
        ({"g0": "", "g1": "", "t0": ""}, (0, None, None)),
    ]:
        for name, label in gold.items():
            project.tasks.filter(name=name).update(gold=label)
        score_workers(project.pk)
        for rows in (project.scores, OwnerScore.objects, OverallScore.objects):
            assert rows.values_list("trials", "accuracy", "auroc2").get() == wanted


def test_overconfidence_over_projects_allows_for_their_numbers_of_choices():
    two = make.project(gold=10)
    four = make.project(gold=30, choices=["yes", "no", "a", "b"], owner=two.owner)
    worker = volunteer(two, wrong=5)
    make.Worker(four, worker.user).answer_all(make.lie, lambda _: 1)
    run_jobs(two, four)
    stated = 5 * 1 + 5 * 0.5 + 30 * 0.25
    assert OwnerScore.objects.get().firm_overconfidence == pytest.approx((stated - 5) / 40)


def test_answers_without_gold_queue_the_job_too(django_capture_on_commit_callbacks):
    project = volunteer(make.project(), wrong=0).project
    with django_capture_on_commit_callbacks(execute=True):
        aggregate_project(project.pk)
    assert list(Job.objects.values_list("name", "subject")) == [("score_workers", project.pk)]


def test_a_run_that_never_ended_is_found_again():
    project = volunteer(make.project(gold=2), wrong=1).project
    score_workers(project.pk)
    assert unscored_projects() == []
    ProjectCrowd.objects.all().delete()
    assert unscored_projects() == [project.pk]


def test_the_sweep_finishes_memory_scores_and_fits_sound_tests_alone(
    django_capture_on_commit_callbacks,
):
    people = [make.user("worker") for _ in range(5)]
    for person, memory in zip(people, [INSIGHTFUL, BLIND, BLIND, FLAWLESS, BLIND], strict=True):
        make.remember(person, *memory)
    people[4].simulated = True
    people[4].save()
    for queued in (1, 0):
        with django_capture_on_commit_callbacks(execute=True):
            sweep()
        assert Job.objects.count() == queued
        for job in Job.objects.all():
            run_job(job.pk)
    areas = metacog.auroc2_estimate(*zip(INSIGHTFUL, BLIND, BLIND, strict=True))
    crowd = MemoryCrowd.objects.get(simulated=False)
    assert vars(crowd.population) == pytest.approx(
        vars(metacog.fit_population(areas.value, areas.error))
    )
    test = people[0].memory_tests.get()
    assert (test.right, test.detail["used"]) == (INSIGHTFUL[0], [30, 35, 45, 45, 45])
    assert test.detail["estimates"]["d_prime"]["value"] > 1
