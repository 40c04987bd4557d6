"""Adding, changing, testing and deleting a project's webhooks."""

import base64
import secrets
from contextlib import suppress
from typing import Any

import httpx
from django.core.exceptions import ValidationError
from django.utils import timezone

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.editing import locked
from metacrowd.projects.models import Project
from metacrowd.results.completion import why_finished
from metacrowd.results.models import Delivery, Event, Outcome, Webhook
from metacrowd.results.webhooks import network
from metacrowd.results.webhooks.events import record

MOST_WEBHOOKS, LONGEST_URL = 10, 2000


def add_webhook(project: Project, by: User, url: str, events: list[str]) -> Webhook:
    """It hears only of what happens from now on."""
    settings = _checked(url=url, events=events)
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    with writing():
        project = locked(project)
        if project.webhooks.count() >= MOST_WEBHOOKS:
            raise ValidationError(f"A project may have {MOST_WEBHOOKS} webhooks. Delete one first.")
        finished = why_finished(project) and not project.is_stale()
        return project.webhooks.create(
            **settings, by=by, secret=secret, finished_with=project.task_count if finished else None
        )


def change_webhook(hook: Webhook, by: User, **changes: Any) -> Webhook:
    """Whoever enables or disables one has decided whether it sends, which ends any hold."""
    changes = _checked(**changes) | ({"gone": False} if changes.get("enabled") else {})
    changes |= {"held": False} if "enabled" in changes else {}
    if changes.get("url", hook.url) != hook.url:
        changes |= {"by": by}
    else:
        changes.pop("url", None)  # or it could undo another's change, and leave their name on it
    with writing():
        Webhook.objects.filter(pk=hook.pk).update(**changes)
        enqueue("deliver", hook.pk)
    vars(hook).update(changes)
    return hook


def delete_webhook(hook: Webhook) -> None:
    with writing():
        for held in Webhook.objects.filter(pk=hook.pk).select_for_update():
            held.delete()


def send_test(hook: Webhook) -> Delivery:
    _require_enabled(hook)
    with writing():
        if not (made := record([hook], "ping", {})):
            raise ValidationError("This webhook has just been deleted.")
    return made[0]


def resend(delivery: Delivery) -> Delivery:
    """Send an event again under the same id, with a fresh round of retries."""
    _require_enabled(delivery.webhook)
    changes = {"outcome": Outcome.PENDING, "failures": 0, "next_at": timezone.now()}
    with writing():
        Delivery.objects.filter(pk=delivery.pk).update(**changes)
        enqueue("deliver", delivery.webhook_id)
    vars(delivery).update(changes)
    return delivery


def _require_enabled(hook: Webhook) -> None:
    if not hook.enabled:
        raise ValidationError("This webhook is disabled. Enable it first.")
    if hook.held:
        raise ValidationError("This webhook is held since a restore. Resume it first.")


def _checked(**settings: Any) -> dict[str, Any]:
    if "url" in settings and (problem := _problem_with(settings["url"])):
        raise ValidationError({"url": problem})
    if "events" in settings:
        settings["events"] = [event for event in Event.values if event in settings["events"]]
        if not settings["events"]:
            raise ValidationError({"events": "Choose at least one event."})
    return settings


def _problem_with(text: str) -> str | None:
    """A name is not looked up here, since only its address at the time of sending counts."""
    try:
        url = httpx.URL(text)
        host = url.host
    except (httpx.InvalidURL, UnicodeError) as error:
        return f"This is not a web address: {error}"
    if url.scheme not in ("http", "https") or not host or "%" in host:
        return "Give a whole address, such as https://example.org/hooks."
    if url.port is not None and not 0 < url.port < 2**16:
        return "A port is a number from 1 to 65535."
    if url.userinfo:
        return "Leave out the name and password. Each request is signed instead."
    with suppress(ValueError):
        if not network.is_allowed("127.0.0.1" if host == "localhost" else host):
            return network.PRIVATE
    return None
