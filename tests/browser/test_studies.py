from playwright.sync_api import expect

from tests.browser.looks import PHONE, assert_sound


def test_a_requester_runs_the_experiment_and_then_plans_from_that_pilot(links, device):
    page = device(**PHONE, color_scheme="dark")
    page.goto(links["requester"])
    page.goto(links["site"] + "/projects/1/experiment/")
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.locator("#findings")).to_contain_text("against the majority", timeout=90_000)
    assert_sound(page)

    page.goto(links["site"] + "/projects/2/plan/")
    page.get_by_label("Plan from").select_option(label="Sarcasm in short posts")
    expect(page.get_by_label("Workers' accuracy")).to_be_hidden()
    page.get_by_label("Wanted accuracy").fill("0.6")
    page.get_by_role("button", name="Plan", exact=True).click()
    expect(page.locator("#verdict")).to_contain_text("reaches 60%", timeout=90_000)
    assert_sound(page)
    answers = page.locator("#verdict").inner_text().split()[1]
    page.get_by_role("button", name="Apply these settings").click()
    expect(page.get_by_text(f"The plan is applied: {answers} answer")).to_be_visible()
