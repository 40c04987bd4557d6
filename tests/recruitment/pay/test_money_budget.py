"""A budget in money caps all that a project can owe."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from metacrowd.jobs.registry import HANDLERS
from metacrowd.projects.editing import change_project
from metacrowd.projects.lifecycle import set_status
from metacrowd.recruitment.admission import allow_retake, decide_by_hand
from metacrowd.recruitment.ending import credit_everyone
from metacrowd.recruitment.joining import join
from metacrowd.recruitment.models import State
from metacrowd.recruitment.own_data import delete_data
from metacrowd.recruitment.pay.bonus import award_bonus
from metacrowd.recruitment.pay.ledger import ledger, totals
from metacrowd.recruitment.prolific.entering import Claim, enrol, resume
from metacrowd.results.deciding import decide
from tests import factories as make
from tests.factories import Worker, answer
from tests.recruitment.pay.scenes import column, paid
from tests.recruitment.scenes import UNAWARE
from tests.recruitment.stand_in import ANN, study_for
from tests.results.scenes import call

pytestmark = pytest.mark.django_db


def earned(project):
    credit_everyone(set_status(project, "closed").pk)
    return totals(ledger(project))["earned"]


def test_fixed_pay_and_the_bonus_come_out_of_it():
    bonus = {"bonus_amount": "1", "bonus_count": 2, "answers_per_task": 2}
    project = paid(20, pay_per_answer="0.10", pay_fixed="2", budget_money=9, **bonus)
    workers = [Worker(project), Worker(project)]
    assert call(project, "progress/")["money_left"] == "3.0000"
    for worker in workers:
        worker.do(99)
        decide(project.pk)
    assert (project.answers.count(), earned(project)) == (30, 7)


def test_a_shared_bonus_is_not_rounded_past_it():
    project = paid(1, bonus_amount="1", bonus_count=1, budget_money=1)
    for _ in range(3):
        Worker(project).do(1)
    award_bonus(set_status(project, "closed"))
    assert earned(project) == Decimal("0.99")


def test_fixed_pay_alone_limits_the_workers_and_a_screen_out_frees_the_difference():
    project = paid(pay_fixed="5", pay_screened_out="1", budget_money=11)
    first, _ = Worker(project), Worker(project)
    with pytest.raises(ValidationError, match="all the people"):
        Worker(project)
    assert "cannot cover another" in make.pages(project.owner).get(project.get_absolute_url()).text
    decide_by_hand(first.admission, State.SCREENED_OUT, project.owner)
    Worker(project)
    with pytest.raises(ValidationError, match="cannot cover"):
        decide_by_hand(first.admission, State.ADMITTED, project.owner)
    with pytest.raises(ValidationError, match=r"could earn 2\.00 USD more"):
        change_project(project, pay_fixed=Decimal(6))
    change_project(project, budget_money=Decimal(15))
    assert decide_by_hand(first.admission, State.ADMITTED, project.owner).state == "admitted"


def test_what_is_owed_to_someone_who_deleted_their_data_stays_kept_and_the_rest_is_freed():
    project = paid(pay_fixed="5", pay_screened_out="1.10", budget_money=11)
    out, halfway = Worker(project), Worker(project)
    decide_by_hand(out.admission, State.SCREENED_OUT, project.owner)
    delete_data(out.user)
    assert call(project, "progress/")["money_left"] == "4.9000"
    halfway.do(1)
    delete_data(halfway.user)
    assert (call(project, "progress/")["money_left"], earned(project)) == ("9.9000", Decimal("1.1"))


def test_a_retake_that_it_cannot_cover_is_refused_and_changes_nothing():
    project = paid(screening="metacognition", pay_fixed="5", pay_screened_out="1", budget_money=7)
    failed = Worker(project)
    make.remember(failed.user, *UNAWARE)
    assert failed.state() == "screened_out"
    Worker(project)
    with pytest.raises(ValidationError, match="cannot cover"):
        allow_retake(failed.user, project.owner)
    assert (failed.state(), failed.user.memory_tests.get().current) == ("screened_out", True)
    change_project(project, budget_money=Decimal(10))
    allow_retake(failed.user, project.owner)
    assert failed.state() == "memory_test"


def test_coming_back_from_prolific_for_a_reward_that_it_cannot_cover_is_refused():
    project = paid(pay_fixed="5", pay_screened_out="1", budget_money=7)
    study_for(project, verification="none", screened_out_code="")
    out, claim = Worker(project), Claim(ANN, verified=False)
    decide_by_hand(out.admission, State.SCREENED_OUT, project.owner)
    Worker(project)
    join(paid(owner=project.owner), out.user, claim=claim)
    with pytest.raises(ValidationError, match="taken part already"):
        resume(project, claim, out.user)
    assert (project.participants.count(), column("earned", out)) == (0, ["1.00"])
    resume(change_project(project, budget_money=Decimal(10)), claim, out.user)
    assert column("earned", out) == ["5.00"]


def test_those_who_never_began_make_way_after_a_day_if_the_budget_is_short():
    project = paid(pay_fixed="5", budget_money=25)
    idle, began, recent, from_prolific = (Worker(project) for _ in range(4))
    idle.take(), began.do(1)
    enrol(from_prolific.admission, Claim(ANN, verified=False))
    away = project.admissions.exclude(worker=recent.user)
    away.update(seen_at=timezone.now() - timedelta(hours=25))
    job = HANDLERS["drop_no_shows"]
    assert job.overdue() == []
    last = Worker(project)
    assert job.overdue() == [project.pk]
    job.run(project.pk)
    kept = {worker.user.pk for worker in (began, recent, from_prolific, last)}
    assert set(project.admissions.values_list("worker", flat=True)) == kept
    assert (job.overdue(), project.leases.filter(closed=False).count()) == ([], 0)
    assert len(Worker(project, idle.user).do(1)) == 1


def test_what_is_kept_for_a_top_up_is_freed_by_work():
    project = paid(30, pay_per_answer="0.10", pay_screened_out="1", budget_money=4)
    worker = Worker(project)
    assert (call(project, "progress/")["budget_left"], len(worker.do(12))) == (30, 12)
    assert call(project, "progress/")["budget_left"] == 28


def test_skipping_the_work_never_pays_better_than_completing_it():
    project = paid(5, pay_per_answer="0.10", pay_screened_out="1")
    honest, skipper = Worker(project), Worker(project)
    honest.do(5), skipper.do(2)
    while tasks := skipper.take():
        skipper.send({"lease": tasks[0]["lease"], "skip": True})
    earned(project)
    assert column("ended_as", honest, skipper) == ["completed", "screened_out"]
    assert column("earned", honest, skipper) == ["1.00", "1.00"]


def test_a_project_does_not_open_if_it_cannot_pay_enough_workers():
    with pytest.raises(ValidationError, match=r"costs 20\.00 USD"):
        paid(10, tasks_per_worker=3, pay_fixed="5", budget_money=19)


def test_it_costs_a_workers_request_no_more_queries_than_a_budget_in_answers():
    def queries(**budget):
        worker = Worker(paid(pay_per_answer="0.10", pay_fixed="1", **budget))
        [task] = worker.take()
        with CaptureQueriesContext(connection) as made:
            worker.send(answer(task), want=1)
        return len(made)

    assert queries(budget_money=50) == queries(budget_answers=50)


class TestAnyOrder(TestCase):
    @settings(max_examples=6)
    @given(
        st.sampled_from([{"pay_fixed": "0.50"}, {"pay_screened_out": "0.30"}]),
        st.lists(st.tuples(st.integers(0, 4), st.integers(0, 7)), min_size=15, max_size=25),
    )
    def test_no_more_is_ever_earned(self, amounts, steps):
        project = paid(12, pay_per_answer="0.0525", budget_money=Decimal("1.90"), **amounts)
        workers, by_hand = {}, [State.ADMITTED, State.SCREENED_OUT, State.BLOCKED]
        for who, step in steps:
            try:
                worker = workers[who] = workers.get(who) or Worker(project)
                if step < len(by_hand):
                    decide_by_hand(worker.admission, by_hand[step], project.owner)
                else:
                    worker.send(*map(answer, worker.take(step)), want=1)
            except ValidationError as error:
                assert "all the people" in str(error) or "cannot cover" in str(error)
            project.tasks.update(wanted=9)  # as if the plan were wrong
        assert 0 <= earned(project) <= project.budget_money
