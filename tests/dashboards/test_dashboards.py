import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.projects.lifecycle import set_status
from tests import factories as make
from tests.dashboards.scenes import get, run_jobs, wrong_on
from tests.factories import Worker

pytestmark = pytest.mark.django_db


def test_progress_leaves_out_the_test_and_says_when_more_people_are_needed():
    project = make.project(tasks=4, gold=5, screening="performance")
    Worker(project).answer_all()
    Worker(project).answer_all(make.lie)
    Worker(project)
    assert get(project, "progress/") == {
        "counted_at": None,
        "complete": False,
        "tasks": 4,
        "tasks_done": 0,
        "gold_tasks": 5,
        "test_tasks": 5,
        "answers_wanted": 12,
        "answers_collected": 4,
        "answers_in_all": 14,
        "answers_imported": 0,
        "workers": {
            "testing": 1,
            "waiting": 0,
            "admitted": 0,
            "paused": 0,
            "blocked": 0,
            "screened_out": 1,
            "finished": 1,
            "imported": 0,
        },
        "workers_active": 1,
        "workers_needed": 1,
        "workers_flagged": 0,
        "tasks_reported": 0,
        "gold_is_scarce": False,
        "budget_left": None,
        "money_left": None,
        "can_pay_a_newcomer": True,
        "places_left": None,
    }
    client = make.pages(project.owner)
    assert "needs at least 1 more person" in client.get(project.get_absolute_url()).text
    assert "0 of 4 tasks done" in client.get("/").text


def test_the_link_is_marked_when_it_works_only_on_this_machine(settings):
    project = make.project()
    client = make.pages(project.owner)
    assert (
        "only on this machine" in client.get(project.get_absolute_url(), HTTP_HOST="localhost").text
    )
    settings.PUBLIC_URL = "https://crowd.example.org"
    page = client.get(project.get_absolute_url(), HTTP_HOST="localhost").text
    assert f"https://crowd.example.org{project.join_path}" in page
    assert "only on this machine" not in page


def test_methods_are_judged_on_gold_outside_the_test():
    project = make.project(
        gold=9, tasks=1, screening="performance", test_length=5, method="confidence_weighted"
    )
    for wrong in (["g8"], ["g8"], []):
        Worker(project).answer_all(*wrong_on(*wrong))
    run_jobs(project)
    reply = get(project, "quality/")
    assert (reply["labelled"], reply["gold"]) == (5, 4)
    found = {row["method"]: (row["gold_accuracy"], row["agreement"]) for row in reply["methods"]}
    assert [found[name] for name in ("majority", "confidence_weighted", "dk_low")] == [
        (0.75, 0.8),
        (1, 1),
        (0.75, 0.8),
    ]
    page = make.pages(project.owner).get(f"/projects/{project.pk}/labels/?show=differing")
    assert [row["task"] for row in page.context["labels"]] == ["g8"]


def test_a_method_that_learns_from_gold_is_not_credited_for_knowing_it():
    project = make.project(gold=10, answers_per_task=3)
    for _ in range(3):
        Worker(project).answer_all(lambda p: make.lie(p) if p == "g0" else make.truth(p))
    run_jobs(project)
    ours = get(project, "quality/")["methods"][0]
    assert (ours["method"], ours["gold_accuracy"]) == ("calibrated", 0.9)


@pytest.mark.parametrize("choices", [["true", "null"], ["0", "1.0"], ['"a"', "[1]"]])
def test_labels_that_look_like_json_stay_words(choices):
    project = make.draft(choices=choices, answers_per_task=1)
    add_tasks(project, [NewTask("", choice, [choice], choice) for choice in choices])
    Worker(set_status(project, "open")).answer_all(lambda post: post)
    run_jobs(project)
    assert {row["gold_accuracy"] for row in get(project, "quality/")["methods"]} == {1}


def test_pages_take_no_more_queries_as_a_project_grows():
    project = make.project(gold=6, answers_per_task=9)
    client, counts = make.pages(make.user("admin")), []
    paths = ["/", "/workers/"] + [
        f"/projects/{project.pk}/{t}"
        for t in ("", "tasks/", "workers/", "results/", "labels/", "review/")
    ]
    for size in (1, 5):
        add_tasks(project, [NewTask("", f"n{size}{n}", [f"n{size}{n}"]) for n in range(size)])
        for _ in range(size):
            Worker(project).answer_all()
            make.project()
        run_jobs(project)
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(path).status_code for path in paths} == {200}
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_users_text_stays_text_on_every_page():
    trap = "<img src=x onerror=alert(1)>"
    links = f"{trap} [a](javascript:alert(1)) ![b](https://example.org/b.png) **bold**"
    project = make.draft(name=trap, question=trap, instructions=links, choices=[trap, "b"])
    add_tasks(project, [NewTask("", trap, [f"</script>{trap}"], trap)])
    worker = Worker(set_status(project, "open"), make.add_user(trap, "worker"))
    worker.answer_all(lambda _: trap)
    run_jobs(project)
    tabs = ("", "tasks/", "workers/", "results/", "settings/", "preview/")
    managed = ["/", "/workers/", f"/workers/{worker.user.pk}/", project.join_path]
    for person, paths in [
        (make.user("admin"), managed + [f"/projects/{project.pk}/{tab}" for tab in tabs]),
        (worker.user, ["/", f"/work/{project.pk}/"]),
    ]:
        for path in paths:
            page = make.pages(person).get(path).text
            assert "&lt;img src=x" in page, path
            assert not re.search(r'<img src=(x|"http)|href="javascript', page), path
    assert "<strong>bold</strong>" in page
