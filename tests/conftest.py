import random
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import settings

from benchmarks.servers import MissingProgramError

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_configure(config):
    config.addinivalue_line("markers", "either_database: runs on SQLite and on PostgreSQL")
    config.addinivalue_line("markers", "one_database: tests nothing that depends on the database")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that follow `TEST_DATABASE_URL`: Django's own, and the browser's."""
    for item in items:
        if item.get_closest_marker("one_database"):
            continue
        in_browser = {"site", "chromium"} <= set(
            item.fixturenames
        ) or "live_server" in item.fixturenames
        if in_browser or item.get_closest_marker("django_db"):
            item.add_marker("either_database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and call.excinfo.errisinstance(MissingProgramError):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), item.location[1] + 1, str(call.excinfo.value))
    return _unless_skips_fail(report, item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unless_skips_fail((yield), collector.config)


def _unless_skips_fail(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def seeded():
    """Fix the order of tasks and the places of hidden gold, which the server draws at random."""
    random.seed(0)


@pytest.fixture
def later(monkeypatch):
    """Return a function that moves the server's clock forward."""

    def move(**duration):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**duration))

    return move


@pytest.fixture
def world(settings):
    """Return a client for each role, and a value for each part of a path."""
    from tests.web.world import build_world  # which needs Django set up

    settings.RATE_LIMITS = False
    return build_world()
