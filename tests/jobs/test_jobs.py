from datetime import timedelta

import pytest
from django.db import transaction

from metacrowd.jobs.models import Job
from metacrowd.jobs.queue import enqueue
from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.jobs.tasks import MOST_ATTEMPTS, due, run_job, sweep
from tests import factories as make

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def queued(monkeypatch):
    def queue(run):
        monkeypatch.setitem(HANDLERS, "test", Handler(run, "prompt", timedelta()))
        enqueue("test", 7)
        return Job.objects.get().pk

    return queue


def test_a_burst_is_one_job_and_a_second_delivery_does_nothing(queued):
    runs = []
    job = queued(runs.append)
    enqueue("test", 7)
    run_job(job)
    run_job(job)
    assert (runs, Job.objects.count()) == ([7], 0)


def test_work_queued_during_a_run_gets_a_run_of_its_own(queued):
    first = queued(lambda subject: enqueue("test", subject))
    run_job(first)
    assert Job.objects.get().pk != first


def test_nothing_is_queued_by_a_transaction_that_rolls_back():
    with transaction.atomic():
        enqueue("aggregate", 1)
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_a_dead_workers_job_is_held_until_its_lease_ends_and_then_run(queued, later):
    runs = []

    def die_once(subject):
        runs.append(subject)
        if len(runs) == 1:
            raise SystemExit

    job = queued(die_once)
    with pytest.raises(SystemExit):
        run_job(job)
    run_job(job)
    assert (runs, list(due())) == ([7], [])
    later(minutes=3)
    run_job(due().get().pk)
    assert (runs, Job.objects.count()) == ([7, 7], 0)


def test_a_failing_job_is_retried_then_kept_with_its_error(queued, later):
    job = queued(lambda subject: 1 / 0)
    for _ in range(MOST_ATTEMPTS + 2):
        run_job(job)
        later(hours=1)
    row = Job.objects.get()
    assert (row.attempts, row.run_at) == (MOST_ATTEMPTS, None)
    assert "ZeroDivisionError" in row.error


def test_answers_queue_aggregation_and_the_sweep_replaces_a_lost_job():
    worker = make.Worker(make.project(tasks=1, gold=1))
    worker.answer_all()
    assert list(Job.objects.values_list("name", "subject")) == [("decide", worker.project.pk)]
    Job.objects.all().delete()
    sweep()
    while job := Job.objects.first():
        run_job(job.pk)
    assert (worker.project.labels.count(), worker.project.scores.get().accuracy) == (2, 1)
