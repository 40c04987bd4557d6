"""Reading an upload under its options. The preview and the import both go through this."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import IO, Any

from django.core.exceptions import ValidationError

from metacrowd.imports.columns import by_own_names, guess
from metacrowd.imports.grouping import grouped
from metacrowd.imports.roles import Kind, Role
from metacrowd.imports.rows import Given, Reader, own_name
from metacrowd.imports.sources import Source, Store
from metacrowd.projects.new_tasks import BadTaskError, NewTask, checked
from metacrowd.tables.table import first_rows

MOST_PROBLEMS = 100_000
SAMPLE = 1000


@dataclass(frozen=True)
class Options:
    """What the user has said of a file. Whatever they have not is guessed."""

    kind: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    encoding: str = ""
    header_row: int | None = None
    group_size: int | None = None
    scale: tuple[float, float] | None = None
    skip_problems: bool = False
    gold_rows: int | None = None
    gold_seed: int = 0
    gold_means: dict[str, str] = field(default_factory=dict)
    take_choices: bool = False


class Problems:
    """Rows that are refused, which stop an import, and those that are only left out."""

    def __init__(self) -> None:
        self.refused: dict[int, str] = {}
        self.left_out: dict[int, str] = {}

    def refuse(self, row: int, cause: str) -> None:
        self.refused.setdefault(row, cause[:600])
        if len(self.refused) >= MOST_PROBLEMS:
            raise ValidationError(f"Reading stopped after {MOST_PROBLEMS:,} rows with problems.")

    def leave_out(self, row: int, cause: str) -> None:
        if len(self.left_out) < MOST_PROBLEMS:
            self.left_out[row] = cause[:600]

    def listed(self) -> list[dict[str, Any]]:
        causes = sorted((self.left_out | self.refused).items())
        return [{"row": n, "cause": cause, "serious": n in self.refused} for n, cause in causes]


class Reading:
    def __init__(
        self,
        file: IO[bytes],
        options: Options,
        choices: list[str],
        store: Store,
        problems: Problems,
        peek: int | None = None,
    ) -> None:
        self.options, self.problems, self.source = options, problems, Source(file, store)
        table = self.source.table(
            problems.refuse,
            problems.leave_out,
            sheet=options.sheet,
            encoding=options.encoding,
            header_row=options.header_row,
            peek=peek,
        )
        self.sample = first_rows(table.rows, SAMPLE)
        rows = ((number, list(cells)) for number, cells in self.sample)
        self.table = replace(table, rows=chain(rows, [] if peek else table.rows))
        self.layout = guess(
            table,
            self.sample,
            by_own_names(table, options.columns),
            kind=options.kind,
            choices=choices,
            has_files=len(self.source.files) > 1,
        )
        if self.layout.kind == Kind.ANSWERS and options.group_size:
            raise ValidationError("Rows can be grouped only in a file of tasks.")

    def check(self) -> None:
        """Say why the file cannot be imported under these options."""
        self.layout.check(self.table)
        if self.options.gold_rows and self.layout.kind == Kind.ANSWERS:
            raise ValidationError("Gold can be drawn only from a file of tasks.")
        if self.options.gold_rows and not self.layout.named(Role.GOLD):
            raise ValidationError("To draw some rows as gold, say which column is the gold.")

    @property
    def notes(self) -> list[str]:
        return self.table.notes + self.layout.notes

    @property
    def kept_columns(self) -> list[str]:
        """Those with a name, which come back in downloads even if they are empty."""
        kept = self.layout.named(Role.KEEP, *[Role.GOLD] * bool(self.options.gold_rows))
        names = (name for name in kept if name in self.table.header)
        return [own_name(name, self.layout) for name in names]

    @property
    def gold_columns(self) -> list[str]:
        """Those from which only some rows are drawn as gold."""
        drawn_from = self.layout.named(Role.GOLD) if self.options.gold_rows else []
        return [own_name(name, self.layout) for name in drawn_from]

    def rows(self) -> Iterator[tuple[NewTask, Given | None]]:
        """Yield each good row's checked task, and its answer if the file has those."""
        refuse, size = self.problems.refuse, self.options.group_size
        reader = Reader(self.table, self.layout, self.source.find_image)
        rows = reader.tasks(refuse)
        if (by_column := bool(self.layout.named(Role.GROUP))) or size:
            joined = grouped((row[:2] for row in rows), by_column, size, refuse)
            rows = ((task, "", []) for task in joined)
        has_answers = self.layout.kind == Kind.ANSWERS
        drawn_from = self.gold_columns
        for given, _, cells in rows:
            number = int(given.where)
            if given.gold:
                given.extra |= dict.fromkeys(drawn_from, given.gold)
                given.gold = self.options.gold_means.get(given.gold.strip(), given.gold)
            answer = reader.answer(cells) if has_answers else None
            is_known = answer and given.name.strip() and (answer.worker or answer.label)
            if not (given.image or "".join(given.posts).strip() or is_known):
                if answer and answer.label:
                    refuse(number, "it has an answer but no task.")
                else:
                    self.problems.leave_out(number, "it has no text.")
                continue
            try:
                task = checked(given, may_be_blank=True)
            except BadTaskError as problem:
                refuse(number, str(problem))
                continue
            yield task, answer


def read_tasks(data: bytes) -> list[NewTask]:
    """Return the tasks of a small table whose columns have the usual names."""
    reading = Reading(io.BytesIO(data), Options(Kind.TASKS), [], lambda _, path: path, Problems())
    return [task for task, _ in reading.rows()]
