import pytest
from playwright.sync_api import expect

from benchmarks.servers import wait_for
from tests.browser import keyboard as keys
from tests.browser.looks import assert_sound


@pytest.fixture(scope="module")
def owner(admin, site):
    person = admin.call("users/", {"name": "reviewer", "role": "requester"})
    return type(admin)(site.url, person["token"]), person["url"]


def test_a_requester_checks_a_sample_and_reviews_by_keyboard(site, admin, owner, device):
    (client, link), page = owner, device()
    page.goto(link)
    keys.fill(page, "Password", "a long enough phrase")
    keys.follow(page, "Set up my account", "button")
    project = client.open_project([{"task": n, "text": str(n)} for n in range(56)], max_answers=1)
    base, worker = f"projects/{project['id']}/", admin.recruit(project, "simulated-first")
    answers = []
    while tasks := worker.call(f"{base}work/", {"answers": answers, "want": 20})["tasks"]:
        answers = [{"lease": task["lease"], "label": "yes", "confidence": 4} for task in tasks]
    client.settled_labels(project)

    page.goto(f"{site.url}/{base}results/")
    expect(page.get_by_text("These probabilities are unchecked")).to_be_visible()
    keys.follow(page, "Check a random sample", "button")
    keys.move_on(page, "Your task")
    keys.answer(page, 50, lambda number, _: "24" if number < 10 else "14")
    expect(page.get_by_text("right on 40 of the 50 random tasks")).to_be_visible()
    assert_sound(page)

    keys.follow(page, "Review")
    assert_sound(page)
    shown = []
    for presses in (["Enter"], ["2"], ["z"], ["g", "2"], ["s"], ["m"]):
        shown.append(page.locator(".post").inner_text())
        with page.expect_navigation():
            for key in presses:
                page.keyboard.press(key)
    found = {row["task"]: (row["label"], row["review"]) for row in client.rows(f"{base}labels/")}
    assert shown[1] == shown[3]
    assert [found[shown[n]] for n in (0, 3, 4)] == [
        ("yes", "confirmed"),
        ("no", "gold"),
        ("yes", None),
    ]
    assert [t["wanted"] for t in client.rows(f"{base}tasks/") if t["task"] == shown[5]] == [4]


def test_a_disputed_task_is_offered_again_and_the_project_ends_by_itself(admin):
    project = admin.open_project([{"text": "Disputed"}], max_answers=3)
    path = f"projects/{project['id']}/"
    for number, label in enumerate(["yes", "no", "no"]):
        worker = admin.recruit(project, f"simulated-judge-{number}")
        [task] = wait_for(lambda w=worker: w.call(f"{path}work/", {})["tasks"])
        worker.call(
            f"{path}work/", {"answers": [{"lease": task["lease"], "label": label, "confidence": 3}]}
        )
    wait_for(lambda: admin.call(f"{path}progress/")["complete"])
    assert [(row["label"], row["answers"]) for row in admin.settled_labels(project)] == [("no", 3)]
