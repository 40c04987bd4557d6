import pytest
from playwright.sync_api import expect

from benchmarks.servers import wait_for
from tests.browser import keyboard as keys
from tests.browser.looks import PHONE, assert_sound

TASKS = [{"task": n, "text": f"post {n} " + "and more " * (n % 4 * 40)} for n in range(40)]


@pytest.fixture
def start(admin, device):
    """Join a new project, and return the page and a function that waits for stored answers."""

    def begin(options=None, tasks=TASKS, **settings):
        project, page = (
            admin.open_project(tasks, **{"answers_per_task": 3} | settings),
            device(**options or {}),
        )
        page.goto(project["join_url"])
        page.get_by_role("button", name="I agree").click()
        keys.move_on(page, "Your task")
        keys.next_posts(page)

        def stored(count):
            path = f"projects/{project['id']}/answers/"
            wait_for(lambda: page.wait_for_timeout(10) or len(list(admin.rows(path))) >= count, 30)
            return [(row["label"], row["confidence"]) for row in admin.rows(path)]

        return page, stored

    return begin


def test_two_taps_answer_on_a_phone_and_nothing_moves(start):
    page, stored = start(PHONE)
    choice, level = (
        page.get_by_role("button", name="2 no"),
        page.get_by_role("button", name="Certain"),
    )
    places, posts = [], None
    for _ in range(10):
        posts = keys.next_posts(page, posts)
        choice.tap()
        places.append((choice.bounding_box(), level.bounding_box()))
        level.tap()
    assert places == [places[0]] * 10
    assert places[0][1]["y"] + places[0][1]["height"] < 640
    assert stored(10) == [("no", 5)] * 10


def test_the_next_tasks_are_there_with_no_network_and_answers_outlive_a_reload(start):
    page, stored = start()
    page.route("**/api/**", lambda route: route.abort())
    keys.answer(page, 4, lambda number, _: f"1{number + 1}")
    expect(page.get_by_text("No connection. Your answers are kept")).to_be_visible()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    expect(page.get_by_text("No connection. Your answers are kept")).to_be_visible()
    assert (asked, stored(0)) == (["beforeunload"], [])
    page.unroute("**/api/**")
    assert sorted(stored(4)) == [("yes", level) for level in (1, 2, 3, 4)]
    expect(page.get_by_text("4 answered")).to_be_visible()
    expect(page.get_by_text("No connection")).to_be_hidden()


def test_an_answer_whose_reply_was_lost_is_stored_once(start):
    page, stored = start()
    page.route("**/api/**", lambda route: (route.fetch(), route.abort()), times=1)
    keys.answer(page, 8, lambda *_: "23")
    assert stored(8) == [("no", 3)] * 8
    expect(page.get_by_text("8 answered")).to_be_visible()


def test_an_answer_given_after_the_session_ended_is_sent_on_return(start):
    page, stored = start()
    link = page.locator("#help .copy input").input_value()
    page.context.clear_cookies()
    page.keyboard.type("24")
    expect(page.get_by_text("You are signed out")).to_be_visible()
    page.goto(link)
    assert stored(1) == [("no", 4)]


def test_a_choice_can_be_taken_back_and_keys_rest_while_help_is_open(start):
    page, stored = start()
    page.keyboard.type("?11")
    page.keyboard.press("Escape")
    page.keyboard.type("51")
    page.keyboard.press("Backspace")
    page.keyboard.type("29x4")
    assert stored(1) == [("no", 4)]


def test_twenty_choices_have_letter_keys_which_work_on_a_persian_layout(start):
    page, stored = start(PHONE, choices=[f"choice {n}" for n in range(20)])
    page.keyboard.type("t1")
    for key, code in (("ش", "KeyA"), ("۲", "Digit2")):
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    assert stored(2) == [("choice 19", 1), ("choice 0", 2)]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_worker_waits_while_another_has_the_last_task_and_gets_it_if_it_comes_free(
    start, admin, device
):
    holder, _ = start(tasks=TASKS[:1], answers_per_task=1)
    project, waiter = list(admin.rows("projects/"))[-1], device()
    waiter.goto(project["join_url"])
    waiter.get_by_role("button", name="I agree").click()
    expect(waiter.get_by_text("Other people have the last tasks")).to_be_visible()
    admin.call(f"projects/{project['id']}/tasks/", TASKS[4:5])
    keys.move_on(waiter, "Your task")
    assert keys.next_posts(waiter) == ["post 4"] != keys.next_posts(holder)


def test_posts_below_the_fold_are_pointed_out_and_each_task_starts_at_the_top(start):
    tasks = [{"posts": [f"{n} " + "word " * 40, "middle", "last"]} for n in range(20)]
    page, _ = start(PHONE, tasks, choices=[f"choice {n}" for n in range(20)])
    more, first = page.get_by_role("button", name="More to read"), keys.next_posts(page)
    expect(more).to_be_visible()
    for _ in range(5):
        page.keyboard.press("ArrowDown")
    expect(more).to_be_hidden()
    page.get_by_role("button", name="choice 19").tap()
    expect(page.get_by_role("button", name="Certain")).to_be_in_viewport()
    page.get_by_role("button", name="Certain").tap()
    expect(page.get_by_text(keys.next_posts(page, first)[0])).to_be_in_viewport()
    expect(more).to_be_visible()


def test_guesses_come_after_the_test_and_the_work_and_outlive_a_reload(start):
    tasks = [{"text": f"post {n}", "gold": ("yes", "no")[n % 2]} for n in range(12)]
    settings = {"screening": "performance", "test_length": 6, "min_accuracy": 0.5, "study": True}
    page, _ = start(PHONE, tasks, **settings)
    keys.answer(page, 6, lambda *_: "13")
    expect(page.get_by_label("Of the 6 tasks so far")).to_be_visible()
    page.reload()
    keys.guess(page, 7)  # too many, so the page stays
    assert_sound(page)
    page.locator("#guess").fill("")
    keys.guess(page, 5)
    keys.answer(page, 6, lambda *_: "23")
    page.get_by_role("button", name="I would rather not guess").tap()
    expect(page.locator("[data-if=test]")).to_contain_text("3 / 6")
    expect(page.locator("[data-if=test]")).to_contain_text("You guessed 5.")
    expect(page.locator("[data-if=work] [data-field=work]")).to_have_text("3 / 6")
    expect(page.locator("[data-if=work_guess]")).to_be_hidden()
    code = page.get_by_label("Your completion code").input_value()
    assert_sound(page)
    page.reload()
    expect(page.get_by_label("Your completion code")).to_have_value(code)
    assert len(code) == 10

    page.get_by_role("link", name="Your projects, scores and data").tap()
    expect(page.get_by_text("In the first 6 tasks you got 3 right.")).to_be_visible()
    assert_sound(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download it").tap()
    assert code in download.value.path().read_text()
    page.get_by_role("link", name="Delete it").tap()
    page.get_by_role("button", name="Delete my data").tap()
    expect(page.get_by_role("heading", name="Your data is deleted")).to_be_visible()


def test_a_worker_goes_back_one_task_even_while_the_first_answer_is_on_its_way(start):
    page, stored = start()
    held = []
    page.route("**/api/**", lambda route: held.append(route), times=1)
    [first] = keys.answer(page, 1, lambda *_: "15")
    second = keys.next_posts(page, first)
    page.keyboard.press("ArrowLeft")
    assert keys.next_posts(page, second) == first
    page.keyboard.type("22")
    assert keys.next_posts(page, first) == second
    held[0].continue_()
    wait_for(lambda: stored(1) == [("no", 2)])
    expect(page.get_by_text("1 answered")).to_be_visible()


def test_there_is_no_way_back_into_the_performance_test(start):
    tasks = [{"text": f"post {n}", "gold": ("yes", "no")[n % 2] * (n < 6)} for n in range(12)]
    page, _ = start(tasks=tasks, screening="performance", min_accuracy=0)
    back = page.get_by_role("button", name="Back")
    seen = keys.answer(page, 5, lambda *_: "13")
    keys.next_posts(page, seen[-1])
    expect(back).to_be_hidden()
    page.keyboard.type("13")
    keys.guess(page, 3)
    work = keys.next_posts(page)
    expect(back).to_be_hidden()
    page.keyboard.type("13")
    keys.next_posts(page, work)
    expect(back).to_be_visible()


def test_predicting_reporting_and_stopping_on_a_phone_with_earnings_shown(start, admin):
    page, stored = start(PHONE, ask_prediction=True, pay_per_answer="0.125", entry="link")
    first = keys.next_posts(page)
    page.keyboard.type("1")
    place = page.get_by_role("button", name="Certain").bounding_box()
    page.keyboard.type("4")
    assert page.get_by_role("button", name="Nearly all").bounding_box() == place
    assert_sound(page)
    page.keyboard.type("2")
    broken = keys.next_posts(page, first)
    page.get_by_role("button", name="Report").tap()
    page.keyboard.type("It is 12 words of nothing\n")
    upcoming = keys.next_posts(page, broken)
    page.get_by_role("button", name="Stop for now").tap()
    expect(page.get_by_text("You have answered 1, and earned 0.125 USD.")).to_be_visible()
    page.get_by_role("button", name="Go on now").tap()
    assert keys.next_posts(page)
    expect(page.get_by_text("1 answered · 0.125 USD")).to_be_visible()
    base = f"projects/{list(admin.rows('projects/'))[-1]['id']}/"
    assert (stored(1), next(admin.rows(f"{base}answers/"))["prediction"]) == ([("yes", 4)], 0.3)
    [case, *_] = admin.call(f"{base}review/")["results"]
    assert (case["posts"], case["reports"]) == (broken, ["It is 12 words of nothing"])
    assert upcoming != broken
