"""Sending what is due, trying again over days, and pruning the log."""

import logging
import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.results.models import Delivery, Outcome, Webhook
from metacrowd.results.webhooks import network

logger = logging.getLogger(__name__)
WAITS = [timedelta(seconds=5), timedelta(minutes=5), timedelta(minutes=30)]
WAITS += [timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)]
JITTER = 0.2
LEASE = timedelta(minutes=1)
TURN_SECONDS = 10  # after which a webhook with much to send lets others have its thread
KEPT, MOST_ATTEMPTS_KEPT = timedelta(days=30), 20
GONE = 410
# The job only hands over to these, so that no other job waits for a slow receiver. If the process
# dies, the delivery is still due. There are fewer than PostgreSQL's pool has connections.
_senders = ThreadPoolExecutor(6, "webhook")


def due() -> QuerySet[Delivery]:
    now = timezone.now()
    return Delivery.objects.filter(
        next_at__lte=now, webhook__enabled=True, webhook__held=False, webhook__busy_until__lte=now
    )


def due_webhooks() -> list[int]:
    return list(due().values_list("webhook", flat=True).distinct())


def deliver_in_background(webhook_id: int) -> None:
    def run() -> None:
        try:
            deliver(webhook_id)
        except Exception:
            logger.exception("Webhook %s could not be served", webhook_id)
        finally:
            connection.close()

    _senders.submit(run)


def deliver(webhook_id: int) -> None:
    """Send a webhook's due events, oldest first. A failure leaves the rest to the next sweep."""
    deadline = time.monotonic() + TURN_SECONDS
    while (delivery := _claim(webhook_id)) and _settle(delivery, _send(delivery)):
        if time.monotonic() > deadline:
            enqueue("deliver", webhook_id)
            return


def _claim(webhook_id: int) -> Delivery | None:
    hook = Webhook.objects.filter(pk=webhook_id)
    with writing():
        if not hook.select_for_update(no_key=True):
            return None
        waiting = due().filter(webhook=webhook_id).select_related("webhook")
        if delivery := waiting.order_by("next_at", "pk").first():
            hook.update(busy_until=timezone.now() + LEASE)
        return delivery


def _send(delivery: Delivery) -> network.Reply:
    hook, now = delivery.webhook, timezone.now()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Metacrowd",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(hook.secret).sign(delivery.message_id, now, delivery.body),
    }
    return network.post(hook.url, headers, delivery.body.encode())


def _settle(delivery: Delivery, reply: network.Reply) -> bool:
    """Log an attempt and plan the next. Say whether it succeeded."""
    now, delivered = timezone.now(), 200 <= (reply.status or 0) < 300
    outcome, next_at = Outcome.DELIVERED if delivered else Outcome.FAILED, None
    if not delivered and reply.status != GONE and delivery.failures < len(WAITS):
        wait = WAITS[delivery.failures] * random.uniform(1 - JITTER, 1 + JITTER)
        outcome, next_at = Outcome.PENDING, now + wait
    attempt = {"at": now.isoformat(timespec="seconds"), **reply._asdict()}
    disabling = {"enabled": False, "gone": True} if reply.status == GONE else {}
    with writing():
        Webhook.objects.filter(pk=delivery.webhook_id).update(busy_until=now, **disabling)
        Delivery.objects.filter(pk=delivery.pk).update(
            attempts=[*delivery.attempts, attempt][-MOST_ATTEMPTS_KEPT:],
            failures=delivery.failures + (not delivered),
            outcome=outcome,
            next_at=next_at,
        )
    return delivered


def _old() -> QuerySet[Delivery]:
    """Spare those that are still to be sent, as after a long hold or from an old backup."""
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT)
    return old.exclude(outcome=Outcome.PENDING, webhook__enabled=True)


def webhooks_to_prune() -> list[int]:
    return list(_old().values_list("webhook", flat=True).distinct())


def prune(webhook_id: int) -> None:
    while batch := list(_old().filter(webhook=webhook_id).values_list("pk", flat=True)[:200]):
        with writing():
            Delivery.objects.filter(pk__in=batch).delete()
