"""Landing answers that were collected elsewhere, with workers who are known by them alone."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from metacrowd.accounts.models import Role, User
from metacrowd.database import batches, copy_rows, each, lock, rows_with, update
from metacrowd.imports.reading import Problems
from metacrowd.imports.rows import Given
from metacrowd.projects.choices import match, not_a_choice
from metacrowd.projects.models import CONFIDENCE, Project
from metacrowd.projects.new_tasks import NewTask
from metacrowd.projects.submissions import LONGEST_MS
from metacrowd.recruitment.models import Admission, State
from metacrowd.tables.numbers import SHARE, Scale, read_numbers
from metacrowd.tables.table import rounded

MOST_WORKERS, LONGEST_NAME = 100_000, 100
BATCH = 10_000
FIELDS = ["label", "confidence", "prediction", "ms"]
REVISE = (
    f"UPDATE projects_answer SET {', '.join(f'{name} = %s' for name in FIELDS)},"
    " revision = revision + 1 WHERE id = %s"
)
ADDS = "tasks_created", "workers_added", "answers_added", "answers_changed"
COUNT = "answer_count = answer_count + %s, changes = changes + 1"


def why_not_a_worker(name: str) -> str | None:
    if not name:
        return "it has an answer but no worker."
    if len(name) > LONGEST_NAME or not name.isprintable():
        return f"a worker's id must be one line of up to {LONGEST_NAME} characters."
    return rounded(name)


@lru_cache(maxsize=4096)
def _milliseconds(seconds: str, ms: str) -> int | None:
    """No answer is refused for its time: one that cannot be read is left empty."""
    found = read_numbers([ms or seconds], None, lambda *_: None).get(ms or seconds, -1)
    return None if found < 0 else min(round(found * (1 if ms else 1000)), LONGEST_MS)


class Answers:
    """Takes a file's answers, checks them once its tasks are written, and then lands them."""

    def __init__(self, project: Project, problems: Problems, scale: Scale | None) -> None:
        self.project, self.problems, self.scale = project, problems, scale
        self.counts: Counter[str] = Counter()
        self.notes: list[str] = []
        self.names: dict[str, bool] = {}  # and whether each is simulated
        known = project.admissions.values_list("worker__name", "worker", "worker__imported")
        self.workers = {name: (pk, imported) for name, pk, imported in known.order_by("pk")}
        self.scratch = sqlite3.connect("")  # on disk, as they may not fit in memory
        self.scratch.executescript(
            f"CREATE TABLE given (task, worker, row, {', '.join(FIELDS)},"
            " PRIMARY KEY (task, worker)) WITHOUT ROWID;"
            f"CREATE TABLE ready (task, worker, old, {', '.join(FIELDS)},"
            " PRIMARY KEY (task, worker)) WITHOUT ROWID"
        )

    def taken_from(self, rows: Iterable[tuple[NewTask, Given | None]]) -> Iterator[NewTask]:
        """Keep each row's answer, and pass its task on."""
        for task, given in rows:
            if given:
                self._keep(int(task.where), task.name, given)
            yield task

    def _keep(self, row: int, task: str, given: Given) -> None:
        """A worker's later answer to a task replaces their earlier one."""
        if not given.label:
            self.counts["rows_unanswered"] += 1
        elif given.worker not in self.names and (cause := why_not_a_worker(given.worker)):
            self.problems.refuse(row, cause)
        else:
            self.names[given.worker] = given.simulated
            if len(self.names) > MOST_WORKERS:
                raise ValidationError(f"A file may have {MOST_WORKERS:,} workers.")
            self.counts["answers_replaced"] += 1
            values = task, given.worker, row, *given[1:4], _milliseconds(given.seconds, given.ms)
            self.scratch.execute("REPLACE INTO given VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    def check(self, tick: Callable[[], None]) -> None:
        bad: dict[str, dict[str, str]] = {"confidence": {}, "prediction": {}}
        levels = self._levels(self._numbers("confidence", self.scale, bad))
        shares = self._numbers("prediction", SHARE, bad)
        for batch in batches(self.scratch.execute("SELECT * FROM given"), BATCH):
            self.counts["answers_replaced"] -= len(batch)
            names = list({row[0]: None for row in batch})
            found = rows_with(
                "projects_task",
                ["name", "id", "choices"],
                "name",
                names,
                project_id=self.project.pk,
            )
            tasks = {
                name: (pk, json.loads(own or "null") or self.project.choices)
                for name, pk, own in found
            }
            stored = rows_with(
                "projects_answer",
                ["task_id", "worker_id", "id", *FIELDS],
                "task_id",
                [row[1] for row in found],
            )
            old = {row[:2]: row[2:] for row in stored}
            ready = []
            for task, worker, row, said, sure, share, ms in batch:
                if row in self.problems.refused or task not in tasks:
                    continue
                pk, choices = tasks[task]
                if not (label := match(said, choices)):
                    self.problems.refuse(row, f"the answer {not_a_choice(said, choices)}")
                elif cause := bad["confidence"].get(sure) or bad["prediction"].get(share):
                    self.problems.refuse(row, cause)
                else:
                    new = label, levels.get(sure), shares.get(share), ms
                    user, imported = self.workers.get(worker, (None, True))
                    before = old.get((pk, user))
                    if before and (before[1:] == new or (not imported and before[1] == label)):
                        self.counts["answers_unchanged"] += 1
                    elif imported:
                        ready.append((pk, worker, before and before[0], *new))
                    else:
                        self.problems.refuse(
                            row,
                            f"“{worker}” works in this project, so no file can answer for them.",
                        )
            self.scratch.executemany("INSERT INTO ready VALUES (?, ?, ?, ?, ?, ?, ?)", ready)
            tick()

    def _numbers(
        self, column: str, scale: Scale | None, bad: dict[str, dict[str, str]]
    ) -> dict[str, float]:
        def refuse(cell: str, cause: str) -> None:
            bad[column][cell] = f"the {column} {cause}"

        cells = self.scratch.execute(f"SELECT DISTINCT {column} FROM given")
        return read_numbers((cell for (cell,) in cells), scale, refuse)

    def _levels(self, numbers: dict[str, float]) -> dict[str, int]:
        """Put confidence on our five levels, from the stated scale or else the ends in the file."""
        least, most = CONFIDENCE[0], CONFIDENCE[-1]
        if not self.scale and all(least <= number <= most for number in numbers.values()):
            low, high = float(least), float(most)
        else:
            low, high = self.scale or (min(numbers.values()), max(numbers.values()))
            self.notes.append(f"Confidence from {low:g} to {high:g} was put on the scale 1 to 5.")
        if low == high:
            return dict.fromkeys(numbers, (least + most) // 2)
        step = (most - least) / (high - low)
        return {cell: int(least + (n - low) * step + 0.5) for cell, n in numbers.items()}

    def ready(self) -> Iterator[tuple[list[Any], float]]:
        """Yield the checked answers in batches, each with the share of them that it completes."""
        [(count,)] = self.scratch.execute("SELECT count(*) FROM ready")
        rows = self.scratch.execute("SELECT * FROM ready")
        for number, batch in enumerate(batches(rows, BATCH), 1):
            yield batch, min(number * BATCH / count, 1)

    def carry_on(self, counts: dict[str, int]) -> None:
        """Count what a run that died had landed, which this one has found unchanged."""
        landed = Counter({name: counts.get(name, 0) for name in ADDS})
        self.counts.update(landed)
        self.counts["answers_unchanged"] -= landed["answers_added"] + landed["answers_changed"]

    def store(self, batch: list[Any]) -> None:
        """Write a batch and count it, in the caller's transaction."""
        new = [row for row in batch if row[2] is None]
        self._count_workers(Counter(row[1] for row in new))
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        copy_rows(
            "projects_answer",
            ["project_id", "task_id", "worker_id", "revision", "answered_at", *FIELDS],
            [(self.project.pk, row[0], self.workers[row[1]][0], 0, now, *row[3:]) for row in new],
        )
        each(REVISE, [(*row[3:], row[2]) for row in batch if row[2] is not None])
        self.counts.update(answers_added=len(new), answers_changed=len(batch) - len(new))
        if connection.vendor == "postgresql":
            connection.check_constraints()  # now, and not while the tasks are locked
        added = Counter(row[0] for row in new)
        counts = sorted({(added[row[0]], row[0]) for row in batch})
        lock("projects_task", [task for _, task in counts])  # last, as workers wait for it
        for count, same in groupby(counts, itemgetter(0)):
            update("projects_task", [task for _, task in same], COUNT, count)

    def _count_workers(self, counts: Counter[str]) -> None:
        """Add the workers who are new, and count everyone's answers."""
        locked_out = make_password(None)
        users = User.objects.bulk_create(
            User(
                name=name,
                role=Role.WORKER,
                imported=True,
                simulated=self.names[name],
                password=locked_out,
            )
            for name in counts
            if name not in self.workers
        )
        standing = {"project": self.project, "state": State.IMPORTED, "seen_at": timezone.now()}
        Admission.objects.bulk_create([Admission(worker=user, **standing) for user in users], 500)
        self.workers |= {user.name: (user.pk, True) for user in users}
        each(
            "UPDATE recruitment_admission SET answer_count = answer_count + %s,"
            " work_count = work_count + %s WHERE project_id = %s AND worker_id = %s",
            [(n, n, self.project.pk, self.workers[name][0]) for name, n in counts.items()],
        )
        self.counts["workers_added"] += len(users)
