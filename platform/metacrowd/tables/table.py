"""A user's file as a header and rows. Every cell is text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, NoReturn, TypeVar

from django.core.exceptions import ValidationError

from metacrowd.tables.limits import LONGEST_ROW

ROUNDED_ID = re.compile(r"\d([.,]\d+)?(E\+\d\d|e\+(1[5-9]|[2-9]\d))")

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells
Rows = Iterator[Row]
Report = Callable[[int, str], None]  # takes a row's number, and what is wrong with it
R = TypeVar("R", bound=Iterable[Row], covariant=True)


def stop_at(number: int, cause: str) -> NoReturn:
    raise ValidationError(f"Row {number}: {cause}")


def first_rows(rows: Rows, count: int) -> list[Row]:
    """Take up to `count` rows, but fewer where they are very long."""
    found, size = [], 0
    for row in islice(rows, count):
        found.append(row)
        if (size := size + sum(map(len, row[1]))) > LONGEST_ROW:
            break
    return found


def column_key(name: str) -> str:
    """Return a column's name without case, spaces or punctuation: `Task ID` gives `taskid`."""
    return re.sub(r"[\W_]+", "", name).casefold()


def rounded(cell: str) -> str | None:
    """Say why an id cannot be trusted, if it cannot."""
    if "+" in cell and ROUNDED_ID.fullmatch(cell.strip()):
        return f"a spreadsheet has rounded the id to {cell}. Open the original with ids as text."
    return None


@dataclass(frozen=True)
class Stream(Generic[R]):
    """Each row is as wide as the header. That of a JSON file grows as rows bring new fields.

    `notes` say what was assumed in reading. `done` gives the share that has been read.
    """

    header: list[str]
    rows: R
    header_row: int = 0
    notes: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    done: Callable[[], float] = float
    is_legacy: bool = False  # its encoding is a guess

    @property
    def names(self) -> list[str]:
        """The header, with a name of its own for each column that has none or shares one."""
        seen: Counter[str] = Counter()
        names: dict[str, None] = {}
        for place, given in enumerate(self.header, 1):
            name = given = given or f"column {place}"
            while name in names:
                seen[given] += 1
                name = f"{given} ({seen[given] + 1})"
            names[name] = None
        return list(names)

    def find(self, names: Sequence[str]) -> int | None:
        """Return the place of the first of these columns that the file has."""
        keys = [column_key(name) for name in self.header]
        for name in names:
            if keys.count(name) > 1:
                raise ValidationError(f"The file has two columns “{name}”. Remove or rename one.")
            if name in keys:
                return keys.index(name)
        return None

    def place_of(self, name: str) -> int:
        """Return the place of a column that the user has named, in any case or spacing."""
        if name in (names := self.names):
            return names.index(name)
        if (place := self.find([column_key(name) or name])) is None:
            raise self.lacks(f"“{name[:100]}”")
        return place

    def lacks(self, what: str) -> ValidationError:
        found = ", ".join(name[:40] for name in self.names[:40])
        return ValidationError(f"The file needs a column {what}. Its columns are: {found}.")


class Table(Stream[list[Row]]):
    """A file that has been read whole."""
