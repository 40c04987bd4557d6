"""A worker who reads Persian, and types on a Persian keyboard."""

from playwright.sync_api import expect

from tests.browser import keyboard as keys
from tests.browser.looks import assert_sound


def press(page, digits):
    """As a keyboard that does not say where its keys lie."""
    for key in digits:
        page.dispatch_event("body", "keydown", {"key": key})


def test_from_consent_to_the_scores_right_to_left_with_persian_digits(admin, device):
    tasks = [{"text": f"RT @ali: پست {n}", "gold": ("بله", "نه")[n % 2]} for n in range(6)]
    settings = {"choices": ["بله", "نه"], "language": "fa", "pay_per_answer": "1250"}
    settings["currency"] = "تومان"
    project = admin.open_project(tasks, tasks_per_worker=6, entry="link", **settings)
    page = device()
    page.goto(project["join_url"])
    keys.follow(page, "موافقم، شروع کنیم", "button")
    keys.move_on(page, "کار شما")
    first = keys.next_posts(page)
    expect(page.locator(".post")).to_have_css("direction", "rtl")
    yes, no = (page.get_by_role("button", name=name).bounding_box() for name in ("۱ بله", "۲ نه"))
    assert yes["x"] > no["x"]
    press(page, "۲۵")
    posts = keys.next_posts(page, first)
    expect(page.locator(".meter")).to_have_text("۱ پاسخ، ۱٬۲۵۰ تومان")
    page.keyboard.press("ArrowRight")
    assert keys.next_posts(page, posts) == first
    for _ in range(6):
        posts = keys.next_posts(page, posts)
        press(page, "۱٤")
    keys.guess(page, "۴")
    expect(page.locator("[data-if=earned] dd")).to_have_text("۷٬۵۰۰ تومان")
    expect(page.locator("[data-if=work]")).to_contain_text("۳ از ۶")
    expect(page.locator("[data-if=work]")).to_contain_text("حدس شما: ۴ از ۶.")
    assert_sound(page)
    answers = admin.rows(f"projects/{project['id']}/answers/")
    assert [(row["label"], row["confidence"]) for row in answers] == [("بله", 4)] * 6

    press(page, "؟")
    keys.follow(page, "English", "button")
    expect(page.locator("[data-if=work]")).to_contain_text("You guessed 4 / 6.")
