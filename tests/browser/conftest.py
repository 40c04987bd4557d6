import os
import re

import pytest
from playwright.sync_api import expect

from benchmarks import servers
from benchmarks.browser import local_chromium
from benchmarks.client import Client
from tests import factories as make

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def chromium():
    with local_chromium() as browser:
        yield browser


@pytest.fixture
def device(chromium):
    """Open a page with its own cookies. A script error or a policy breach fails the test."""
    problems, contexts = [], []

    def open_page(**options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


def new_site():
    return servers.scratch_site(production=bool(os.environ.get("TEST_DATABASE_URL")))


@pytest.fixture(scope="session")
def site():
    """One for all modules, since starting it takes longer than most of their tests."""
    with new_site() as running:
        yield running


@pytest.fixture(scope="session")
def admins_token(site):
    return site.add_user("admin", "admin")


@pytest.fixture(scope="module")
def admin(site, admins_token):
    return Client(site.url, admins_token)


@pytest.fixture(scope="module")
def database_beside_playwright():
    """Django takes Playwright's event loop for asynchronous code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield


@pytest.fixture
def visitor(live_server, device, settings):
    """Open a page on a site that runs in this process, signed in as someone or as nobody."""
    # This server finds static files by itself, and knows nothing of their version.
    plain = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    settings.STORAGES = settings.STORAGES | {"staticfiles": plain}

    def open_page(person=None, **options):
        page, name = device(base_url=live_server.url, **options), settings.SESSION_COOKIE_NAME
        if person:
            session = make.pages(person).cookies[name].value
            page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        return page

    return open_page


@pytest.fixture(scope="module")
def links(chromium, tmp_path_factory):
    with servers.site(tmp_path_factory.mktemp("demo"), [*servers.METACROWD, "demo"]) as demo:
        yield dict(re.findall(r"Enter as (\w+): +(\S+)", demo.log.read_text())) | {"site": demo.url}
