import pytest

from tests import factories as make

pytestmark = pytest.mark.django_db


def post(project, tasks):
    return make.api(project.owner).post(f"/api/v1/projects/{project.pk}/tasks/", tasks)


def stored(project):
    return list(project.tasks.order_by("pk").values_list("name", "posts", "gold"))


def test_tasks_are_stored_as_written_with_gold_in_the_projects_spelling():
    project = make.draft()
    tasks = [
        {"task": "001", "text": "سلام 🙃\r\n<b>", "gold": " YES"},
        {"task": 1478720431326732291, "posts": ["a", "", "b"], "gold": None},
    ]
    assert post(project, tasks).json() == {"created": 2, "updated": 0, "unchanged": 0}
    assert stored(project) == [
        ("001", ["سلام 🙃\n<b>"], "yes"),
        ("1478720431326732291", ["a", "b"], ""),
    ]


def test_the_same_tasks_twice_add_nothing_even_without_ids():
    project, tasks = make.draft(), [{"text": "one"}, {"text": "two"}]
    assert [post(project, tasks).json()["created"] for _ in range(2)] == [2, 0]
    project.refresh_from_db()
    assert (project.tasks.count(), project.task_count) == (2, 2)


def test_all_that_a_task_can_hold_comes_back_and_is_copied():
    project = make.draft()
    task = {"task": "q", "posts": [], "image": "https://example.org/a.png", "topic": "maps"}
    task |= {"choices": ["Oslo", "Bern"], "gold": "Bern", "difficulty": "2"}
    post(project, [task | {"gold": "bern", "extra": {"year": 1848, "tags": ["a"], "no": None}}])
    client = make.api(project.owner)
    copy = client.post(f"/api/v1/projects/{project.pk}/copy/", {}).json()["id"]
    for pk in (project.pk, copy):
        [listed] = client.get(f"/api/v1/projects/{pk}/tasks/").json()["results"]
        assert {name: listed[name] for name in task} == task
        assert listed["extra"] == {"year": "1848", "tags": '["a"]'}


def test_gold_can_be_added_to_a_draft_but_not_once_work_has_begun():
    draft, opened = make.draft(tasks=1), make.project(tasks=1)
    task = {"task": "t0", "text": "t0", "gold": "no"}
    assert post(draft, [task]).json() == {"created": 0, "updated": 1, "unchanged": 0}
    assert "the gold of “t0” is fixed" in post(opened, [task]).json()["detail"]
    assert (stored(draft), stored(opened)) == ([("t0", ["t0"], "no")], [("t0", ["t0"], "")])


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (
            {"text": "x", "gold": "maybe"},
            "[1]: the gold “maybe” is not among the choices (yes, no).",
        ),
        ({"text": " "}, "[1]: it has no text."),
        ({"text": "a\0b"}, "[1]: it holds a NUL character, which is not text."),
        (
            {"task": "fine", "text": "x"},
            "[1]: the id “fine” has come earlier, with other text.",
        ),
        ({"task": "t0", "text": "x"}, "[1]: the project has a task “t0” with other text."),
        ({"posts": ["x"] * 21}, "[1]: it has 21 posts, and the limit is 20."),
        ({"text": "x" * 100_001}, "[1]: it has 100,001 characters, and the limit is 100,000."),
        ({"text": "x", "posts": ["y"]}, "[1]: Give either text or posts."),
        (
            {"image": "javascript:x"},
            "[1].image: the image “javascript:x” is not an address that starts with https://.",
        ),
        ({"text": ["x"]}, "[1].text: Not a valid string."),
        (
            {"text": "x", "task": 1.5e18},
            "[1].task: Send this as text: a number may have been rounded.",
        ),
        (
            {"text": "x", "label": "yes"},
            "[1].label: There is no such field to set. "
            "The fields are: task, text, posts, gold, difficulty, topic, image, choices, extra.",
        ),
    ],
)
def test_one_bad_task_is_named_and_nothing_is_added(task, message):
    project = make.draft(tasks=1)
    response = post(project, [{"task": "fine", "text": "fine"}, task])
    assert (response.status_code, response.json()["detail"]) == (400, message)
    assert stored(project) == [("t0", ["t0"], "")]


def test_more_than_ten_thousand_in_one_call_are_refused():
    response = post(make.draft(), [{"text": "x"}] * 10_001)
    assert "no more than 10000" in response.json()["detail"]


def test_tasks_can_be_removed_only_from_a_draft():
    for project, status, left in ((make.draft(3), 204, 0), (make.project(3), 400, 3)):
        response = make.api(project.owner).delete(f"/api/v1/projects/{project.pk}/tasks/")
        project.refresh_from_db()
        assert (response.status_code, project.tasks.count(), project.task_count) == (
            status,
            left,
            left,
        )
