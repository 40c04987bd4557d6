"""Setting the crowd's labels beside the columns of labels that a requester kept in their file."""

import json
import random
from collections import Counter, defaultdict
from functools import cache

from metacrowd.database import batches, rows_with
from metacrowd.projects.choices import match
from metacrowd.projects.models import Project

MOST_TASKS, MOST_COLUMNS = 10_000, 5
PATIENCE = 100  # cells with no choice among them, after which a column is no longer read


def own_labels(project: Project, plain: list[int]) -> dict[str, dict[int, str]]:
    """Return, for each column of labels, what it says of these labelled tasks, which are not gold.

    It is one that gold was drawn from, or in which most filled cells are choices. Of very many
    tasks, it reads a random part.
    """
    if not project.extra_columns:
        return {}
    some = random.Random(0).sample(plain, min(len(plain), MOST_TASKS))
    found: dict[str, dict[int, str]] = defaultdict(dict)
    filled: Counter[str] = Counter()

    @cache
    def meaning(column: str, cell: str, own: str | None) -> str | None:
        label = project.gold_columns.get(column, {}).get(cell, cell)
        return match(label, json.loads(own) if own else project.choices)

    for batch in batches(some):
        for task, extra, own in rows_with("projects_task", ["id", "extra", "choices"], "id", batch):
            for column, cell in json.loads(extra or "{}").items():
                filled[column] += bool(cell.strip())
                hopeless = filled[column] > PATIENCE and not found[column]
                if not hopeless and (label := meaning(column, cell.strip(), own)):
                    found[column][task] = label
    others = [c for c in project.extra_columns if 2 * len(found[c]) > filled[c]]
    columns = [
        column for column in dict.fromkeys([*project.gold_columns, *others]) if found[column]
    ]
    return {column: found[column] for column in columns[:MOST_COLUMNS]}
