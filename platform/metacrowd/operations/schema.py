"""Which migrations this code has, and which a database has had."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState

from metacrowd.database import sql

Migrations = frozenset[tuple[str, str]]
KEY_KNOWN = "operations", "0001_first_release"  # makes the table that holds the key's fingerprint
MIGRATION_LOCK = int.from_bytes(b"metacrow")  # any number that no other program would choose


@cache
def known() -> Migrations:
    return frozenset(MigrationLoader(None).disk_migrations)


def applied() -> Migrations:
    return frozenset(MigrationRecorder(connection).applied_migrations())


def _in_order(migrations: Migrations) -> list[Migration]:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return [one for one, _ in everything if (one.app_label, one.name) in migrations]


@cache
def state_at(migrations: Migrations) -> ProjectState:
    """Return the models as they were after these migrations."""
    state = ProjectState()
    for migration in _in_order(migrations):
        migration.mutate_state(state, preserve=False)
    return state


def own_tables(migrations: Migrations) -> set[str]:
    """Return the tables that these migrations leave."""
    models = state_at(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.db_table for model in models} | {"django_migrations"}


def build(migrations: Migrations) -> None:
    """Make the tables of an empty database as they were after these migrations."""
    MigrationExecutor(connection).migrate([], [(one, False) for one in _in_order(migrations)])


@contextmanager
def sole_migrator() -> Iterator[None]:
    """Make commands that start together, on any machines, change the tables one at a time."""
    if connection.vendor == "sqlite":
        with (settings.HOME / "migrate.lock").open("w") as turn:
            locks.lock(turn, locks.LOCK_EX)
            yield
        return
    sql("SELECT pg_advisory_lock(%s)", MIGRATION_LOCK)
    try:
        yield
    finally:
        sql("SELECT pg_advisory_unlock(%s)", MIGRATION_LOCK)
