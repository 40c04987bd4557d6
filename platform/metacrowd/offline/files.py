"""Reading and writing the files of a command, with errors that name the file."""

import gc
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import ValidationError
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from metacrowd.offline.answer_files import NAMES
from metacrowd.offline.columns import Columns
from metacrowd.tables.reading import open_table
from metacrowd.tables.writing import chunks, csv_chunks, format_of

T = TypeVar("T")
MOST_ROWS = 20_000_000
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
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError(f"{path}: {error.messages[0]}") from None
    except OSError as error:
        raise ValidationError(f"{path}: {error.strerror}") from None


def load(path: Path, understand: Callable[[Columns], T], sheet: str = "") -> T:
    with naming(path), path.open("rb") as opened, progress_bar(f"Reading {path.name}") as progress:
        file = opened if opened.seekable() else io.BytesIO(opened.read())
        stream = open_table(file, _marks_header, sheet=sheet, most_rows=MOST_ROWS)
        gc.disable()  # each batch of rows would set off a search for cycles, and there are none
        try:
            table = Columns.read(stream, progress)
        finally:
            gc.enable()
        try:
            return understand(table)
        finally:
            for note in table.notes:
                say(f"{path}: {note}")


def _marks_header(key: str) -> bool:
    return any(key in names for names in NAMES.values())


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Show on a terminal that work goes on, and the share that is done once that is told."""
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task(escape(title), total=None)
        yield lambda done: progress.update(bar, completed=done, total=1)


@contextmanager
def refusing() -> Iterator[None]:
    """Show a library's refusal of its input as the command's own."""
    try:
        yield
    except ValueError as error:
        raise ValidationError(str(error)) from None


def save(path: Path | None, columns: dict[str, list[Any]]) -> None:
    """Write columns to standard output as CSV, or to a file in the format of its name."""
    rows = zip(*map(_rounded, columns.values()), strict=True)
    if path and format_of(path) != "csv":
        data = chunks(format_of(path), list(columns), rows)
    else:
        data = map(str.encode, csv_chunks(list(columns), rows, "\n"))
    if path is None:
        sys.stdout.buffer.writelines(data)
        sys.stdout.buffer.flush()
    else:
        with naming(path), path.open("wb") as file, progress_bar(f"Writing {path.name}"):
            file.writelines(data)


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
