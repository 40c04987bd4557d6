"""Participants who come by a study's address."""

from django.test import Client

from metacrowd.accounts.models import User
from tests import factories as make

SURE, UNAWARE = ([0, 0, 0, 0, 150], [50, 0, 0, 0, 0]), ([0, 0, 150, 0, 0], [0, 0, 50, 0, 0])


def who(browser):
    return User.objects.filter(pk=browser.session.get("_auth_user_id")).first()


def arrive(study, ids, browser=None):
    """Follow the address, agree if asked, and return the worker that the browser then is."""
    browser = browser or Client()
    if "I agree" in browser.get(study.path, ids, follow=True).text:
        browser.post(study.path, {"consent": "yes"})
    worker = make.Worker(study.project, who(browser))
    worker.browser = browser
    return worker


def call(project, path, body=None, method="post"):
    return make.call(project, "get" if body is None else method, path, body)
