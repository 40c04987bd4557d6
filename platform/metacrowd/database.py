"""Transactions and plain SQL that work the same on SQLite and PostgreSQL."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, connections, transaction
from django.db.models import BooleanField, Model, Q
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL

T = TypeVar("T")
M = TypeVar("M", bound=Model)
MAX_ID = 2**63 - 1

# SQLite lets a second writer sleep and try again, for a second or more under load. Threads that
# queue on a lock instead take their turn at once.
_sqlite_turn = threading.RLock()
OTHERS_TURN, LONGEST_TURN = 4, 1  # times as long as a batch took; seconds
_versions: dict[int, int] = {}  # by thread: a number that changes when others write
_prepared = ContextVar("prepared", default=False)
_last_step: ContextVar[Callable[[], None] | None] = ContextVar("last_step", default=None)
MOST_PREPARED = 300
# A plan that is kept outlives the size of its tables. One made while they were small would read
# them whole.
BY_INDEX = "SELECT set_config('plan_cache_mode', 'force_generic_plan', true), " + ", ".join(
    f"set_config('enable_{way}', 'off', true)"
    for way in ("seqscan", "bitmapscan", "hashjoin", "mergejoin")
)


@contextmanager
def writing() -> Iterator[None]:
    """Open a transaction that will write."""
    database = connections["default"]
    last_step = None if database.in_atomic_block else _last_step.get()
    with _sqlite_turn if database.vendor == "sqlite" else nullcontext(), transaction.atomic():
        yield
        if last_step:
            last_step()


@contextmanager
def before_each_commit(step: Callable[[], None]) -> Iterator[None]:
    """End each `writing` transaction of this block with a step, which lasts or falls with it."""
    token = _last_step.set(step)
    try:
        yield
    finally:
        _last_step.reset(token)


@contextmanager
def writing_one_of_many() -> Iterator[None]:
    """Open a transaction of a long job. On SQLite it then leaves others a turn, if any write.

    Other processes only poll for the lock, and would seldom find it free between two batches.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with writing():
            yield
        return
    with writing():
        began, [(version,)] = time.monotonic(), sql("PRAGMA data_version")
        yield
    if _versions.setdefault(threading.get_ident(), version) != version:
        _versions[threading.get_ident()] = version
        time.sleep(min(OTHERS_TURN * (time.monotonic() - began), LONGEST_TURN))


@contextmanager
def prepared() -> Iterator[None]:
    """Have PostgreSQL keep the plans of the plain SQL in this block. Making them costs most."""
    token = _prepared.set(True)
    try:
        yield
    finally:
        _prepared.reset(token)


@contextmanager
def writing_few_rows() -> Iterator[None]:
    """Open a transaction that is made often, and finds each of its rows by an index."""
    with writing(), prepared():
        if connection.vendor == "postgresql":
            sql(BY_INDEX)
        yield


def sql(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    """Run a statement and return its rows, for paths on which the ORM costs more than the query."""
    database = connections["default"]
    if database.vendor == "sqlite":
        values = [_as_stored(p) if isinstance(p, datetime) else p for p in parameters]
        with database.cursor() as cursor:
            return cursor.execute(statement, values).fetchall()
    if _prepared.get():
        cursor, raw = _preparing_cursor(database), database.connection
        raw.prepare_threshold = 2
        try:
            return _rows(cursor, statement, parameters)
        finally:
            raw.prepare_threshold = None  # or it remembers Django's statements, data and all
    with database.cursor() as cursor:
        return _rows(cursor, statement, parameters)


@lru_cache(maxsize=16)
def _as_stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def _rows(cursor: Any, statement: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    cursor.execute(statement, parameters)
    return cursor.fetchall() if cursor.pgresult.nfields else []


def _preparing_cursor(database: Any) -> Any:
    """Django's own cursors write their parameters into the statement, so none can be kept."""
    from psycopg import Cursor
    from psycopg.types.numeric import Int8Dumper

    database.close_if_health_check_failed()
    database.ensure_connection()
    if not (cursor := getattr(raw := database.connection, "preparing_cursor", None)):
        raw.prepared_max = MOST_PREPARED
        raw.preparing_cursor = cursor = Cursor(raw)
        cursor.adapters.register_dumper(int, Int8Dumper)  # or each size of number is a statement
    return database._prepare_cursor(cursor)


def storable(text: str) -> str:
    """Drop each NUL and replace each half of a character, which a database would refuse."""
    return text.replace("\0", "").encode(errors="replace").decode()


def slots(count: int) -> str:
    """Return the placeholders for an `IN` list or for one row."""
    return f"({', '.join(['%s'] * count)})"


def insert(table: str, rows: Sequence[dict[str, Any]], then: str = "") -> list[tuple[Any, ...]]:
    """Insert rows in one statement. `then` is its `ON CONFLICT` or `RETURNING` clause."""
    if not rows:
        return []
    values = ", ".join([slots(len(rows[0]))] * len(rows))
    statement = f"INSERT INTO {table} ({', '.join(rows[0])}) VALUES {values} {then}"
    return sql(statement, *(value for row in rows for value in row.values()))


def each(statement: str, rows: Iterable[Sequence[Any]]) -> None:
    """Run a statement once for each row of parameters."""
    with connection.cursor() as cursor:
        for batch in batches(rows):  # Django's SQLite cursor would keep all of them in memory
            cursor.executemany(statement, batch)


def copy_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert many rows of plain values, in the fastest way that the database has."""
    into = f"{table} ({', '.join(columns)})"
    if connection.vendor == "sqlite":
        return each(f"INSERT INTO {into} VALUES {slots(len(columns))}", rows)
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {into} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)
    return None


def rows_with(
    table: str, columns: Sequence[str], key: str, values: Sequence[Any], **equal: Any
) -> list[tuple[Any, ...]]:
    """Return the rows that have any of many keys, each by a look-up in an index.

    Given a long `IN` list and a table that has just grown, PostgreSQL would read all of it.
    """
    if not values:
        return []
    where = "".join(f" AND t.{name} = %s" for name in equal)
    shown = ", ".join(f"t.{name}" for name in columns)
    if connection.vendor == "sqlite":
        query = (
            f"SELECT {shown} FROM json_each(%s) k CROSS JOIN {table} t ON t.{key} = k.value{where}"
        )
    else:
        kind = "text" if isinstance(values[0], str) else "bigint"
        query = (
            f"SELECT found.* FROM json_array_elements_text(%s::json) k, LATERAL (SELECT {shown}"
            f" FROM {table} t WHERE t.{key} = k.value::{kind}{where} OFFSET 0) found"
        )
    return sql(query, json.dumps(values), *equal.values())


def update(table: str, ids: Sequence[int], assignments: str, *parameters: Any) -> None:
    if ids:
        sql(f"UPDATE {table} SET {assignments} WHERE id IN {slots(len(ids))}", *parameters, *ids)


def lock(table: str, ids: Sequence[int], *, skip_locked: bool = False) -> list[int]:
    """Lock rows until the transaction ends, and return the ids of those locked.

    Everyone locks in order of id, so that two transactions never wait for each other. On SQLite a
    writer already has the whole database.
    """
    if not ids or connection.vendor == "sqlite":
        return list(ids)
    query = f"SELECT id FROM {table} WHERE id = ANY(%s) ORDER BY id"
    return [pk for (pk,) in sql(query + for_update(table, skip_locked=skip_locked), list(ids))]


def for_update(table: str, *, skip_locked: bool = False) -> str:
    """Return the clause by which a query locks the rows that it reads from one table."""
    if connection.vendor == "sqlite":
        return ""
    return f" FOR NO KEY UPDATE OF {table}" + " SKIP LOCKED" * skip_locked


def partial_row(model: type[M], **values: Any) -> M:
    """Return a stored row from some of its columns. The others load if they are used."""
    row = model.__new__(model)  # its __init__ would visit every field
    row._state = ModelState()
    row._state.adding, row._state.db = False, "default"
    vars(row).update(values)
    return row


def _in_any_case(text: str) -> str | None:
    """Return a regex for a text with letters whose case SQLite, or a C locale, does not know."""
    if all(letter.isascii() or letter.lower() == letter.upper() for letter in text):
        return None
    cases = (sorted({letter, letter.lower(), letter.upper()}) for letter in text)
    return "".join(f"(?:{'|'.join(map(re.escape, forms))})" for forms in cases)


def contains(field: str, text: str) -> Q:
    """Return the condition that a field holds `text`, in any case."""
    regex = _in_any_case(text)
    return Q(**{f"{field}__{'regex' if regex else 'icontains'}": regex or text})


def any_item_contains(column: str, text: str) -> RawSQL:
    """Return the condition that a JSON list of texts has one that holds `text`, in any case."""
    items, find, matches = "jsonb_array_elements_text", "strpos", "~"
    if connection.vendor == "sqlite":
        items, find, matches = "json_each", "instr", "REGEXP"
    regex = _in_any_case(text)
    holds = f"i.value {matches} %s" if regex else f"{find}(lower(i.value), lower(%s)) > 0"
    query = f"EXISTS (SELECT 1 FROM {items}({column}) i WHERE {holds})"
    return RawSQL(query, [regex or text], BooleanField())


def analyze(table: str) -> None:
    """Tell PostgreSQL's planner that a table has grown, which it would notice a minute later."""
    if connection.vendor == "postgresql":
        sql(f"ANALYZE {table}")


def batches(items: Iterable[T], size: int = 1000) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
