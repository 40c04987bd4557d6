from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from benchmarks import servers
from metacrowd.jobs.models import Job
from metacrowd.operations.key import adopt_key

pytestmark = pytest.mark.django_db
NO_JOBS = {"waiting": 0, "running": 0, "failed": 0, "stalled": []}


def probes(client):
    """Ask as a load balancer does, by an address that the server does not know."""
    replies = [client.get(f"/{n}z", HTTP_HOST="web-2:8000") for n in ("live", "health", "ready")]
    return [reply.status_code for reply in replies], replies[2].json()


def test_redis_and_the_backlog_are_reported_and_fail_nothing(client, settings):
    assert probes(client) == ([200] * 3, {"status": "ok", "redis": "unused", "jobs": NO_JOBS})
    with servers.redis() as settings.CELERY_BROKER_URL:
        assert probes(client)[1]["redis"] == "ok"
    long_ago = timezone.now() - timedelta(minutes=5)
    Job.objects.create(name="import", subject=1, queue="long", run_at=long_ago)
    jobs = NO_JOBS | {"waiting": 1, "stalled": ["long"]}
    assert probes(client) == ([200] * 3, {"status": "ok", "redis": "down", "jobs": jobs})


def unready(why):
    return [200, 503, 503], {"status": why, "redis": "unused", "jobs": None}


def test_a_server_without_its_database_is_alive_but_not_ready(client):
    def down(*arguments):
        raise OperationalError("db.internal does not answer")

    with connection.execute_wrapper(down):
        assert probes(client) == unready("the database is not ready")


def test_nor_is_one_with_another_key_or_a_migration_to_apply(client, settings):
    adopt_key()
    settings.SECRET_KEY = "another"
    assert probes(client) == unready("the secret key is not the installation's")
    MigrationRecorder(connection).record_unapplied("jobs", "0001_first_release")
    assert probes(client) == unready("migrations are pending")
