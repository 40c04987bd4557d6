"""What the columns of a file of tasks mean."""

import re
from dataclasses import dataclass

from metacrowd.projects.importing import NewTask
from metacrowd.tables.reading import column_key, read_table

# Where a file has several of these, the earliest in the list is the one meant.
ID_COLUMNS = ["task", "taskid", "id", "tweetid", "postid"]
GOLD_COLUMNS = ["gold", "goldlabel", "truth", "truelabel"]
POST_COLUMN = re.compile(r"(?:text|post|tweet)(\d{0,3})")
MOST_ROWS = 200_000


@dataclass(frozen=True)
class TaskFile:
    tasks: list[NewTask]
    unused_columns: list[str]
    header_row: int
    guessed_encoding: str | None


def read_tasks(data: bytes, gold_column: str = "") -> TaskFile:
    """Read a CSV file of tasks. `gold_column` names the gold where it has no usual name."""
    gold_names = [column_key(gold_column)] if gold_column else GOLD_COLUMNS
    known = ID_COLUMNS + gold_names
    table = read_table(data, lambda key: key in known or POST_COLUMN.fullmatch(key), MOST_ROWS)
    named = enumerate(POST_COLUMN.fullmatch(column_key(name)) for name in table.header)
    posts = [place for _, place in sorted((int(m[1] or 0), n) for n, m in named if m)]
    task, gold = table.find(ID_COLUMNS), table.find(gold_names)
    difficulty = table.find(["difficulty"])
    if not posts:
        raise table.lacks("“text”, or “post1”, “post2”…")
    if gold_column and gold is None:
        raise table.lacks(f"“{gold_column}”")
    names = [""] * len(table.rows) if task is None else table.ids(task)
    tasks = [
        NewTask(
            f"row {number}",
            name,
            [cells[n] for n in posts],
            *("" if place is None else cells[place] for place in (gold, difficulty)),
        )
        for name, (number, cells) in zip(names, table.rows, strict=True)
    ]
    used = {*posts, task, gold, difficulty}
    unused = [name for n, name in enumerate(table.header) if name and n not in used]
    return TaskFile(tasks, unused, table.header_row, table.guessed_encoding)
