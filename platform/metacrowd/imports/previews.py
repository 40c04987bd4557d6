"""What an import would make of a file's first rows. Nothing is stored."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError

from metacrowd.imports.answers import why_not_a_worker
from metacrowd.imports.labels import as_choices, labels_in, may_take_choices, refuse_to_take_choices
from metacrowd.imports.models import Import
from metacrowd.imports.reading import SAMPLE, Options, Problems, Reading
from metacrowd.imports.roles import LABELS, Kind, Role
from metacrowd.imports.running import open_upload
from metacrowd.projects.choices import FEWEST, MOST, match, not_a_choice
from metacrowd.projects.models import Project
from metacrowd.projects.new_tasks import BadTaskError, spelt
from metacrowd.tables.limits import LONGEST_ROW
from metacrowd.tables.table import column_key

SHOWN, EXAMPLES = 5, 3
USUAL_GOLD, TO_HIDE = 40, 10


@dataclass
class Preview:
    """`obstacle` says why the import cannot start as it stands."""

    reading: Reading
    project: Project
    obstacle: str = ""
    tasks: list[dict[str, Any]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[dict[str, Any]]:
        reading = self.reading
        return [
            {"name": name, "role": role, "examples": self._examples(place)}
            for place, (name, role) in enumerate(reading.layout.roles.items())
        ]

    def _examples(self, place: int) -> list[str]:
        cells = (row[place].strip() for _, row in self.reading.sample[:50] if place < len(row))
        return [cell[:200] for cell in dict.fromkeys(cells) if cell][:EXAMPLES]

    @property
    def problems(self) -> list[dict[str, Any]]:
        return self.reading.problems.listed()

    def _cells(self, column: str) -> list[str]:
        place = list(self.reading.layout.roles).index(column)
        return [row[place].strip() if place < len(row) else "" for _, row in self.reading.sample]

    @cached_property
    def _gold(self) -> list[str]:
        return [cell for name in self.reading.layout.named(Role.GOLD) for cell in self._cells(name)]

    @cached_property
    def labelled_column(self) -> str:
        """A column that could be the gold, in a file of tasks that has none."""
        layout, choices = self.reading.layout, self.project.choices
        if layout.kind != Kind.TASKS or layout.named(Role.GOLD):
            return ""
        for name in layout.named(Role.KEEP):
            labels = set(self._cells(name)) - {""}
            if 1 < len(labels) <= MOST and (
                column_key(name) in LABELS
                or (self.project.study and len(labels) == len(choices))
                or all(match(label, choices) for label in labels)
            ):
                return name
        return ""

    @property
    def offers_choices(self) -> bool:
        """Whether to offer the file's labels as the project's choices."""
        strange = any(not match(label, self.project.choices) for label in self.labels)
        fit = strange and len(self.labels) <= MOST
        return self.reading.options.take_choices or (fit and may_take_choices(self.project))

    @cached_property
    def strange_gold(self) -> dict[str, str]:
        """Map each gold label that is no choice yet to what it is said to mean, if anything."""
        if self.project.most_choices or self.reading.layout.named(Role.CHOICE, Role.CHOICES):
            return {}
        labels = sorted(set(self._gold) - {""})
        choices = [] if self.reading.options.take_choices else self.project.choices
        strange = [label for label in labels if not match(label, choices)]
        means = self.reading.options.gold_means
        return {label: means.get(label, "") for label in strange if len(strange) <= MOST}

    @property
    def is_all_gold(self) -> bool:
        return len(self._gold) > 1 and all(self._gold)

    @property
    def is_partial(self) -> bool:
        sample = self.reading.sample
        size = sum(len(cell) for _, cells in sample for cell in cells)
        return len(sample) == SAMPLE or size > LONGEST_ROW

    @property
    def usual_gold_rows(self) -> int:
        """Enough for the performance test and some to hide, but at most half the rows."""
        test = self.project.test_length * self.project.has_performance_test
        return max(1, min(max(test + TO_HIDE, USUAL_GOLD), len(self._gold) // 2))


def preview(upload: Import, options: Options) -> Preview:
    problems, choices = Problems(), upload.project.choices
    with open_upload(upload) as file:
        reading = Reading(file, options, choices, lambda _, path: path, problems, peek=SAMPLE)
        seen = Preview(reading, upload.project)
        try:
            reading.check()
        except ValidationError as error:
            seen.obstacle = " ".join(error.messages)
        if not seen.obstacle or reading.layout.doubts:
            _try_rows(seen)
    return seen


def _usual_choices(seen: Preview) -> list[str]:
    """Return the choices of a task that names none, if they can be known yet."""
    if not seen.reading.options.take_choices:
        # A task that is stored already may have choices that this file does not repeat.
        return [] if seen.project.most_choices else seen.project.choices
    try:
        refuse_to_take_choices(seen.project)
        if len(seen.labels) >= FEWEST or not seen.is_partial:
            return as_choices(seen.labels)
    except ValidationError as error:
        unread = [f"Row {row}: {why}" for row, why in seen.reading.problems.refused.items()]
        seen.obstacle = seen.obstacle or " ".join(error.messages + unread[:1])
    return []


def _try_rows(seen: Preview) -> None:
    rows = list(seen.reading.rows())
    seen.labels = labels_in(rows)
    usual = _usual_choices(seen)
    for task, answer in rows:
        choices, row = task.choices or usual, int(task.where)
        try:
            if task.gold and choices:
                task.gold = spelt(task.gold, choices)
            if answer and answer.label:
                if choices and not match(answer.label, choices):
                    raise BadTaskError(f"the answer {not_a_choice(answer.label, choices)}")
                if cause := why_not_a_worker(answer.worker):
                    raise BadTaskError(cause)
        except BadTaskError as problem:
            seen.reading.problems.refuse(row, str(problem))
        if len(seen.tasks) < SHOWN:
            seen.tasks.append(
                {"row": row, "task": task.name, "posts": task.posts, "image": task.image}
                | {"gold": task.gold, "choices": task.choices}
                | {name: getattr(answer, name, "") for name in ("worker", "label", "confidence")}
            )
