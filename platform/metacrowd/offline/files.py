"""Reading and writing the files of a command, with errors that name the file."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import ValidationError

from metacrowd.results import answer_files
from metacrowd.tables.reading import Rows, Table
from metacrowd.tables.writing import csv_chunks

T = TypeVar("T")
LARGE = 2 * 2**20
REPLACED = "Answers replaced by the same worker's later one"
UNLABELLED = "Rows with no label, left out"


def say(line: str) -> None:
    """Tell the user something. Standard output is kept for the result."""
    print(line, file=sys.stderr)


def say_counts(*counts: tuple[int, str]) -> None:
    for count, what in counts:
        if count:
            say(f"{what}: {count:,}.")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError(f"{path}: {error.messages[0]}") from None
    except OSError as error:
        raise ValidationError(f"{path}: {error.strerror}") from None


def load(path: Path, understand: Callable[[Table], T]) -> T:
    gc.disable()  # it would search millions of rows for cycles again and again, and there are none
    try:
        with _naming(path):
            data = path.read_bytes()
            table = answer_files.read(data, _progress(path, data) if len(data) > LARGE else iter)
            if table.guessed_encoding:
                say(f"{path} is not UTF-8, and was read as {table.guessed_encoding}.")
            return understand(table)
    finally:
        gc.enable()


def _progress(path: Path, data: bytes) -> Callable[[Rows], Rows]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    title, console = f"Reading {escape(path.name)}", Console(stderr=True)
    return lambda rows: iter(track(rows, title, data.count(b"\n"), console=console))


def save(path: Path | None, columns: dict[str, list[Any]]) -> None:
    """Write columns as CSV in UTF-8: to a file, or to standard output."""
    rows = zip(*map(_rounded, columns.values()), strict=True)
    chunks = map(str.encode, csv_chunks(list(columns), rows, "\n"))
    if path is None:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    else:
        with _naming(path), path.open("wb") as file:
            file.writelines(chunks)


def _rounded(values: list[Any]) -> list[Any]:
    """Give fractions to six places, and NaN as an empty cell."""
    if not isinstance(next((value for value in values if value is not None), None), float):
        return values
    numbers = np.array(values, np.float64).round(6) + 0  # adding 0 turns -0.0 into 0.0
    return [number if number == number else None for number in numbers.tolist()]


def refuse_overwriting(inputs: list[Path | None], outputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise ValidationError(f"{path} is named twice, and would be overwritten.")
        taken.add(path.resolve())
