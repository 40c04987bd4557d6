"""Deleting sessions that have ended. One may still hold the Prolific id that it came with."""

from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from metacrowd.accounts.sessions import SessionStore
from metacrowd.database import batches, writing_one_of_many
from metacrowd.jobs.registry import SITE


def forget_sessions_of(user_id: int) -> None:
    """Only its encoded data says whose a session is, so this reads them all, and is a job."""
    decode, rows = SessionStore().decode, Session.objects.values_list("pk", "session_data")
    _delete([key for key, data in rows.iterator() if decode(data).get(SESSION_KEY) == str(user_id)])


def sessions_to_prune() -> list[int]:
    """Wait for a day's worth, or the job would run for each."""
    lapsed = Session.objects.filter(expire_date__lt=timezone.now() - timedelta(days=1))
    return [SITE] * lapsed.exists()


def prune_sessions(_: int) -> None:
    lapsed = Session.objects.filter(expire_date__lt=timezone.now())
    _delete(list(lapsed.values_list("pk", flat=True)))


def _delete(keys: list[str]) -> None:
    for batch in batches(keys):
        with writing_one_of_many():
            Session.objects.filter(pk__in=batch).delete()
