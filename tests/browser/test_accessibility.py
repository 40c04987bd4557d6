"""axe-core on every page. The pages come from the URL table, so a new one is checked or fails."""

from decimal import Decimal
from itertools import cycle
from pprint import pformat

import pytest
from django.test import Client
from django.urls import get_resolver

from metacrowd.accounts import links
from metacrowd.accounts.models import User
from metacrowd.demo.filling import fill
from metacrowd.projects.models import Project
from metacrowd.recruitment.prolific.studies import set_up
from tests import factories as make
from tests.browser import keyboard as keys
from tests.browser.looks import TOO_WIDE, faults
from tests.imports import files
from tests.web.routes import routes
from tests.web.world import path_of, plant

pytestmark = [pytest.mark.usefixtures("database_beside_playwright"), pytest.mark.one_database]
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 640}
PROJECT = "projects/<project_id>/"
# These only ever redirect, or answer a machine.
NO_PAGES = {"demo/<role>/<key>/", "language/", "healthz", "livez", "readyz"}
WORKERS_ROUTES = {"work/<project_id>/", "resume/", "resume/<worker_id>/<signature>/"}
WORKERS_ROUTES |= {"join/<code>/", "join/prolific/<code>/", "delete-my-data/"}
SHOW = "async (name) => void (await import('/static/work/screens.js')).show(name)"


@pytest.fixture
def inspect():
    """Check pages by turns light on a desktop and dark on a phone. All must fit the phone."""
    found, looks = {}, cycle([("light", DESKTOP), ("dark", PHONE)])

    def check(page, name):
        scheme, screen = next(looks)
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(screen)
        problems = faults(page)
        page.set_viewport_size(PHONE)
        if problems := problems + ["wider than a phone"] * page.evaluate(TOO_WIDE):
            found[f"{name} ({scheme})"] = problems

    yield check
    assert not found, pformat(found, width=200)


def pages():
    every = [route for route, _ in routes(get_resolver().url_patterns)]
    return {route for route in every if not route.startswith("api/")} - NO_PAGES


def submit(page, path, form):
    page.goto(path)
    with page.expect_navigation():
        page.locator(form).last.evaluate("form => form.submit()")


def test_every_page_of_requesters_and_admins(visitor, inspect, settings):
    fill()
    admin = User.objects.get(name="demo-admin")
    closed, running = Project.objects.order_by("pk")
    worker = make.Worker(make.project(pay_per_answer=Decimal(1), entry="link"))
    worker.do(3)
    planted, draft = plant(worker), make.draft(5)
    demo = {"project_id": running.pk, "worker_id": running.admissions.first().worker_id}
    own = {
        f"{PROJECT}sample/": {"project_id": draft.pk},
        f"{PROJECT}imports/<import_id>/": {
            "project_id": draft.pk,
            "import_id": files.post(draft, b"text\nhello\n", preview=True).json()["id"],
        },
        "welcome/<secret>/": {"secret": links.invite("requester").split("/")[-2]},
    }
    paths = []
    for route in sorted(pages() - WORKERS_ROUTES):
        values = demo if route.count("<") == 1 and "_id>" in route else planted
        paths.append(path_of(f"GET {route}", planted | own.get(route, values)))
    paths += [f"/projects/{closed.pk}/{tab}" for tab in ("", "results/", "pay/")]
    paths += [f"/projects/{draft.pk}/{tab}" for tab in ("", "results/", "workers/")]
    paths += [f"/projects/{running.pk}/filters/?max_self_error=0.1", "/workers/?source=gold"]
    paths += [f"/workers/{demo['worker_id']}/?project={running.pk}"]

    page, client = visitor(admin), make.pages(admin)
    for path in paths:
        if client.head(path).status_code == 405:
            continue  # a button's address
        reply = page.goto(path)
        assert (reply.status, page.url.endswith(path)) == (200, True), f"{path} is not shown"
        page.evaluate("for (const part of document.querySelectorAll('details')) part.open = true")
        inspect(page, path)

    page.goto("/api/v1/docs/")
    page.get_by_text("The worker's loop").click()
    page.get_by_text("Send answers and get tasks").click()
    page.get_by_text("a call can always be repeated").wait_for()
    page.get_by_role("button", name="Try it out").click()
    inspect(page, "the API's docs")
    submit(page, "/projects/new/", "main form")
    assert page.locator(".errorlist").count()
    inspect(page, "a form with errors")
    submit(page, "/team/", "[action$='/reset-password/']")
    inspect(page, "a password link")
    for path, status in {"/nowhere/": 404, "/workers/?odd=1": 400, "/resume/": 403}.items():
        assert page.goto(path).status == status
        inspect(page, path)
    settings.AXES_FAILURE_LIMIT = 1
    page.goto("/sign-in/")
    page.locator("[name=username]").fill("nobody")
    page.locator("[name=password]").fill("wrong")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Too many tries").wait_for()
    inspect(page, "locked out")


@pytest.mark.parametrize("language", ["en", "fa"])
def test_every_page_of_a_worker_and_every_screen_of_the_work(visitor, inspect, language):
    asks = {"ask_demographics": True, "ask_prediction": True, "language": language}
    project = make.project(pay_per_answer=Decimal(1), entry="link", **asks)
    worker = make.Worker(project)
    study = set_up(project, completed_code="DONE", verification="none")
    page, seen = visitor(locale=language), set()

    def visit(path):
        page.goto(path)
        seen.add(Client().head(path).resolver_match.route.replace("<id:", "<").replace("slug:", ""))
        assert page.locator("html").get_attribute("lang") == language
        inspect(page, path)

    for path in (project.join_path, study.path, f"{study.path}?PROLIFIC_PID=odd", "/resume/"):
        visit(path)
    page.goto(links.private_path(worker.user))
    for path in ("/", "/delete-my-data/", "/team/", links.private_path(make.user("worker"))):
        visit(path)
    visit(f"/work/{project.pk}/")
    assert seen >= WORKERS_ROUTES

    page.locator("[data-screen=intro] [data-next]").click()
    keys.next_posts(page)
    for key in "14":
        page.keyboard.press(key)
        inspect(page, f"the card after {key}")
    for dialog in page.locator("dialog").all():
        dialog.evaluate("dialog => dialog.showModal()")
        inspect(page, dialog.get_attribute("id"))
        page.keyboard.press("Escape")
    statuses = cycle(page.locator("[data-status]").all())
    for screen in page.locator("[data-screen]").all():
        page.evaluate(SHOW, name := screen.get_attribute("data-screen"))
        (status := next(statuses)).evaluate("line => (line.hidden = false)")
        inspect(page, name)
        status.evaluate("line => (line.hidden = true)")

    page.goto("/delete-my-data/")
    with page.expect_navigation():
        page.locator("[name=delete]").click()
    inspect(page, "deleted")
