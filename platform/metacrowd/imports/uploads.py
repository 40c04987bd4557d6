"""An import's life: uploaded, previewed, started, perhaps stopped, and tidied away."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import IntegrityError
from django.db.models import Q
from django.utils import timezone

from metacrowd.database import writing
from metacrowd.imports.models import Import, State
from metacrowd.imports.previews import preview
from metacrowd.imports.reading import Options
from metacrowd.imports.running import run_import
from metacrowd.imports.sources import as_one_file
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.models import Project

SMALL = 200_000  # bytes of text: such a file lands before a job would have started
KEPT_FOR, SILENCE = timedelta(days=7), timedelta(minutes=2)
EDITABLE = State.PREVIEW, State.FAILED


def receive(project: Project, files: Sequence[Any]) -> Import:
    if not files:
        raise ValidationError({"file": "Choose a file."})
    file = as_one_file(files)
    with writing():
        upload = project.imports.create(name=str(file.name)[:300], size=file.size)
    try:
        default_storage.save(upload.path, file)
    except OSError:
        discard(upload)
        raise
    return upload


def start(upload: Import, options: Options) -> Import:
    """Import a file now if it is small, or else as a job."""
    seen = preview(upload, options)
    seen.reading.check()
    if seen.obstacle:
        raise ValidationError(seen.obstacle)
    try:
        with writing():
            editable = Import.objects.filter(pk=upload.pk, state__in=EDITABLE)
            fresh = {"progress": 0, "attempts": 0, "stopping": False, "error": "", "counts": {}}
            if not editable.update(
                state=State.RUNNING, options=asdict(options), touched_at=timezone.now(), **fresh
            ):
                raise ValidationError("This import has been started already.")
            upload.problems.all().delete()
    except IntegrityError:
        raise ValidationError("Another import is under way. Wait until it has ended.") from None
    if upload.size <= SMALL and not seen.reading.source.archive and not seen.reading.table.sheets:
        run_import(upload.pk)
    else:
        enqueue("import", upload.pk)
    upload.refresh_from_db()
    return upload


def stop(upload: Import) -> None:
    with writing():
        Import.objects.filter(pk=upload.pk, state=State.RUNNING).update(stopping=True)


def discard(upload: Import) -> None:
    """Forget an import. What it has added stays."""
    with writing():
        if not Import.objects.filter(pk=upload.pk).exclude(state=State.RUNNING).delete()[0]:
            raise ValidationError("The import is under way. Stop it first.")
    default_storage.delete(upload.path)


def stalled_imports() -> list[int]:
    silent = Import.objects.filter(state=State.RUNNING, touched_at__lt=timezone.now() - SILENCE)
    return list(silent.values_list("pk", flat=True))


def spent_files() -> set[int]:
    """Return the imports whose file is still stored, though they have landed, lapsed or gone."""
    stored: set[int] = set()
    with suppress(FileNotFoundError):
        stored = {int(name) for name in default_storage.listdir("imports")[1] if name.isdigit()}
    waiting = Q(state__in=EDITABLE, touched_at__gt=timezone.now() - KEPT_FOR)
    wanted = Import.objects.filter(waiting | Q(state=State.RUNNING))
    return stored and stored - set(wanted.values_list("pk", flat=True))


def delete_file(import_id: int) -> None:
    default_storage.delete(Import(pk=import_id).path)
