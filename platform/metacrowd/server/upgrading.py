"""Bringing a database up to this version's tables, with a way back."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from metacrowd.backup.saving import back_up
from metacrowd.database import writing
from metacrowd.home import StartError, whole_file
from metacrowd.operations import schema
from metacrowd.operations.compatibility import check_fit
from metacrowd.operations.key import adopt_key
from metacrowd.operations.models import Installation

logger = logging.getLogger(__name__)
COPIES_KEPT = 3


def upgrade(*, keep_copy: bool = True) -> None:
    with schema.sole_migrator():
        applied = schema.applied()
        check_fit(applied)
        if schema.known() - applied:
            # A first start that was cut short has nothing to lose, and may lack tables.
            if keep_copy and settings.UPGRADE_COPY and schema.KEY_KNOWN in applied:
                _keep_copy(len(applied))
            call_command("migrate", verbosity=0, skip_checks=True)
        if not Installation.objects.exists():
            with writing():
                adopt_key()


def _keep_copy(migrations: int) -> None:
    """A start that fails again and again replaces only its own copy."""
    folder, on_sqlite = Path(settings.HOME, "before-migrating"), connection.vendor == "sqlite"
    path = folder / f"after-{migrations}-migrations.{'sqlite3' if on_sqlite else 'zip'}"
    try:
        folder.mkdir(exist_ok=True)
        if on_sqlite:
            with whole_file(path) as draft, closing(sqlite3.connect(draft.name)) as copy:
                connection.connection.backup(copy)
        else:
            back_up(path, replace=True)
    except (OSError, sqlite3.Error, StartError) as error:
        raise StartError(
            f"The database was not migrated, since it could not first be copied to {path}:"
            f" {error.__cause__ or error}. If you have a backup, set METACROWD_UPGRADE_COPY=off."
        ) from error
    logger.warning("The database was copied to %s before migrating", path)
    others = set(folder.glob(f"*{path.suffix}")) - {path}
    for old in sorted(others, key=lambda one: -one.stat().st_mtime)[COPIES_KEPT - 1 :]:
        old.unlink()
