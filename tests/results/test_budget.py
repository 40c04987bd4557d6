from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from metacrowd.projects.editing import change_project
from metacrowd.recruitment.admission import decide_by_hand
from metacrowd.recruitment.budget import projects_to_reclaim, reclaim
from metacrowd.recruitment.models import State
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.deciding import decide
from tests import factories as make
from tests.factories import Worker, answer
from tests.results.scenes import call, counts, noisy, run_out

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("at_first", [13, None])
def test_every_task_gets_an_answer_before_any_gets_two(at_first):
    project = change_project(make.adaptive(tasks=10, budget_answers=at_first), budget_answers=13)
    assert set(project.tasks.values_list("wanted", flat=True)) == {1}
    first, second = Worker(project), Worker(project)
    first.do(4)
    decide(project.pk)
    second.do(99)
    assert set(counts(project).values()) == {1}
    decide(project.pk)
    first.do(99), second.do(99)
    assert sorted(counts(project).values()) == [1] * 7 + [2] * 3
    assert (first.state(), call(project, "progress/")["budget_left"]) == ("finished", 0)


def test_a_budget_short_of_a_fixed_number_is_spread_evenly():
    project = make.project(tasks=6, answers_per_task=5, budget_answers=15)
    run_out(project, [make.truth] * 5)
    assert sorted(counts(project).values()) == [2, 2, 2, 3, 3, 3]


def test_the_last_answers_go_to_the_most_doubtful_tasks_and_a_larger_budget_goes_on():
    project = make.adaptive(tasks=20, budget_answers=42, target_probability=0.99)
    torn = [make.truth, lambda p: make.lie(p) if p in ("t3", "t8") else make.truth(p), make.truth]
    run_out(project, torn)
    assert {name for name, count in counts(project).items() if count != 2} == {"t3", "t8"}
    change_project(project, budget_answers=45)
    aggregate_project(project.pk)
    assert sorted(Worker(project).do(99)) == ["t3", "t8"]


def test_while_plenty_of_tasks_are_open_only_a_full_run_shares_out_the_budget(monkeypatch):
    project = make.adaptive(tasks=4, budget_answers=8)
    worker = Worker(project)
    worker.do(1)
    aggregate_project(project.pk)
    for task in worker.take(1):
        worker.send({"lease": task["lease"], "skip": True})
    worker.do(99)
    wanted = project.tasks.values_list("wanted", flat=True)
    monkeypatch.setattr("metacrowd.results.allotting.PLENTY", 0)
    decide(project.pk)
    assert set(wanted.all()) == {1}
    aggregate_project(project.pk)
    assert set(wanted.all()) == {2}


def test_a_budget_in_money_counts_tests_and_is_exact():
    pay = {"pay_per_answer": Decimal("0.07"), "budget_money": Decimal("1.40"), "entry": "link"}
    project = make.adaptive(tasks=8, gold=5, screening="performance", **pay)
    first, _ = run_out(project, [make.truth] * 2)
    spent = call(project, "spending/")
    assert (spent["tests"], spent["work"], spent["cost"]) == (10, 10, "1.4000")
    assert first.send()["earned"] == "0.91 USD"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"budget_money": 5}, "what workers are paid too"),
        ({"budget_money": 1, "pay_per_answer": 2}, "one answer"),
        ({"budget_answers": 9}, "takes 10 to answer each task once"),
    ],
)
def test_a_budget_that_cannot_work_is_refused(given, cause):
    with pytest.raises(ValidationError, match=cause):
        make.adaptive(tasks=10, **given)


def test_a_lapsed_lease_keeps_its_room_for_a_day(later):
    project = make.adaptive(tasks=2, budget_answers=2)
    late, gone = Worker(project), Worker(project)
    [kept], [lost] = late.take(), gone.take()
    later(hours=23)
    other = Worker(project)
    assert (other.take(), projects_to_reclaim()) == ([], [])
    assert late.send(answer(kept))["answered"] == 1
    later(hours=2)
    assert projects_to_reclaim() == [project.pk]
    reclaim(project.pk)
    decide(project.pk)
    assert len(other.do(9)) == 1
    assert "budget has taken it back" in gone.post(answer(lost)).json()["detail"]
    assert sorted(counts(project).values()) == [1, 1]


def test_tests_leave_an_answer_for_every_task_while_anyone_is_at_work(later):
    project = make.adaptive(30, 10, screening="performance", test_length=10, budget_answers=60)
    workers = [Worker(project) for _ in range(3)]
    with pytest.raises(ValidationError, match="all the people"):
        Worker(project)
    for worker in workers:
        worker.do(10)
    workers[0].do(15)
    later(minutes=6)
    assert Worker(project).state() == "working"  # or nobody might ever do the rest


def test_a_worker_whose_test_the_budget_cannot_finish_is_told_so():
    project = make.adaptive(tasks=3, gold=5, screening="performance", budget_answers=20)
    worker = Worker(project)
    change_project(project, budget_answers=2)
    assert (len(worker.do(5)), worker.state()) == (2, "screened_out")
    assert worker.admission.reason == "The budget ran out during their test."


def test_an_ample_budget_holds_up_no_share():
    project = make.project(tasks=20, tasks_per_worker=20, budget_answers=10_000)
    workers = [Worker(project) for _ in range(2)]
    workers[0].do(3)
    aggregate_project(project.pk)
    assert [len(worker.do(99)) for worker in [*workers, Worker(project)]] == [17, 20, 20]


def test_a_task_whose_answers_are_set_aside_counts_as_unanswered():
    project = make.adaptive(tasks=20, budget_answers=30)
    blocked = Worker(project)
    blocked.do(5)
    decide_by_hand(blocked.admission, State.BLOCKED, project.owner)
    aggregate_project(project.pk)
    run_out(project, [make.truth] * 3)
    assert (project.labels.count(), project.answers.count()) == (20, 30)


def test_a_worker_waits_while_anothers_lease_holds_the_last_of_the_budget():
    project = make.project(tasks=2, answers_per_task=1, budget_answers=2)
    holder, other = Worker(project), Worker(project)
    [task] = holder.take()
    assert (len(other.do(9)), other.state()) == (1, "waiting")
    holder.send({"lease": task["lease"], "skip": True})
    assert len(other.do(9)) == 1


@pytest.mark.django_db(transaction=True)
def test_workers_who_ask_at_once_never_overspend():
    project = make.project(tasks=30, budget_answers=30)
    project.tasks.update(wanted=3)  # as if the plan were wrong

    def work(worker):
        try:
            worker.answer_all()
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, [Worker(project) for _ in range(6)]))
    assert project.leases.count() == project.answers.count() == 30


class TestAnyOrder(TestCase):
    @settings(max_examples=12)
    @given(
        st.integers(8, 30),
        st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=25, max_size=40),
    )
    def test_it_is_never_overspent_and_no_task_is_passed_over(self, budget, steps):
        project = make.adaptive(tasks=8, gold=4, budget_answers=budget, gold_rate=0.3)
        workers, judge = [Worker(project) for _ in range(4)], noisy(0.7, budget)
        for who, count in steps:
            if count:
                tasks = workers[who].take(count)
                workers[who].send(*(answer(t, judge(t["posts"][0])) for t in tasks))
            else:
                (aggregate_project if who % 2 else decide)(project.pk)
            found = counts(project).values()
            assert project.answers.count() <= budget
            assert min(found) > 0 or max(found) <= 1
