"""Writing a backup from one snapshot. It only reads, so nobody waits for it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import Storage, default_storage
from django.db import connection, transaction
from django.utils import timezone

from metacrowd.backup import values
from metacrowd.backup.manifest import FILES, FORMAT, KEY, MANIFEST, TABLES, Manifest
from metacrowd.backup.progress import progress
from metacrowd.backup.sequences import last_id
from metacrowd.database import sql
from metacrowd.home import StartError, whole_file
from metacrowd.operations import schema
from metacrowd.operations.compatibility import check_fit
from metacrowd.operations.storage import CHUNK, FolderStorage, walk


def back_up(path: Path, *, replace: bool = False) -> Manifest:
    if path.exists() and not (replace and path.is_file()):
        raise StartError(f"{path} exists already. Choose another name, or pass --replace.")
    try:
        with (
            _snapshot() as (migrations, uploads),
            whole_file(path) as draft,
            ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            tables = values.tables(schema.state_at(migrations))
            manifest = Manifest(
                format=FORMAT,
                made_at=timezone.now().isoformat(timespec="seconds"),
                migrations=sorted(migrations),
                columns={table: list(columns) for table, columns in tables.items()},
                rows={t: sql(f"SELECT count(*) FROM {values.quoted(t)}")[0][0] for t in tables},
                last_ids={table: last_id(table, columns) for table, columns in tables.items()},
                files=len(names := list(walk(uploads))),
            )
            archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
            archive.writestr(KEY, settings.SECRET_KEY)
            _write_tables(archive, tables, sum(manifest.rows.values()))
            _write_files(archive, uploads, names)
    except OSError as error:
        raise StartError(f"No backup was written to {path}: {error.strerror or error}") from error
    return manifest


def _write_tables(archive: ZipFile, tables: dict[str, values.Columns], total: int) -> None:
    with progress("Saving rows", total) as advance:
        for table, columns in tables.items():
            with archive.open(TABLES + table, "w", force_zip64=True) as member:
                for line, count in values.read(table, columns):
                    member.write(line)
                    advance(count)


def _write_files(archive: ZipFile, uploads: Storage, names: list[str]) -> None:
    with progress("Saving files", len(names)) as advance:
        for name in names:
            as_it_is = ZipInfo(FILES + name)  # most are images and zips, which do not shrink
            with uploads.open(name) as file, archive.open(as_it_is, "w", force_zip64=True) as copy:
                shutil.copyfileobj(file, copy, CHUNK)
            advance(1)


@contextmanager
def _snapshot() -> Iterator[tuple[schema.Migrations, Storage]]:
    """Hold the database and the uploads as they are now, whatever is written or deleted next."""
    with ExitStack() as stack:
        folder = FolderStorage()
        pinned = stack.enter_context(folder.scratch())
        on_sqlite = connection.vendor == "sqlite"
        if on_sqlite:
            _pin(folder, pinned)  # those that are deleted just after the snapshot
        migrations = stack.enter_context(_reading())
        if on_sqlite:
            _pin(folder, pinned)  # those that were saved just before it
        yield migrations, pinned if on_sqlite else default_storage


def _pin(folder: FolderStorage, pinned: FolderStorage) -> None:
    for name in walk(folder):
        with suppress(FileExistsError, FileNotFoundError):
            pinned.link(folder.path(name), name)


@contextmanager
def _reading() -> Iterator[schema.Migrations]:
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            sql("BEGIN DEFERRED")  # Django's transactions take the lock for writing
            stack.callback(connection.connection.rollback)
        else:
            stack.enter_context(transaction.atomic())
            sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        if not (migrations := schema.applied()):
            raise StartError(
                "There is no installation to back up. Check METACROWD_HOME and DATABASE_URL."
            )
        check_fit(migrations)
        if connection.vendor == "postgresql":  # a table that a migration rewrote would look empty
            names = ", ".join(map(values.quoted, schema.own_tables(migrations)))
            sql(f"LOCK TABLE {names} IN ACCESS SHARE MODE")
        yield migrations
