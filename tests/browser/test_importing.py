import csv
from collections import Counter

from playwright.sync_api import expect

from tests import factories as make
from tests.browser import keyboard as keys
from tests.browser.looks import PHONE, assert_sound
from tests.imports.files import delimited

ROWS = 20_000


def signed_in(page, person):
    page.goto(person["url"])
    keys.fill(page, "Password", "a long enough phrase")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Projects", exact=True).wait_for()
    return page


def test_a_requester_corrects_the_guess_mends_a_problem_and_watches_it_land(site, admin, device):
    person = admin.call("users/", {"name": "owner", "role": "requester"})
    page = signed_in(device(**PHONE), person)
    owner = type(admin)(site.url, person["token"])
    settings = {"name": "Even", "question": "Even?", "choices": ["yes", "no"]}
    base = f"projects/{owner.call('projects/', settings)['id']}/"
    lines = ["id;<b>words</b>;verdict", *(f"{n:05};Post {n};Yes" for n in range(ROWS)), "x;Odd;?"]
    file = {"name": "<i>.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}

    expect(page.get_by_role("link", name="Account")).to_be_hidden()
    keys.press(page, "Menu")
    assert_sound(page)
    keys.follow(page, "Account")
    page.goto(f"{site.url}/{base}tasks/")
    page.get_by_label("A table, a ZIP or images").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_label("<b>words</b>")).to_have_value("post")
    page.get_by_label("verdict").select_option("gold")
    expect(page.get_by_role("row", name="00000 Post 0 yes")).to_be_visible()
    assert_sound(page)
    page.get_by_role("button", name="Import the tasks").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("row", name="20,002 The gold “?” is not among")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the list").click()
    assert "20002," in download.value.path().read_text()
    assert owner.call(base)["task_count"] == 0
    assert_sound(page)

    page.get_by_label("Leave out rows that have problems").check()
    page.get_by_role("button", name="Import the tasks").click()
    expect(page.get_by_text("Added 20,000 tasks.")).to_be_visible()
    [first] = owner.call(f"{base}tasks/?limit=1")["results"]
    assert (first["task"], first["posts"], first["gold"]) == ("00000", ["Post 0"], "yes")


def test_a_newcomer_gets_a_labelled_file_labelled_again_with_forty_rows_as_gold(
    site, admin, device
):
    truth = {f"Post {n}": ("not_sarcastic", "sarcastic")[n % 3 == 0] for n in range(100)}
    table = delimited([["text", "label"], *truth.items()]).encode()
    page = signed_in(device(), admin.call("users/", {"name": "newcomer", "role": "requester"}))
    page.get_by_role("link", name="New project").click()
    page.get_by_role("link", name="Tweet classification").click()
    page.get_by_label("Question").fill("Is this post sarcastic?")
    page.get_by_role("button", name="Create and add tasks").click()
    page.get_by_label("A table").set_input_files(
        {"name": "posts.csv", "mimeType": "text/csv", "buffer": table}
    )
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("button", name="Use it as gold").click()
    expect(page.get_by_label("Rows to use as gold")).to_have_value("40")
    page.get_by_label("“sarcastic” means").select_option("Positive")
    expect(page.get_by_role("row", name="Post 0 Positive")).to_be_visible()
    page.get_by_label("Make the file's labels the choices").check()
    page.get_by_label("“sarcastic” is shown as").fill("Yes")
    page.get_by_label("“not_sarcastic” is shown as").fill("Not sarcastic")
    expect(page.get_by_text("problems in the first rows")).to_be_hidden()
    assert_sound(page)
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Next: open the project").click()
    for told in ("takes 30 of the gold", "the 60 tasks without gold", "10 gold tasks are hidden"):
        expect(page.locator(".steps")).to_contain_text(told)
    page.get_by_role("button", name="Open the project").click()
    link = page.get_by_label("Link for workers").input_value()

    [project] = [one for one in admin.rows("projects/") if one["join_url"] == link]
    base, said = (
        f"projects/{project['id']}/",
        {"sarcastic": "Yes", "not_sarcastic": "Not sarcastic"},
    )
    crowd = [admin.recruit(project, f"simulated-{n}") for n in range(4)]
    for worker in admin.rows(f"{base}workers/"):
        admin.call(f"{base}workers/{worker['id']}/admit/", {})
    for worker in crowd:
        answers = []
        while tasks := worker.call(f"{base}work/", {"answers": answers, "want": 20})["tasks"]:
            answers = [make.answer(task, said[truth[task["posts"][0]]], 4) for task in tasks]
    admin.settled_labels(project)
    page.get_by_role("link", name="Results").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download labels").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [(row["text"], row["label"], row["label (yours)"]) for row in rows] == [
        (text, said[label], label) for text, label in truth.items()
    ]
    assert Counter(row["gold"] for row in rows) == {"": 60, "Yes": 20, "Not sarcastic": 20}
