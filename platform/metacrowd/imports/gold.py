"""Making gold of only some rows of a labelled file."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import nsmallest
from itertools import chain, islice, zip_longest

from django.core.exceptions import ValidationError

from metacrowd.database import rows_with
from metacrowd.imports.reading import Problems
from metacrowd.projects.choices import label_key
from metacrowd.projects.importing import in_batches
from metacrowd.projects.landing import Landing
from metacrowd.projects.models import Project
from metacrowd.projects.new_tasks import BadTaskError, NewTask, spelt

Ticket = tuple[bytes, str]  # a task's lot, and its id


def note_gold_column(project: Project, column: str, means: dict[str, str]) -> None:
    """A cell has one meaning in all files, since earlier rows are measured by it too."""
    known = project.gold_columns.get(column, {})
    for cell, meant in known.items():
        if label_key(means.get(cell, meant)) != label_key(meant):
            raise ValidationError(
                f"In an earlier file, “{cell}” in the column “{column}” meant “{meant}”. "
                "Give this column another name, or remove the tasks first."
            )
    project.gold_columns[column] = known | means


class Draw:
    """Draws `count` tasks, from each label in turn, in one pass over the file.

    A task's lot follows from the seed and its id, so the order of the rows does not matter.
    """

    def __init__(self, count: int, seed: int, landing: Landing, problems: Problems) -> None:
        self.count, self.seed, self.landing, self.problems = count, seed, landing, problems
        # By the label's place among the choices, since tasks may have their own.
        self.leaders: dict[int, dict[Ticket, NewTask]] = {}

    def add(self, batch: Iterable[NewTask]) -> None:
        """Land tasks without their gold, and keep each label's lowest lots."""
        labelled = list(self._with_places(batch))
        self.landing.add(replace(task, gold="") for task, _ in labelled)
        fixed = self._fixed([task.name for task, _ in labelled])
        for task, place in labelled:
            row = int(task.where)
            if place is None or row in self.problems.refused or row in self.problems.left_out:
                continue
            truth = (task.choices or self.landing.project.choices)[place]
            if fixed.get(task.name, truth) != truth:
                continue
            lot = hashlib.sha256(f"{self.seed} {task.name}".encode()).digest()
            gold = NewTask(row, task.name, [], task.gold)
            self.leaders.setdefault(place, {})[lot, task.name] = gold
        for place, tasks in self.leaders.items():
            self.leaders[place] = {key: tasks[key] for key in nsmallest(self.count, tasks)}

    def _fixed(self, names: list[str]) -> dict[str, str]:
        """Return the gold that must stay as it is: none, too, if workers may have met the task."""
        project, columns = self.landing.project, ["id", "name", "gold"]
        stored = rows_with("projects_task", columns, "name", names, project_id=project.pk)
        first = 0 if project.is_draft else self.landing.first
        return {name: gold for pk, name, gold in stored if gold or pk < first}

    def _with_places(self, batch: Iterable[NewTask]) -> Iterator[tuple[NewTask, int | None]]:
        for task in batch:
            choices = task.choices or self.landing.project.choices
            try:
                yield task, choices.index(spelt(task.gold, choices)) if task.gold else None
            except BadTaskError as problem:
                self.problems.refuse(int(task.where), str(problem))

    def finish(self) -> int:
        """Give the drawn tasks their gold, and return their number."""
        turns = zip_longest(*(tasks.values() for _, tasks in sorted(self.leaders.items())))
        drawn = list(islice(filter(None, chain.from_iterable(turns)), self.count))
        added = self.landing.added
        counted = added.updated + added.unchanged
        for batch in in_batches(drawn):
            self.landing.add(batch)
        added.unchanged = counted - added.updated  # no row counts twice
        return len(drawn)
