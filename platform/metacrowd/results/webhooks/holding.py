"""The webhooks that a restore has held. They gather their events, and send none until resumed."""

from django.db.models import QuerySet

from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.results.models import Delivery, Outcome, Webhook


def held_webhooks() -> QuerySet[Webhook]:
    return Webhook.objects.filter(held=True)


def held_notice() -> str:
    """Tell whoever runs the server what is held, if anything is."""
    if not (count := held_webhooks().count()):
        return ""
    waiting = Delivery.objects.filter(webhook__held=True, outcome=Outcome.PENDING).count()
    return (
        f"Webhooks held since the restore: {count:,}. Events that wait for them: {waiting:,}.\n"
        "None is sent or lost. If this installation takes the original's place, run"
        " `metacrowd resume-webhooks`, or resume them on the Jobs page."
    )


def resume_all() -> int:
    with writing():
        hooks = list(held_webhooks().values_list("pk", flat=True))
        held_webhooks().update(held=False)
        for hook in hooks:
            enqueue("deliver", hook)
    return len(hooks)
