"""Restoring a backup, all or nothing: at the migrations that it was made at."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import Storage, default_storage
from django.db import DatabaseError, connection
from django.utils import timezone

from metacrowd.backup import target, values
from metacrowd.backup.manifest import FILES, FORMAT, KEY, MANIFEST, TABLES, Manifest
from metacrowd.backup.progress import Advance, progress
from metacrowd.backup.sequences import set_last_id
from metacrowd.database import analyze, sql
from metacrowd.home import KEY_FILE, KEY_VARIABLE, StartError, given_key, whole_file
from metacrowd.operations import schema
from metacrowd.operations.compatibility import refuse_newer
from metacrowd.operations.storage import FolderStorage, walk

DAMAGE = BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError


def restore(path: Path) -> Manifest:
    with _opened(path) as archive:
        manifest, key = _manifest(archive), archive.read(KEY).decode()
        migrations = frozenset((app, name) for app, name in manifest.migrations)
        refuse_newer(migrations, "The backup")
        if given_key() not in ("", key):
            raise StartError(
                f"{KEY_VARIABLE} is not the backup's key, and nothing was changed."
                f" Set it to what `unzip -p {path} {KEY}` prints, or unset it."
            )
        with schema.sole_migrator(), target.rebuilt(migrations):
            tables = _load_tables(archive, manifest, migrations)
            _leave_the_original(migrations)
            with _uploads() as storage:
                _load_files(archive, manifest, storage)
            _keep_key(key)
    for table in tables:
        analyze(values.quoted(table))
    return manifest


def _leave_the_original(migrations: schema.Migrations) -> None:
    """Take over the jobs that it was running, but speak to nobody in its name: it may still run."""
    model = schema.state_at(migrations).apps.get_model
    jobs = model("jobs", "Job").objects
    jobs.exclude(started_at=None).exclude(run_at=None).update(run_at=timezone.now())
    jobs.filter(name="mail_reset_link").delete()
    model("results", "Webhook").objects.filter(enabled=True).update(held=True)


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (*DAMAGE, SuspiciousFileOperation) as error:
        raise StartError(
            f"{path} is damaged, or is not a Metacrowd backup ({error}). Nothing was restored."
        ) from error
    except (OSError, DatabaseError) as error:
        raise StartError(f"Nothing was restored: {error}") from error


def _manifest(archive: ZipFile) -> Manifest:
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        raise StartError("The backup comes from a newer Metacrowd. Upgrade Metacrowd.")
    return Manifest(**fields)


def _load_tables(archive: ZipFile, manifest: Manifest, migrations: schema.Migrations) -> list[str]:
    tables = values.tables(schema.state_at(migrations))
    sizes = {table: manifest.rows[table] for table in tables}
    with target.unindexed(sizes), progress("Restoring rows", sum(sizes.values())) as advance:
        for table, fields in tables.items():
            columns = {name: fields[name] for name in manifest.columns[table]}
            sql(f"DELETE FROM {values.quoted(table)}")  # any rows that a migration made
            values.write(table, columns, _rows(archive, manifest, table, columns, advance))
            set_last_id(table, columns, manifest.last_ids[table])
    return list(tables)


def _rows(
    archive: ZipFile, manifest: Manifest, table: str, columns: values.Columns, advance: Advance
) -> Iterator[list[Any]]:
    count = 0
    with archive.open(TABLES + table) as member:
        for line in member:
            yield from (rows := values.decode(line, columns))
            advance(len(rows))
            count += len(rows)
    if count != manifest.rows[table]:
        raise ValueError(f"{table} has {count} of {manifest.rows[table]} rows")


def _load_files(archive: ZipFile, manifest: Manifest, storage: Storage) -> None:
    members = [member for member in archive.infolist() if member.filename.startswith(FILES)]
    if len(members) != manifest.files:
        raise ValueError(f"it has {len(members)} of {manifest.files} files")
    with progress("Restoring files", len(members)) as advance:
        for member in members:
            with archive.open(member) as file:
                storage.save(member.filename.removeprefix(FILES), File(file))
            advance(1)


@contextmanager
def _uploads() -> Iterator[Storage]:
    """Lend the storage to fill. A folder's files take their places only once all have been read."""
    if connection.vendor != "sqlite":
        yield default_storage
        return
    folder = FolderStorage()
    with folder.scratch() as filled:
        yield filled
        if stray := list(walk(folder)):
            aside = FolderStorage(_aside(Path(folder.location)))
            for name in stray:
                aside.link(folder.path(name), name)
                folder.delete(name)
        for name in walk(filled):
            folder.link(filled.path(name), name)


def _keep_key(key: str) -> None:
    if key != settings.SECRET_KEY:
        path = Path(settings.HOME, KEY_FILE)
        _aside(path).hardlink_to(path)  # another database may need it
        with whole_file(path) as draft:
            draft.write(key.encode())
        settings.SECRET_KEY = key


def _aside(path: Path) -> Path:
    return path.with_name(f"{path.name}.before-{timezone.now():%Y%m%d-%H%M%S-%f}")
