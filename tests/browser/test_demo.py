import re

from playwright.sync_api import expect

from tests.browser import keyboard as keys

CHARTS = [
    "/workers/?source=gold",
    "/projects/1/workers/",
    "/projects/1/filters/?max_self_error=0.1",
    "/workers/3/",
    "/workers/3/?project=2",
]


def test_a_newcomer_with_a_perfect_memory_is_answering_after_a_short_test(links, device):
    page = device()
    page.goto(links["worker"])
    keys.follow(page, "I agree, let's start", "button")
    keys.practise(page)
    shown = keys.study_words(page)
    times = list(shown.values())
    assert (len(shown), times[-1] - times[0] >= 11 * 1450) == (12, True)
    page.keyboard.press("Enter")
    keys.answer(page, 24, lambda _, posts: "15" if posts[0] in shown else "25")
    keys.move_on(page, "Your task")
    assert len(keys.next_posts(page)) == 3


def test_an_admin_finds_who_is_always_sure_and_often_wrong_and_pauses_them(links, device):
    page = device()
    page.goto(links["admin"])
    page.get_by_role("link", name="Who is sure and often wrong?").click()
    row = page.get_by_role("row", name="simulated-31")
    expect(row.locator("mark")).to_have_text("+44% high")
    row.get_by_role("button", name="Pause everywhere").click()
    expect(row).to_contain_text("Paused")


def test_the_api_docs_can_be_browsed_with_nothing_from_elsewhere(links, device):
    page, hosts = device(), set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto(links["site"] + "/api/v1/docs/")
    page.get_by_text("The worker's loop").click()
    page.get_by_text("Send answers and get tasks").click()
    expect(page.get_by_text("a call can always be repeated")).to_be_visible()
    assert hosts == {links["site"].removeprefix("http://")}


def test_charts_take_their_colours_from_the_stylesheet(links, device):
    page = device()
    page.goto(links["admin"])
    for path in CHARTS:
        page.goto(links["site"] + path)
        charts = "".join(chart.inner_html() for chart in page.locator(".chart").all())
        assert set(re.findall(r'(?:fill|stroke)="([^"]*)"', charts)) == {"currentColor", "none"}


def test_a_threshold_is_tried_and_saved_with_the_keyboard_alone(links, device):
    page = device()
    page.goto(links["requester"])
    page.goto(links["site"] + "/projects/2/filters/")
    verdict, outcome = page.locator("#verdict"), page.locator("#outcome")
    slider, field = (page.get_by_role(r, name="Minimum accuracy") for r in ("slider", "spinbutton"))
    expect(outcome).to_contain_text("Passing takes 3 of 6")
    expect(outcome.get_by_role("row", name="Accuracy 66%")).to_be_visible()

    slider.press("ArrowRight")
    expect(field).to_have_value("0.51")
    expect(outcome.get_by_role("row", name="Accuracy 34%")).to_be_visible()
    expect(slider).to_be_focused()

    field.fill("1")
    expect(slider).to_have_value("1")
    expect(verdict).to_contain_text("Would no longer pass")
    expect(verdict).to_contain_text("Too few would pass")
    field.press("Enter")
    expect(page.get_by_text("The filters are saved")).to_be_visible()
    expect(outcome).to_contain_text("Passing takes 6 of 6")
