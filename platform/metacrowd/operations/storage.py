"""Where uploads are kept: in PostgreSQL, which every machine reaches, or beside SQLite.

In both, a file appears whole or not at all.
"""

import io
import os
import posixpath
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage
from django.db.models import QuerySet

from metacrowd.database import insert, sql, writing
from metacrowd.operations.models import StoredFile

CHUNK = 2**18
SCRATCH, SCRATCH_KEPT_SECONDS = ".scratch", 24 * 3600


def walk(storage: Storage) -> Iterator[str]:
    """Yield the name of every file."""
    if isinstance(storage, DatabaseStorage):  # whose every `listdir` reads the whole table
        rows = StoredFile.objects.order_by("folder", "name").values_list("folder", "name")
        return (posixpath.join(*row) for row in rows)
    return _walk(storage, "")


def _walk(storage: Storage, folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = storage.listdir(folder)
        yield from (posixpath.join(folder, name) for name in sorted(files))
        for name in sorted(set(folders) - {SCRATCH}):
            yield from _walk(storage, posixpath.join(folder, name))


class FolderStorage(FileSystemStorage):
    @contextmanager
    def scratch(self) -> Iterator["FolderStorage"]:
        """Lend a hidden folder on the same disk, and clear away any that a dead process left."""
        (parent := Path(self.location, SCRATCH)).mkdir(parents=True, exist_ok=True)
        for left in parent.iterdir():
            with suppress(FileNotFoundError):
                if left.stat().st_mtime < time.time() - SCRATCH_KEPT_SECONDS:
                    shutil.rmtree(left)
        (folder := parent / secrets.token_hex(8)).mkdir()
        try:
            yield FolderStorage(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def link(self, path: str, name: str) -> None:
        """Give a file on the same disk a name here, unless that is taken."""
        (target := Path(self.path(name))).parent.mkdir(parents=True, exist_ok=True)
        target.hardlink_to(path)

    def _save(self, name: str, content: File) -> str:
        with self.scratch() as scratch, Path(scratch.path("draft")).open("wb") as draft:
            draft.writelines(content.chunks(CHUNK))
            draft.flush()
            os.fsync(draft.fileno())
            while True:
                with suppress(FileExistsError):
                    self.link(draft.name, name)
                    return name
                name = self.get_available_name(name)


class DatabaseStorage(Storage):
    """Inside a transaction, saving and deleting are part of it. An open file holds no cursor."""

    def _save(self, name: str, content: File) -> str:
        with writing():
            while not (made := self._claim(name)):
                name = self.get_available_name(name)
            [(file_id,)], size = made, 0
            for block in content.chunks(CHUNK):
                # An upload that is held in memory comes as one block, whatever size is asked for.
                for at in range(0, len(block), CHUNK):
                    chunk = {"file_id": file_id, "start": size + at, "data": block[at : at + CHUNK]}
                    insert("operations_chunk", [chunk])
                size += len(block)
            StoredFile.objects.filter(pk=file_id).update(size=size)
        return name

    def _claim(self, name: str) -> list[tuple[Any, ...]]:
        folder, base = posixpath.split(name)
        row = {"folder": folder, "name": base, "size": 0}
        return insert("operations_storedfile", [row], "ON CONFLICT DO NOTHING RETURNING id")

    def _named(self, name: str) -> QuerySet[StoredFile]:
        folder, base = posixpath.split(name)
        return StoredFile.objects.filter(folder=folder, name=base)

    def _row(self, name: str) -> StoredFile:
        if row := self._named(name).first():
            return row
        raise FileNotFoundError(name)

    def _open(self, name: str, mode: str = "rb") -> File:
        if mode != "rb":
            raise ValueError("A stored file opens only as rb.")
        file = File(io.BufferedReader(_Reader(row := self._row(name))), name)
        file.size = row.size
        return file

    def exists(self, name: str) -> bool:
        return self._named(name).exists()

    def size(self, name: str) -> int:
        return self._row(name).size

    def delete(self, name: str) -> None:
        self._named(name).delete()

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        folder = path.strip("/")
        prefix = folder and f"{folder}/"
        below = StoredFile.objects.filter(folder__startswith=prefix).exclude(folder=folder)
        folders = {
            name.removeprefix(prefix).partition("/")[0]
            for name in below.values_list("folder", flat=True).distinct()
        }
        files = StoredFile.objects.filter(folder=folder).values_list("name", flat=True)
        return sorted(folders), sorted(files)


class _Reader(io.RawIOBase):
    """Reads a stored file, holding one chunk at a time."""

    def __init__(self, row: StoredFile) -> None:
        self.row, self.position = row, 0
        self.start, self.chunk = 0, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self.position, self.row.size)[whence]
        if position < 0:
            raise OSError("Cannot seek to before the start of a file.")  # zipfile relies on this
        self.position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.row.size:
            return 0
        if not 0 <= self.position - self.start < len(self.chunk):
            found = sql(
                "SELECT start, data FROM operations_chunk WHERE file_id = %s AND start <= %s"
                " ORDER BY start DESC LIMIT 1",
                *(self.row.pk, self.position),
            )
            if not found:
                raise FileNotFoundError(f"{self.row.name} was deleted while it was being read.")
            [(self.start, self.chunk)] = found
        part = memoryview(self.chunk)[self.position - self.start :][: len(buffer)]
        buffer[: len(part)] = part
        self.position += len(part)
        return len(part)
