"""Finding the header among a file's first rows, past any titles and notes."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, dropwhile, islice

from django.core.exceptions import ValidationError

from metacrowd.tables.limits import LONGEST_NAME, MOST_COLUMNS
from metacrowd.tables.table import Row, Rows, column_key

WITHIN = 30
Marks = Callable[[str], object]  # says whether a column's key is one that the caller knows


def find_header(readings: Sequence[list[Row]], marks: Marks, row: int | None) -> tuple[int, Row]:
    """Return which reading of the first rows is the right one, and its header.

    There is a reading for each character that may separate the cells. `row` is the header's
    number where the user has given it, and 0 for a file without one.
    """
    early = [(n, one) for n, rows in enumerate(readings) for one in rows if one[0] >= (row or 0)]
    if not early:
        raise ValidationError("The file is empty." if not row else f"The file has no row {row}.")
    early.sort(key=lambda found: (found[1][0], -len(found[1][1])))
    if row == 0:
        reading = _most_regular(readings)
        found = (
            (0, (0, [""]))
            if reading is None
            else (reading, (0, [""] * _usual(readings[reading])[0]))
        )
    elif row:
        found = early[0]
    else:
        found = _by_names(early, marks) or _by_shape(readings) or early[0]
    if len(found[1][1]) > MOST_COLUMNS:
        raise ValidationError(f"A file may have {MOST_COLUMNS:,} columns.")
    return found


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _by_names(early: list[tuple[int, Row]], marks: Marks) -> tuple[int, Row] | None:
    def known(row: Row) -> int:
        names = (cell.strip() for cell in row[1] if len(cell) <= LONGEST_NAME)
        return sum(
            bool(marks(column_key(n))) for n in names if not n.endswith(("?", "!", ".", ":"))
        )

    if not (marked := [found for found in early if known(found[1])]):
        return None
    reading, header = marked[0]
    above = [row for n, row in early if n == reading and row[0] < header[0]]
    below = next((row[0] for _, row in early if row[0] > header[0]), 0)
    # The first may be a title that happens to hold a column's name.
    for found in marked:
        gap = found[1][0] > header[0] + 1 and known(found[1]) > known(header)
        if found[1][0] == below and (gap or _filled(header) == 1 < known(found[1])):
            return found
    is_as_wide = above and _filled(above[-1]) >= _filled(header) and above[-1][0] == header[0] - 1
    if known(header) == 1 and is_as_wide and (_filled(header) > 1 or above[1:]):
        return None  # a row of data that happens to hold a column's name
    return marked[0]


def _usual(rows: list[Row]) -> tuple[int, int]:
    """Return the commonest width, the greater in a tie, and how many rows have it."""
    counts = Counter(len(cells) for _, cells in rows)
    return max(counts.items(), key=lambda pair: pair[::-1], default=(1, 0))


def _most_regular(readings: Sequence[list[Row]]) -> int | None:
    fits = [
        (count, width, -n)
        for n, rows in enumerate(readings)
        for width, count in [_usual(rows)]
        if width > 1 and count > max(1, 0.7 * (len(rows) - 2))
    ]
    return -max(fits)[2] if fits else None


def _by_shape(readings: Sequence[list[Row]]) -> tuple[int, Row] | None:
    if (reading := _most_regular(readings)) is None:
        return None
    rows, (width, _) = readings[reading], _usual(readings[reading])
    return next(((reading, r) for r in rows if len(r[1]) >= width and _filled(r) > 1), None)


def below(rows: Rows, header_row: int, notes: list[str]) -> Rows:
    """Return the rows of data. Qualtrics follows its header with the questions and their ids."""
    rest = dropwhile(lambda row: row[0] <= header_row, rows)
    first = list(islice(rest, 2))
    if first and first[-1][1][0].startswith('{"ImportId"'):
        notes.append("Qualtrics' further header rows were passed over.")
        first = []
    if header_row > 1:
        notes.append(f"Row {header_row} was taken as the header.")
    return chain(first, rest)
