import re

import pytest
from playwright.sync_api import expect

from benchmarks import servers
from tests.browser import keyboard as keys
from tests.browser.looks import assert_sound

TABS = ["", "tasks/", "workers/", "results/", "settings/", "preview/"]
TABS += ["labels/", "review/", "manage/", "waiting/", "invitations/", "consent/"]
PAGES = [
    "/",
    "/workers/",
    "/workers/3/",
    "/team/",
    "/memory-test/",
    "/account/",
    "/projects/new/",
    "/sign-in/",
    "/nowhere/",
]
LOOKS = [
    {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"},
    {"viewport": {"width": 360, "height": 640}, "color_scheme": "dark"},
]


@pytest.fixture(scope="module")
def links(chromium, tmp_path_factory):
    with servers.site(tmp_path_factory.mktemp("demo"), [*servers.METACROWD, "demo"]) as demo:
        yield dict(re.findall(r"Enter as (\w+): +(\S+)", demo.log.read_text())) | {"site": demo.url}


@pytest.mark.parametrize("look", LOOKS, ids=["light desktop", "dark phone"])
def test_pages_are_accessible_and_fit_the_screen(links, device, look):
    page = device(**look)
    page.goto(links["admin"])
    for path in PAGES + [f"/projects/2/{tab}" for tab in TABS]:
        page.goto(links["site"] + path)
        assert_sound(page)


def test_a_newcomer_with_a_perfect_memory_is_answering_after_a_short_test(links, device):
    page = device()
    page.goto(links["worker"])
    assert_sound(page)
    keys.follow(page, "I agree, let's start", "button")
    keys.practise(page)
    shown = keys.study_words(page)
    times = list(shown.values())
    assert (len(shown), times[-1] - times[0] >= 11 * 1450) == (12, True)
    page.keyboard.press("Enter")
    keys.answer(page, 24, lambda _, posts: "15" if posts[0] in shown else "25")
    keys.move_on(page, "Your task")
    assert len(keys.next_posts(page)) == 3
    assert_sound(page)


def test_the_api_docs_can_be_browsed_with_nothing_from_elsewhere(links, device):
    page, hosts = device(), set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto(links["site"] + "/api/v1/docs/")
    page.get_by_text("Send answers and get tasks").click()
    expect(page.get_by_text("a call can always be repeated")).to_be_visible()
    assert hosts == {links["site"].removeprefix("http://")}
