from playwright.sync_api import expect

from tests.browser import keyboard as keys
from tests.browser.looks import assert_sound


def test_a_requester_with_no_gold_labels_a_sample_and_opens(site, admin, device):
    person = admin.call("users/", {"name": "gold-maker", "role": "requester"})
    page = device()
    page.goto(person["url"])
    keys.fill(page, "Password", "a long enough phrase")
    page.keyboard.press("Enter")
    owner = type(admin)(site.url, person["token"])
    settings = {"name": "Even", "question": "Even?", "choices": ["yes", "no"], "test_length": 6}
    base = f"projects/{owner.call('projects/', settings)['id']}/"
    owner.call(f"{base}tasks/", [{"text": str(n)} for n in range(40)])
    page.get_by_role("heading", name="Projects", exact=True).wait_for()
    page.goto(f"{site.url}/{base}")
    keys.follow(page, "Label a sample")
    expect(page.get_by_text("Still to label: 6.")).to_be_visible()
    assert_sound(page)
    keys.move_on(page, "Your task")
    seen = keys.answer(page, 7, lambda n, posts: "12"[int(posts[0]) % 2] + ("5" if n else "1"))
    expect(page.get_by_text("There are 40 tasks, 6 with gold.")).to_be_visible()
    gold = {task["posts"][0]: task["gold"] for task in owner.rows(f"{base}tasks/") if task["gold"]}
    assert gold == {post: ("yes", "no")[int(post) % 2] for [post] in seen[1:]}
    keys.follow(page, "Open the project", "button")
    expect(page.get_by_label("Link for workers")).to_be_visible()
