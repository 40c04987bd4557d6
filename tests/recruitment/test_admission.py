import pytest

from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.projects.lifecycle import set_status
from tests import factories as make
from tests.factories import Worker, answer

pytestmark = pytest.mark.django_db
INSIGHTFUL = [0, 0, 0, 0, 150], [50, 0, 0, 0, 0]
ALWAYS_SURE = [0, 0, 0, 0, 150], [0, 0, 0, 0, 50]
AT_THE_THRESHOLD = [0, 0, 0, 135, 15], [0, 0, 0, 50, 0]  # an AUROC2 of exactly 0.55
AT_CHANCE = [0, 0, 0, 0, 100], [100, 0, 0, 0, 0]
FLAWLESS = [0, 0, 0, 0, 200], [0] * 5


def sit(screening, memory, right, **settings):
    worker = Worker(make.project(tasks=3, gold=30, screening=screening, **settings))
    if memory:
        make.remember(worker.user, *memory)
    seen, reply = worker.answer_all(lambda p: make.truth(p) if int(p[1:]) < right else make.lie(p))
    return worker, seen, reply


@pytest.mark.parametrize(
    ("screening", "memory", "right", "state", "answered", "reason"),
    [
        ("none", AT_CHANCE, 0, "finished", 33, "No screening."),
        ("performance", AT_CHANCE, 18, "finished", 33, "18 of 30 right reaches 60%."),
        ("performance", None, 17, "screened_out", 30, "17 of 30 right is below 60%."),
        ("metacognition", INSIGHTFUL, 0, "finished", 33, "AUROC2 1.000 is above 0.55."),
        ("metacognition", AT_THE_THRESHOLD, 30, "screened_out", 0, "AUROC2 0.550 is not above"),
        ("metacognition", AT_CHANCE, 30, "screened_out", 0, "50% is not above chance"),
        ("both", INSIGHTFUL, 18, "finished", 33, "is above 0.55. 18 of 30 right"),
        ("both", INSIGHTFUL, 17, "screened_out", 30, "17 of 30 right is below"),
        ("both", ALWAYS_SURE, 30, "screened_out", 0, "AUROC2 0.500 is not above"),
        ("both", FLAWLESS, 17, "screened_out", 30, "17 of 30 right is below"),
        ("both", FLAWLESS, 30, "waiting", 30, "No errors in the memory test"),
    ],
)
def test_each_kind_of_screening_applies_its_filters(
    screening, memory, right, state, answered, reason
):
    worker, seen, reply = sit(screening, memory, right)
    assert (reply["state"], len(seen)) == (state, answered)
    assert reason in worker.admission.reason


def test_a_minimum_of_zero_measures_without_screening():
    worker, _, reply = sit("both", ALWAYS_SURE, 0, min_auroc2=0, min_accuracy=0)
    assert (reply["state"], worker.admission.auroc2, worker.admission.test_right) == (
        "finished",
        0.5,
        0,
    )


def test_the_memory_test_comes_first_and_is_taken_once_for_all_projects():
    first = Worker(make.project(gold=5, screening="both"))
    assert (first.state(), first.take(5)) == ("memory_test", [])
    make.remember(first.user, *INSIGHTFUL)
    second = Worker(make.project(screening="metacognition"), first.user)
    assert (first.state(), second.state(), second.admission.auroc2) == ("working", "working", 1)


def test_the_test_comes_before_any_work_in_an_order_of_the_workers_own():
    project = make.project(tasks=5, gold=34, screening="performance")
    orders = [Worker(project).answer_all()[0] for _ in range(2)]
    assert [set(order[:30]) for order in orders] == [{f"g{n}" for n in range(30)}] * 2
    assert orders[0][:30] != orders[1][:30]
    assert len(orders[0]) == 39


def test_one_key_cannot_pass_a_lopsided_test():
    project = make.draft(tasks=1, screening="performance")
    add_tasks(
        project, [NewTask("", f"g{n}", [f"g{n}"], "no" if n % 5 else "yes") for n in range(40)]
    )
    project = set_status(project, "open")
    one_key, one_more = Worker(project), Worker(project)
    one_key.answer_all(lambda _: "no")
    one_more.answer_all(lambda post: "yes" if post == "g0" else "no")
    ends = [(worker.state(), worker.final_score()["test_right"]) for worker in (one_key, one_more)]
    assert ends == [("screened_out", 22), ("finished", 23)]


def test_a_skip_in_the_test_counts_as_wrong():
    worker = Worker(make.project(gold=5, screening="performance"))
    easy, *hard = worker.take(5)
    skips = [{"lease": task["lease"], "skip": True} for task in hard]
    reply = worker.send(answer(easy, make.truth(easy["posts"][0])), *skips)
    assert (reply["state"], worker.final_score()["test_right"]) == ("screened_out", 1)


def test_the_score_comes_only_at_the_end_and_cannot_be_probed_by_revising():
    worker = Worker(make.project(tasks=1, gold=5, screening="performance"))
    test = worker.take(5)
    admitted = worker.send(*(answer(t, make.truth(t["posts"][0])) for t in test), want=1)
    assert (admitted["state"], admitted["score"]) == ("working", None)
    assert worker.send(answer(admitted["tasks"][0]))["score"]["test_right"] == 5
    post = test[0]["posts"][0]
    assert worker.send(answer(test[0], make.lie(post), revision=1))["refused"] == []
    assert worker.project.answers.get(task__name=post).label == make.truth(post)


@pytest.mark.parametrize(
    ("decision", "state"), [("admit", "working"), ("screen-out", "screened_out")]
)
@pytest.mark.parametrize(("client", "prefix"), [(make.api, "/api/v1"), (make.pages, "")])
def test_a_run_with_no_errors_waits_for_the_requester(decision, state, client, prefix):
    worker, _, reply = sit("metacognition", FLAWLESS, 0)
    project = worker.project
    assert (reply["awaits_decision"], reply["score"]) == (True, None)
    assert (
        "1 worker awaits your decision"
        in make.pages(project.owner).get(f"/projects/{project.pk}/").text
    )
    client(project.owner).post(
        f"{prefix}/projects/{project.pk}/workers/{worker.user.pk}/{decision}/"
    )
    assert worker.state() == state
    assert project.owner.name in worker.admission.reason
