"""The empty installation that a backup goes into."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from django.db import OperationalError, connection, transaction

from metacrowd.backup.progress import progress
from metacrowd.backup.values import quoted
from metacrowd.database import sql
from metacrowd.home import StartError
from metacrowd.operations import schema
from metacrowd.operations.compatibility import refuse_newer

NOT_EMPTY = (
    "This installation is not empty, and nothing was changed."
    " Restore into a new METACROWD_HOME, or a new database in DATABASE_URL."
)
IN_USE = "Something is using this database. Stop its servers and Celery workers, then restore."
LINGERING_SECONDS = 1  # PostgreSQL lists a connection for a moment after it has closed
OTHERS = (
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user"
    " AND backend_type = 'client backend' AND application_name <> %s"
)
# For each index and foreign key of a table, the statements that drop it and make it again.
SQLITE_INDEXES = (
    "SELECT 'DROP INDEX \"' || name || '\"', sql FROM sqlite_master"
    " WHERE type = 'index' AND sql IS NOT NULL AND tbl_name = %s"
)
POSTGRESQL_INDEXES = """
    WITH t AS (SELECT quote_ident(%s)::regclass AS id)
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index JOIN t ON indrelid = t.id
    WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
    UNION ALL
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', t.id, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', t.id, conname, pg_get_constraintdef(oid))
    FROM pg_constraint JOIN t ON conrelid = t.id WHERE contype = 'f'
"""


@contextmanager
def rebuilt(migrations: schema.Migrations) -> Iterator[None]:
    """Open one transaction in which the tables are new, and as they were after these migrations."""
    unused = _unused_tables()
    _be_alone()
    try:
        connection.disable_constraint_checking()  # SQLite cannot switch it off in a transaction
        with transaction.atomic():
            for table in unused:
                sql(f"DROP TABLE {quoted(table)}" + " CASCADE" * (connection.vendor != "sqlite"))
            schema.build(migrations)
            yield
    finally:
        connection.enable_constraint_checking()
        if connection.vendor == "sqlite":
            connection.close()  # the next connection turns the write-ahead log on again


def _unused_tables() -> set[str]:
    """An installation that has been started, but has never had a user, counts as empty."""
    refuse_newer(applied := schema.applied(), "The database")
    present = set(connection.introspection.table_names())
    ours = schema.own_tables(applied)
    if "accounts_user" in present and sql("SELECT 1 FROM accounts_user LIMIT 1"):
        raise StartError(NOT_EMPTY)
    if present - ours:
        raise StartError(f"{NOT_EMPTY} The table {min(present - ours)} is not Metacrowd's.")
    return present


def _be_alone() -> None:
    """A running server would go on with the key that it started with."""
    if connection.vendor == "sqlite":
        try:
            sql("PRAGMA journal_mode=DELETE")  # only a sole connection may; it also writes less
        except OperationalError as error:
            raise StartError(IN_USE) from error
        return
    deadline = time.monotonic() + LINGERING_SECONDS
    while sql(OTHERS, os.environ["PGAPPNAME"]):
        if time.monotonic() > deadline:
            raise StartError(IN_USE)
        time.sleep(0.1)


@contextmanager
def unindexed(sizes: dict[str, int]) -> Iterator[None]:
    """Build indexes and check foreign keys once, after loading, and not row by row."""
    on_sqlite = connection.vendor == "sqlite"
    query = SQLITE_INDEXES if on_sqlite else POSTGRESQL_INDEXES
    statements = {table: sql(query, table) for table in sizes}
    work = sum(size * (len(statements[table]) + 1) for table, size in sizes.items())
    with connection.cursor() as cursor:
        for drop, _ in chain.from_iterable(statements.values()):
            cursor.execute(drop)
        yield
        with progress("Building indexes", work) as advance:
            for table, size in sizes.items():
                for _, make in statements[table]:
                    cursor.execute(make)
                    advance(size)
                if on_sqlite:
                    connection.check_constraints([table])
                advance(size)
