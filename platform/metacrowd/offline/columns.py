"""A file of millions of rows, held by column. Each distinct cell is looked at once."""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, Self

import numpy as np
from django.core.exceptions import ValidationError

from aggregation.arrays import Codes
from aggregation.columns import objects
from metacrowd.database import batches
from metacrowd.tables import cells
from metacrowd.tables.table import Row, Rows, Stream, rounded

BATCH = 1000


@dataclass(frozen=True)
class Columns(Stream[list[Row]]):
    """`rows` has only the first few, and `numbers` has the number of each."""

    numbers: array = field(default_factory=lambda: array("q"))
    # A column waits as bytes until it is asked for: as strings it would take five times the room.
    _packed: dict[int, list[bytes]] = field(default_factory=dict)
    _coded: dict[int, tuple[list[str], Codes]] = field(default_factory=dict)

    @classmethod
    def read(cls, stream: Stream[Rows], progress: Callable[[float], object]) -> Self:
        table = cls(stream.header, [], stream.header_row, stream.notes, stream.sheets)
        for batch in batches(stream.rows, BATCH):
            numbers, rows = zip(*batch, strict=True)
            if len(rows[0]) < (width := len(stream.header)):  # JSON has brought a new field
                rows = tuple(row + [""] * (width - len(row)) for row in rows)
            for place, column in enumerate(cells.columns(rows)):
                if place not in table._packed:
                    table._packed[place] = [marshal.dumps([""] * len(table.numbers))]
                table._packed[place].append(marshal.dumps(column))
            if not table.rows:
                table.rows.extend(batch)
            table.numbers.extend(numbers)
            progress(stream.done())
        for _, row in table.rows:
            row += [""] * (len(table.header) - len(row))
        return table

    def distinct(self, place: int) -> list[str]:
        """Return a column's different cells, in order of first appearance."""
        if place not in self._coded:
            self.put(place, chain.from_iterable(map(marshal.loads, self._packed.pop(place, ()))))
        return self._coded[place][0]

    def column(self, place: int, meaning: Callable[[str], Any] = str.strip) -> list[Any]:
        """Return what each row's cell means."""
        return objects(list(map(meaning, self.distinct(place))))[self._coded[place][1]].tolist()

    def put(self, place: int, column: Iterable[str]) -> None:
        seen: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, column), np.intp, len(self.numbers))
        self._coded[place] = list(seen), codes

    def ids(self, place: int) -> list[str]:
        for cell in self.distinct(place):
            if cause := rounded(cell):
                raise self.refuse(place, cell, cause)
        return self.column(place)

    def refuse(self, place: int, cell: str, cause: str) -> ValidationError:
        """Return an error that names the first row with this cell in a column."""
        number = self.numbers[self.column(place, str).index(cell)]
        return ValidationError(f"Row {number}, column “{self.header[place]}”: {cause}")
