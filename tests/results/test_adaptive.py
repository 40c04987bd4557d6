import struct
import zlib
from datetime import timedelta
from itertools import cycle

import pytest
from django.utils import timezone

from metacrowd.projects.editing import change_project
from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.recruitment.admission import decide_by_hand
from metacrowd.recruitment.models import State
from metacrowd.recruitment.own_data import delete_data
from metacrowd.results import aggregating
from metacrowd.results.aggregating import aggregate_project, aggregate_when_due
from metacrowd.results.deciding import decide
from metacrowd.results.inputs import TaskState, task_states
from metacrowd.results.models import Latest, Turn
from metacrowd.results.planning import Outlook, plan_task
from tests import factories as make
from tests.factories import Worker, answer
from tests.results.scenes import call, counts, labels, noisy, reproduce, run_inputs, run_out

pytestmark = pytest.mark.django_db
NEW = {"name": "New", "question": "Well?", "choices": ["yes", "no"]}


def split_on(*posts):
    """Return judges who are right, except that they disagree evenly on these posts."""
    return [
        lambda post, n=n: make.lie(post) if post in posts and n % 2 else make.truth(post)
        for n in range(12)
    ]


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ({}, (None, 0.8, 2, 9)),
        ({"answers_per_task": 3}, (3, 0.8, 2, 9)),
        ({"target_probability": 0.9, "max_answers": 5}, (None, 0.9, 2, 5)),
        ({"max_answers": 1}, (None, 0.8, 1, 1)),
        ({"answers_per_task": 3, "max_answers": 5}, "not both"),
        ({"min_answers": 6, "max_answers": 5}, "above the most"),
        ({"target_probability": 80}, "less than or equal to 1"),
        ({"method": "surprisingly_popular"}, "how many will agree"),
    ],
)
def test_a_new_project_is_adaptive_unless_it_is_given_a_number(given, stored):
    reply = make.api(make.user()).post("/api/v1/projects/", NEW | given).json()
    names = "answers_per_task", "target_probability", "min_answers", "max_answers"
    if isinstance(stored, str):
        assert stored in reply["detail"]
    else:
        assert tuple(reply[name] for name in names) == stored


def test_tasks_stop_at_the_target_or_the_cap_and_say_which():
    project = make.adaptive(tasks=30, max_answers=4, target_probability=0.85)
    workers = run_out(project, split_on("t0", "t1"))
    found = {name: (row["answers"], row["stopped"]) for name, row in labels(project).items()}
    assert [found.pop(name) for name in ("t0", "t1")] == [(4, "cap")] * 2
    assert set(found.values()) == {(2, "target")}
    assert {worker.state() for worker in workers} == {"finished"}
    assert call(project, "progress/")["complete"]


def test_a_task_that_more_answers_would_not_settle_stops_short_of_both():
    project = make.adaptive(tasks=40, max_answers=40, target_probability=0.97)
    run_out(project, [noisy(0.7, seed) for seed in range(40)])
    unsettled = labels(project, "?show=unsettled").values()
    assert unsettled
    assert all(row["probability"] < 0.97 and row["answers"] < 40 for row in unsettled)


def test_a_task_reopens_when_a_later_fit_trusts_its_workers_less():
    project = make.adaptive(tasks=6, min_accuracy=0, target_probability=0.85, gold_rate=0.5)
    first = run_out(project, [make.truth] * 2)
    assert {row["stopped"] for row in labels(project).values()} == {"target"}
    add_tasks(project, [NewTask("", f"g{n}", [f"g{n}"], make.truth(f"g{n}")) for n in range(40)])
    add_tasks(project, [NewTask("", f"t{n}", [f"t{n}"]) for n in range(6, 46)])
    run_out(project, [make.truth] * 2)  # others show that the tasks can be done
    add_tasks(project, [NewTask("", f"t{n}", [f"t{n}"]) for n in range(46, 86)])
    for number, worker in enumerate(first):
        gold, work = cycle([make.lie, make.truth]), noisy(0.5, number)
        worker.answer_all(lambda p, g=gold, w=work: (next(g) if p[0] == "g" else w)(p), lambda _: 4)
    aggregate_project(project.pk)
    assert all(task.wanted > 2 for task in project.tasks.filter(name__in=["t0", "t1", "t5"]))


def test_changing_the_target_or_the_kind_of_project_replans_it():
    project = make.adaptive(tasks=4, target_probability=0.6)
    run_out(project, [make.truth] * 2)
    owner, url = make.api(project.owner), f"/api/v1/projects/{project.pk}/"
    wanted = []
    for change in ({"target_probability": 0.99}, {"answers_per_task": 5}, {"max_answers": 2}):
        owner.patch(url, change)
        assert call(project, "labels/")["stale"]
        aggregate_project(project.pk)
        wanted.append({task["wanted"] for task in call(project, "tasks/")["results"]})
    assert wanted == [{3}, {5}, {2}]


def test_nobody_is_sent_home_while_a_task_they_could_answer_awaits_a_decision(later):
    project = make.adaptive(tasks=1)
    first, second, third = (Worker(project) for _ in range(3))
    first.do(1), second.do(1, make.lie)
    assert (first.state(), third.state()) == ("finished", "waiting")
    decide(project.pk)
    assert third.do(1) == ["t0"]
    late = Worker(project)
    assert late.state() == "waiting"
    later(minutes=2, seconds=1)
    assert late.state() == "finished"


def test_a_quick_run_scores_with_the_last_fit_and_leaves_the_labels_stale():
    project = make.adaptive(tasks=20, target_probability=0.7)
    first, second = Worker(project), Worker(project)
    first.do(20), second.do(10)
    aggregate_project(project.pk)
    [agreed], [contested] = second.do(1), second.do(1, make.lie)
    decide(project.pk)
    found, full = labels(project), project.runs.get(basis=None)
    assert (found[agreed]["stopped"], found[contested]["stopped"]) == ("target", None)
    assert project.tasks.get(name=contested).wanted == 3
    assert project.runs.get(pk=found[agreed]["run"]).basis == full.pk
    assert call(project, "labels/")["stale"]


def test_a_quick_run_never_replaces_a_full_runs_label(monkeypatch):
    project = make.project(tasks=2, answers_per_task=1)
    worker = Worker(project)
    worker.do(1)
    aggregate_project(project.pk)
    worker.do(1)
    read = aggregating.inputs.crowd_of

    def interrupted(*arguments):
        monkeypatch.undo()
        aggregate_project(project.pk)
        return read(*arguments)

    monkeypatch.setattr(aggregating.inputs, "crowd_of", interrupted)
    decide(project.pk)
    assert project.runs.exclude(basis=None).count() == 1
    assert {row["run"] for row in labels(project).values()} == {Latest.objects.get().run_id}


def test_while_answers_stream_in_a_full_run_waits_for_a_fifth_more(later):
    project = make.project(tasks=70, answers_per_task=1)
    worker = Worker(project)
    worker.do(50)
    aggregate_project(project.pk)

    def runs_after(answers):
        worker.do(answers)
        project.answers.filter(pk=project.answers.latest("pk").pk).update(
            answered_at=timezone.now() + timedelta(seconds=30)
        )
        Turn.objects.update(seconds=100, next_at=timezone.now())
        aggregate_when_due(project.pk)
        return project.runs.count()

    assert [runs_after(10), runs_after(1), runs_after(1)] == [1, 2, 2]
    later(seconds=32)
    aggregate_when_due(project.pk)
    assert project.runs.count() == 3


def test_every_label_can_be_made_again_from_its_run_whatever_happened_since(monkeypatch):
    monkeypatch.setattr(aggregating.inputs, "PAGE", 6)
    project = make.adaptive(12, gold=6, screening="metacognition", min_auroc2=0, gold_rate=0.3)
    workers, history = [Worker(project) for _ in range(4)], []
    for number, worker in enumerate(workers):
        make.remember(worker.user, [0, 0, 0, 0, 150], [10 * number, 0, 0, 0, 50 - 10 * number])
        [task] = worker.take()
        worker.send(answer(task, "yes"))
        worker.answer_all(noisy(0.8, number), lambda post, n=number: 1 + (int(post[1:]) + n) % 5)
        for step in (decide, aggregate_project):
            step(project.pk)
            history += [row for row in labels(project).values() if not row["gold"]]
        worker.send(answer(task, "no", revision=1))
        if number == 1:
            call(project, "review/", {"task": "t3", "label": "no", "gold": True})
            decide_by_hand(workers[0].admission, State.BLOCKED, project.owner)
    results = {run: reproduce(project, run) for run in {r["run"] for r in history}}
    assert {run.basis is None for run in project.runs.filter(pk__in=results)} == {True, False}
    for row in history:
        result = results[row["run"]]
        place = result.tasks.tolist().index(row["task"])
        made = result.labels[place], pytest.approx(result.probability[place])
        assert (row["label"], row["probability"]) == made


def test_a_deleted_workers_memory_score_leaves_every_run(django_capture_on_commit_callbacks):
    project = make.project(4, screening="metacognition", min_auroc2=0)
    gone, stays = Worker(project), Worker(project)
    for worker, sure in ((gone, 13), (stays, 20)):
        make.remember(worker.user, [0, 0, 0, 1, 149], [sure, 0, 0, 0, 50 - sure])
        worker.answer_all()
    aggregate_project(project.pk)
    score, first = gone.admission.auroc2, project.runs.get().pk
    assert score in run_inputs(project, first)["pretests"]["auroc2"]
    with django_capture_on_commit_callbacks(execute=True):
        delete_data(gone.user)
    left = {"worker": [stays.user.name], "auroc2": [stays.admission.auroc2]}
    assert run_inputs(project, first)["pretests"] == left
    assert str(score).encode() not in zlib.decompress(project.runs.get().inputs)
    assert struct.pack(">d", score) not in zlib.decompress(Latest.objects.get().seen)
    assert project.is_stale()  # so the fit is replaced too


def test_contested_tasks_go_first_to_trusted_workers_and_to_anyone_in_the_end():
    project = make.adaptive(tasks=40, target_probability=0.7)
    for judge in split_on("t0", "t1", "t2")[:2]:
        Worker(project).answer_all(judge, lambda _: 4)
    aggregate_project(project.pk)
    add_tasks(project, [NewTask("", f"t{n}", [f"t{n}"]) for n in range(40, 60)])
    trusted, other = Worker(project), Worker(project)
    project.admissions.filter(worker=trusted.user).update(trusted=True)
    assert set(trusted.do(2)) < {"t0", "t1", "t2"}
    assert [int(post[1:]) < 3 for post in other.do(99)] == [False] * 20 + [True]


def test_the_more_reliable_half_of_the_workers_is_trusted():
    project = make.adaptive(tasks=60, min_answers=4)
    workers = [Worker(project) for _ in range(4)]
    for number, (worker, accuracy) in enumerate(zip(workers, (0.95, 0.6, 0.95, 0.65), strict=True)):
        worker.answer_all(noisy(accuracy, number))
    aggregate_project(project.pk)
    assert [worker.admission.trusted for worker in workers] == [True, False, True, False]


def test_a_share_is_filled_up_with_tasks_that_reopen():
    project = make.adaptive(tasks=2, tasks_per_worker=2, max_answers=3)
    first, second = Worker(project), Worker(project)
    first.do(2), second.do(2, make.lie)
    aggregate_project(project.pk)
    assert len(Worker(project).do(9)) == 2
    change_project(project, max_answers=2)
    assert counts(project) == {"t0": 3, "t1": 3}


def test_predictions_are_kept_only_if_asked_and_give_the_surprisingly_popular_label():
    project = make.project(tasks=1, ask_prediction=True, method="surprisingly_popular")
    plain = Worker(make.project(tasks=1))
    plain.send(answer(plain.take()[0], prediction=0.9))
    for label, prediction in (("yes", 0.9), ("yes", 0.9), ("no", 0.1)):
        worker = Worker(project)
        worker.send(answer(worker.take()[0], label, prediction=prediction))
    aggregate_project(project.pk)
    row = labels(project)["t0"]
    assert (row["label"], row["methods"]["majority"]["label"]) == ("no", "yes")
    assert plain.project.answers.get().prediction is None


def test_a_fixed_number_is_forgotten_on_switching_to_a_target():
    project = change_project(make.draft(tasks=3, gold=2, answers_per_task=9), answers_per_task=None)
    assert set(project.tasks.values_list("need", "wanted")) == {(2, 2)}


@pytest.mark.parametrize(
    ("stop", "clearly", "need"),
    [("", False, 4), ("target", False, 4), ("unsettled", False, 3), ("unsettled", True, 4)],
)
def test_an_unsettled_task_reopens_only_for_a_clear_gain(stop, clearly, need):
    project = make.adaptive(tasks=1)
    [task] = map(TaskState._make, task_states(project, "TRUE").tolist())
    outlook = Outlook(answers=3, probability=0.7, more=True, clearly_more=clearly)
    assert plan_task(project, task._replace(stop=stop), outlook, given=3).need == need
