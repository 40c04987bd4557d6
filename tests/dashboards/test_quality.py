import pytest

from metacrowd.projects.editing import change_project
from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.managing import copy_project
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make
from tests.factories import Worker, answer
from tests.imports.files import delimited, send
from tests.results.scenes import call, labels, run_out

pytestmark = pytest.mark.django_db


def page(project):
    return make.pages(project.owner).get(f"/projects/{project.pk}/results/").text


def wrong_on_every_fourth(post):
    return make.lie(post) if int(post[1:]) % 8 < 2 else make.truth(post)


def check(project, size):
    call(project, "check/draw/", {"size": size})
    seen = []
    while tasks := call(project, "check/", {"want": 20})["tasks"]:
        assert {tuple(task) for task in tasks} == {("lease", "posts", "choices")}
        seen += [task["posts"][0] for task in tasks]
        call(
            project, "check/", {"answers": [answer(t, make.truth(t["posts"][0]), 1) for t in tasks]}
        )
    return seen


def test_neither_the_performance_test_nor_review_counts_as_a_check():
    project = make.project(tasks=30, gold=30, screening="performance", answers_per_task=1)
    Worker(project).answer_all()
    aggregate_project(project.pk)
    for number in range(20):
        call(project, "review/", {"task": f"t{number}", "gold": number % 2 == 0})
    aggregate_project(project.pk)
    found = call(project, "quality/")
    assert (found["accuracy"], found["gold"], found["bands"]) == (None, 0, [])
    assert (found["to_check"], found["columns"]) == (10, [])
    assert "These probabilities are unchecked" in page(project)
    assert "Check a random sample" in page(project)


def test_a_blind_sample_measures_the_crowd_whatever_is_corrected_afterwards():
    project = make.project(tasks=80, answers_per_task=1)
    Worker(project).answer_all(wrong_on_every_fourth)
    aggregate_project(project.pk)
    call(project, "check/draw/", {"size": 40})
    assert len(call(project, "review/?limit=200")["results"]) == 40  # the sample is kept unseen
    [task] = call(project, "check/", {})["tasks"]
    assert (
        "flatter"
        in call(project, "check/", {"answers": [{"lease": task["lease"], "skip": True}]})["detail"]
    )
    seen = check(project, 40)
    wrong = [post for post in seen if wrong_on_every_fourth(post) != make.truth(post)]
    assert (labels(project)[wrong[0]]["label"], labels(project)[wrong[0]]["review"]) == (
        make.truth(wrong[0]),
        "checked",
    )
    call(project, "review/", {"task": wrong[0], "label": make.truth(wrong[0])})
    aggregate_project(project.pk)
    found = call(project, "quality/")
    accuracy = found["accuracy"]
    assert (accuracy["source"], accuracy["value"]) == ("sample", (40 - len(wrong)) / 40)
    assert (accuracy["high"] - accuracy["low"] > 0.15, accuracy["covers"]) == (True, None)
    assert sum(band["tasks"] for band in found["bands"]) == 40


def test_a_sample_from_early_on_says_so_until_a_new_one_replaces_it():
    project = make.project(tasks=60, answers_per_task=1)
    worker = Worker(project)
    worker.do(15)
    aggregate_project(project.pk)
    check(project, 12)
    worker.answer_all(make.lie)
    aggregate_project(project.pk)
    assert "only 15 tasks had labels" in page(project)
    check(project, 20)
    accuracy = call(project, "quality/")["accuracy"]
    assert (accuracy["tasks"], accuracy["covers"], accuracy["value"] < 0.2) == (20, None, True)


def test_gold_of_the_easy_label_is_weighted_down_to_the_projects_mix():
    """The crowd is right on every yes and half of the noes. Gold is mostly yes, and tasks no."""
    project = make.draft(answers_per_task=1, method="majority")
    kinds = [("yes", "yes", 160, 30), ("no", "no", 20, 135), ("no", "yes", 20, 135)]
    tasks = [
        NewTask("", "", [f"{said} {truth} {n}"], truth * (n < gold))
        for truth, said, gold, work in kinds
        for n in range(gold + work)
    ]
    add_tasks(project, tasks)
    Worker(set_status(project, "open")).answer_all(lambda post: post.split()[0])
    aggregate_project(project.pk)
    accuracy = call(project, "quality/")["accuracy"]
    assert (accuracy["source"], accuracy["right"] / accuracy["tasks"]) == ("gold", 0.9)
    assert accuracy["low"] < 0.55 < accuracy["high"] < 0.8


def test_the_column_that_gold_was_drawn_from_measures_the_other_rows(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    project = make.draft(answers_per_task=1, screening="performance", test_length=8, min_accuracy=0)
    rows = [[f"t{n}", f"t{n}", n % 2, "Yes" if n < 40 else "", n] for n in range(48)]
    means = {"0": "yes", "1": "no"}
    table = delimited([["task", "text", "label", "model", "likes"], *rows])
    send(project, table, columns={"label": "gold"}, gold_rows=8, gold_means=means)
    Worker(project := set_status(project, "open")).answer_all(wrong_on_every_fourth)
    aggregate_project(project.pk)
    plain = list(project.tasks.filter(gold="").values_list("name", flat=True))
    right = sum(wrong_on_every_fourth(post) == make.truth(post) for post in plain)
    guessed = [wrong_on_every_fourth(post) for post in plain if int(post[1:]) < 40]
    call(project, "review/", {"task": plain[0], "label": make.lie(plain[0])})
    aggregate_project(project.pk)

    found = call(project, "quality/")
    accuracy, majority = found["accuracy"], found["methods"][1]
    assert (accuracy["source"], accuracy["tasks"], found["to_check"]) == ("column", 40, 0)
    assert accuracy["low"] < accuracy["value"] == right / 40 < accuracy["high"]
    assert majority["column_agreement"] == right / 40 < 1
    assert [(c["column"], c["gave_gold"], c["same"], c["tasks"]) for c in found["columns"]] == [
        ("label", True, right, 40),
        ("model", False, guessed.count("yes"), len(guessed)),
    ]
    assert f"“<bdi>label</bdi>” to {right} of 40 tasks" in page(project)


def coded(numbers, codes):
    return delimited(
        [["task", "text", "label"], *([f"t{n}", f"t{n}", codes[n % 2]] for n in numbers)]
    )


def test_the_columns_figure_survives_respelling_and_a_copy_and_review_cannot_raise_it(
    settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    first = make.draft(answers_per_task=1)
    draw = {"columns": {"label": "gold"}, "gold_rows": 4, "gold_means": {"0": "yes", "1": "no"}}
    send(first, coded(range(24), "01"), **draw)
    copy = copy_project(change_project(first, choices=["Yes", "No"]), first.owner)
    Worker(project := set_status(copy, "open")).answer_all(wrong_on_every_fourth)
    plain = project.tasks.filter(gold="").values_list("name", flat=True)
    wrong = [post for post in plain if wrong_on_every_fourth(post) != make.truth(post)]
    for post in wrong:
        call(project, "review/", {"task": post, "label": make.truth(post), "gold": True})
    aggregate_project(project.pk)
    accuracy = call(project, "quality/")["accuracy"]
    assert (accuracy["source"], accuracy["tasks"]) == ("column", 20)
    assert accuracy["right"] == 20 - len(wrong) < 20


def test_a_later_file_cannot_turn_round_what_the_column_says_of_earlier_rows(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    project, draw = make.draft(), {"columns": {"label": "gold"}, "gold_rows": 2}
    right, swapped = {"0": "yes", "1": "no"}, {"0": "no", "1": "yes"}
    send(project, coded(range(6), "01"), gold_means=right, **draw)
    later = send(project, coded(range(6, 12), "10"), gold_means=swapped, **draw)
    assert (project.task_count, project.gold_columns) == (6, {"label": right})
    assert "“0” in the column “label” meant “yes”" in later.error
    send(project, coded(range(6, 12), "01"), gold_means=right, **draw)
    assert project.task_count == 12


def test_a_column_that_is_only_kept_gives_agreement_and_no_accuracy():
    project = make.project(tasks=12, answers_per_task=1, method="majority")
    Worker(project).answer_all()
    aggregate_project(project.pk)
    later = [{"task": f"t{n}", "text": f"t{n}", "extra": {"model": "yes"}} for n in range(12)]
    call(project, "tasks/", later)
    assert project.is_stale()
    aggregate_project(project.pk)
    found = call(project, "quality/")
    assert (found["accuracy"], [c["value"] for c in found["columns"]]) == (None, [0.5])
    assert "agrees with your column “<bdi>model</bdi>” on 50%" in page(project)


def test_hidden_gold_is_judged_on_no_more_answers_than_a_task_gets():
    """The first worker is wrong on gold, and the many who follow could outvote them."""
    project = make.project(
        tasks=200, gold=12, answers_per_task=1, gold_rate=0.5, tasks_per_worker=24, min_accuracy=0
    )
    for judge in (make.lie, make.truth, make.truth, make.truth):
        Worker(project).answer_all(judge)
    aggregate_project(project.pk)
    found = call(project, "quality/")
    majority = found["methods"][1]
    assert (call(project, "spending/")["gold"], found["gold"], majority["gold_accuracy"]) == (
        48,
        12,
        0,
    )


def test_spending_is_set_against_a_fixed_number_with_gold_and_tests_included():
    project = make.adaptive(
        tasks=50, gold=15, screening="performance", test_length=5, target_probability=0.7
    )
    run_out(project, [make.truth] * 2)
    spent = call(project, "spending/")
    assert (spent["work"], spent["tests"], spent["fixed"]) == (100, 10, 450)
    assert spent["total"] == project.answers.count() == 110 + spent["gold"] > 110
    assert f"You bought {1 - spent['total'] / 450:.0%} fewer." in page(project)


def test_the_method_is_switched_from_the_page_and_buys_no_answers():
    project = make.adaptive(tasks=5, target_probability=0.7)
    run_out(project, [make.truth] * 2)
    make.pages(project.owner).post(f"/projects/{project.pk}/settings/some/", {"method": "catd"})
    reply = call(project, "labels/")
    assert (reply["stale"], reply["results"][0]["probability"]) == (False, 1)
    assert call(project, "progress/")["complete"]


def test_gold_is_cut_short_as_often_as_a_budget_cuts_ordinary_tasks():
    project = make.adaptive(60, 40, gold_rate=0.5, budget_answers=90, min_answers=3, min_accuracy=0)
    workers = [Worker(project) for _ in range(3)]
    for worker in workers:
        worker.do(30)
    aggregate_project(project.pk)
    assert project.tasks.filter(probe=True, answer_count__gt=1).exists()
    assert {row["answers"] for row in labels(project).values()} == {1}
