"""Writing new tasks in batches, to be published together or taken back."""

import json
import pickle
import random
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max

from metacrowd.database import analyze, copy_rows, each, rows_with
from metacrowd.projects.editing import check_size
from metacrowd.projects.images import is_address
from metacrowd.projects.models import Project
from metacrowd.projects.new_tasks import BadTaskError, NewTask, merged, spelt
from metacrowd.projects.wanting import first_wants, hide_gold, plan_again
from metacrowd.tables.limits import MOST_COLUMNS

Report = Callable[[Any, str], None]
YOUNG = 30_000  # tasks: a project with more is known to the query planner already
COLUMNS = ["posts", "gold", "difficulty", "topic", "image", "choices", "extra"]
FACTS = ["most_posts", "most_choices", "has_images", "has_outside_images", "has_topics"]
FACTS += ["gold_columns"]
# A file's gold is no part of a sample.
CHANGE = (
    f"UPDATE projects_task SET {', '.join(f'{name} = %s' for name in COLUMNS)},"
    " sampled = sampled AND gold = %s WHERE id = %s"
)
_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@dataclass
class Added:
    created: int = 0
    updated: int = 0
    unchanged: int = 0


def next_task_id(project: Project) -> int:
    return project.all_tasks.aggregate(last=Max("pk", default=0))["last"] + 1


class Landing:
    """Takes checked tasks. Each call is in a transaction, and nobody else adds to the project.

    Tasks that go into a project at work while hidden want no answers, so none is handed out.
    """

    def __init__(self, project: Project, refuse: Report, leave_out: Report | None = None) -> None:
        self.project, self.refuse, self.leave_out = project, refuse, leave_out
        self.added, self.first = Added(), next_task_id(project)
        self.extra_columns = dict.fromkeys(project.extra_columns)
        held = project.hidden_from is not None and not project.is_draft
        self.wants = {"need": 0, "wanted": 0} if held else first_wants(project)
        self.has_gold = self.has_changes = False

    @cached_property
    def _changes(self) -> sqlite3.Connection:
        """Changes to published tasks, which wait on disk until the end."""
        scratch = sqlite3.connect("")
        scratch.execute("CREATE TABLE changes (id INTEGER PRIMARY KEY, task BLOB)")
        return scratch

    def add(self, batch: Iterable[NewTask]) -> None:
        batch = list(batch)
        known = self._known(list({task.name for task in batch}))
        new: dict[str, NewTask] = {}
        for task in batch:
            try:
                if task.name in known:
                    known[task.name] = self._change(*known[task.name], task)
                elif task.name in new:
                    new[task.name] = self._repeat(new[task.name], task)
                elif task.is_blank and not self.project.is_draft:
                    raise BadTaskError(
                        f"the project has no task “{task.name}”, and no text is given."
                    )
                else:
                    if task.gold:
                        task.gold = spelt(task.gold, task.choices or self.project.choices)
                    new[task.name] = task
            except BadTaskError as problem:
                self.refuse(task.where, str(problem))
        start, chance = (self.project.pk, *self.wants.values()), random.getrandbits
        copy_rows(
            "projects_task",
            ["project_id", *self.wants, "position", "name", *COLUMNS],
            [(*start, chance(62), name, *self._cells(task)) for name, task in new.items()],
        )
        is_young = self.project.task_count < YOUNG
        if is_young and self.added.created < 1000 <= self.added.created + len(new):
            analyze("projects_task")
        self.added.created += len(new)

    def _known(self, names: list[str]) -> dict[str, tuple[int, bool, NewTask]]:
        """Return each stored task's id, whether this landing has given it already, and itself."""
        known = {}
        for pk, name, posts, gold, difficulty, topic, image, choices, extra in rows_with(
            "projects_task", ["id", "name", *COLUMNS], "name", names, project_id=self.project.pk
        ):
            own, other = json.loads(choices or "[]"), json.loads(extra or "{}")
            task = NewTask(0, name, json.loads(posts), gold, difficulty, topic, image, own, other)
            query = "SELECT task FROM changes WHERE id = ?"
            if changed := self.has_changes and self._changes.execute(query, [pk]).fetchone():
                task = pickle.loads(changed[0])
            known[name] = pk, bool(changed) or pk >= self.first, task
        return known

    def _repeat(self, old: NewTask, task: NewTask) -> NewTask:
        both = merged(old, task, self.project.choices, same_file=True)
        self.added.unchanged += 1
        if self.leave_out and not task.extra.items() <= both.extra.items():
            self.leave_out(task.where, "it repeats an earlier task, whose other columns are kept.")
        return both

    def _change(
        self, pk: int, seen: bool, old: NewTask, task: NewTask
    ) -> tuple[int, bool, NewTask]:
        if seen:
            both = self._repeat(old, task)
        else:
            both = merged(old, task, self.project.choices, same_file=False)
        if pk < self.first and both.gold != old.gold and not self.project.is_draft:
            self.added.unchanged -= seen
            raise BadTaskError(f"the gold of “{task.name}” is fixed, as work has begun.")
        if not seen:
            self.added.updated += both != old
            self.added.unchanged += both == old
        if both != old and pk >= self.first:
            each(CHANGE, [(*self._cells(both), both.gold, pk)])
        elif both != old:
            self._changes.execute("REPLACE INTO changes VALUES (?, ?)", [pk, pickle.dumps(both)])
            self.has_changes = True
        return pk, seen or both != old, both

    def _cells(self, task: NewTask) -> tuple[str | None, ...]:
        """Return the values of `COLUMNS`, and note what the project must know of them."""
        project = self.project
        if len(task.posts) > project.most_posts:
            project.most_posts = len(task.posts)
        if task.gold or task.image or task.topic or task.choices:
            self.has_gold |= bool(task.gold)
            project.has_images |= bool(task.image)
            project.has_outside_images |= is_address(task.image)
            project.has_topics |= bool(task.topic)
            project.most_choices = max(project.most_choices, len(task.choices))
        if not task.extra.keys() <= self.extra_columns.keys():
            self.extra_columns |= dict.fromkeys(task.extra)
        return (
            _json(task.posts),
            task.gold,
            task.difficulty,
            task.topic,
            task.image,
            _json(task.choices) if task.choices else None,
            _json(task.extra) if task.extra else None,
        )

    def publish(self, current: Project) -> None:
        """Make the tasks part of the project, which the caller has locked as `current`."""
        if self.has_changes:
            stored = self._changes.execute("SELECT id, task FROM changes ORDER BY id")
            tasks = ((pk, pickle.loads(blob)) for pk, blob in stored)
            each(CHANGE, ((*self._cells(task), task.gold, pk) for pk, task in tasks))
        if len(self.extra_columns) > MOST_COLUMNS:
            raise ValidationError(f"A project's tasks may have {MOST_COLUMNS:,} other columns.")
        check_size(current, count := current.task_count + self.added.created)
        facts = {name: getattr(self.project, name) for name in FACTS}
        facts |= {
            "task_count": count,
            "extra_columns": list(self.extra_columns),
            "hidden_from": None,
        }
        for name, value in facts.items():
            setattr(current, name, value)
        current.save(update_fields=facts)
        at_work = self.added.created and not current.is_draft
        if at_work and current.hides_gold and (self.has_gold or not current.probe_count):
            hide_gold(current)
        if self.has_changes or (at_work and current.answer_limit is not None):
            plan_again(current.pk)
