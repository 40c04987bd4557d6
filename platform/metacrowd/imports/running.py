"""The job that lands an import whole, or not at all. It is safe to cut short and run again."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db.models import F
from django.utils import timezone

from metacrowd.database import analyze, copy_rows, sql, writing, writing_one_of_many
from metacrowd.imports.answers import Answers
from metacrowd.imports.gold import Draw, note_gold_column
from metacrowd.imports.labels import as_choices, labels_in, refuse_to_take_choices
from metacrowd.imports.models import Import, State
from metacrowd.imports.reading import Options, Problems, Reading
from metacrowd.imports.roles import Kind
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.chores import refuse_during_chore
from metacrowd.projects.editing import locked
from metacrowd.projects.images import discard_unused, store_image
from metacrowd.projects.importing import BATCH, in_batches
from metacrowd.projects.landing import Added, Landing, next_task_id
from metacrowd.projects.models import Project
from metacrowd.projects.wanting import plan_again, release
from metacrowd.results.models import Event
from metacrowd.results.webhooks.events import announce
from metacrowd.web.errors import printable

MOST_ATTEMPTS = 3
STOPPED = "The import was stopped."
BROKE = "The server failed three times on this import. Its log has the cause."
GONE = "The file is no longer kept. Upload it again."


class _OvertakenError(Exception):
    """Another run has the import now, or it has been deleted."""


def open_upload(upload: Import) -> IO[bytes]:
    if not default_storage.exists(upload.path):
        raise ValidationError(GONE)
    return default_storage.open(upload.path)


def run_import(import_id: int) -> None:
    with writing():
        running = Import.objects.filter(pk=import_id, state=State.RUNNING)
        running.update(turn=F("turn") + 1, attempts=F("attempts") + 1)
        upload = running.select_related("project").first()
    if upload:
        with suppress(_OvertakenError):
            _Run(upload).run()


class _Run:
    def __init__(self, upload: Import) -> None:
        self.upload, self.project, self.problems = upload, upload.project, Problems()
        self.row = Import.objects.filter(pk=upload.pk, turn=upload.turn, state=State.RUNNING)
        self.next_tick = 0.0

    @property
    def is_published(self) -> bool:
        return self.upload.held_from is not None

    def run(self) -> None:
        if not self.is_published or self.project.hidden_from is not None:
            try:
                if not self.is_published:
                    self._take_back()
                if self.upload.attempts > MOST_ATTEMPTS:
                    raise ValidationError(BROKE)
                with open_upload(self.upload) as file:
                    self._land(file, Options(**self.upload.options))
            except ValidationError as error:
                self._fail(printable(" ".join(error.messages)))
        while self.is_published:
            with self._step():
                self._release()

    def _fail(self, error: str) -> None:
        self.upload.error = error
        if self.is_published:
            with self._step(error=error):
                self._save_problems()
                self._let_go()
        else:
            self._take_back()
            with self._step(error=error):
                self._save_problems()
                self._end()

    @contextmanager
    def _step(self, *, may_stop: bool = False, **fields: Any) -> Iterator[None]:
        """Open a transaction, if this run still has the import."""
        with writing_one_of_many():
            if not self.row.update(touched_at=timezone.now(), **fields):
                raise _OvertakenError
            if may_stop and not self.is_published and self.row.filter(stopping=True).exists():
                raise ValidationError(STOPPED)
            yield

    def _tick(self, **fields: Any) -> None:
        if time.monotonic() > self.next_tick:
            with self._step(may_stop=True, **fields):
                self.next_tick = time.monotonic() + 1

    def _choices(self, options: Options) -> list[str]:
        """Read the whole file for its labels, since it may be sorted by them."""

        def ticking(rows: Iterator[Any]) -> Iterator[Any]:
            for row in rows:
                self._tick()
                yield row

        with open_upload(self.upload) as file:
            reading = Reading(file, options, self.project.choices, lambda _, p: p, Problems())
            return as_choices(labels_in(ticking(reading.rows())))

    def _land(self, file: IO[bytes], options: Options) -> None:
        def store(image: IO[bytes], shown: str) -> str:
            self._tick(progress=0.9 * reading.table.done())
            return store_image(self.project.pk, image, shown)

        reading = Reading(file, options, self.project.choices, store, self.problems)
        layout, table = reading.layout, reading.table
        reading.check()
        with self._step(may_stop=True):
            refuse_during_chore(project := locked(self.project))
            project.hidden_from = next_task_id(project)
            project.save(update_fields=["hidden_from"])
        notes = []
        if options.take_choices and not self.is_published:
            refuse_to_take_choices(project)
            project.choices = self._choices(options)  # saved only with the tasks
            notes.append(f"The choices are now: {', '.join(project.choices)}.")
        of_tasks = layout.kind == Kind.TASKS
        landing = Landing(
            project, self.problems.refuse, self.problems.leave_out if of_tasks else None
        )
        landing.extra_columns |= dict.fromkeys(reading.kept_columns)
        for name in reading.gold_columns:
            note_gold_column(project, name, options.gold_means)
        answers = Answers(project, self.problems, options.scale)
        draw = (
            Draw(options.gold_rows, options.gold_seed, landing, self.problems)
            if options.gold_rows
            else None
        )
        for batch in in_batches(answers.taken_from(reading.rows())):
            with self._step(may_stop=True, progress=(0.95 if of_tasks else 0.6) * table.done()):
                (draw or landing).add(batch)
        if draw:
            with self._step(may_stop=True):
                notes.append(f"Drawn as gold: {draw.finish():,}.")
        answers.check(self._tick)
        if (refused := len(self.problems.refused)) and not options.skip_problems:
            raise ValidationError(
                f"{refused:,} {'row has a problem' if refused == 1 else 'rows have problems'}."
            )
        if landing.added == Added() or not (of_tasks or answers.names):
            raise ValidationError(f"The file holds no {layout.kind}.")
        notes += reading.notes + answers.notes
        if unused := reading.source.table_name and reading.source.unused:
            notes.append(f"Images that no row names, and that were left out: {unused:,}.")
        if landing.added.created > BATCH:
            analyze("projects_task")
        if of_tasks:
            with self._step(may_stop=True, notes=notes):
                self._publish(landing)
                self._finish({f"tasks_{name}": n for name, n in asdict(landing.added).items()})
        else:
            self._land_answers(landing, answers, notes)

    def _publish(self, landing: Landing) -> None:
        landing.publish(project := locked(self.project))
        if project.choices != landing.project.choices:
            landing.project.save(update_fields=["choices"])
        if not self.is_published:
            self.upload.held_from = landing.first
            self.row.update(held_from=landing.first)

    def _land_answers(self, landing: Landing, answers: Answers, notes: list[str]) -> None:
        """Publish the tasks, and add the answers in short transactions, so that no worker waits.

        There is no way back from here. `hidden_from` hides nothing now, but keeps the project as it
        is, and tells the next run after one that died that there are answers still to add.
        """
        answers.counts["tasks_created"] = landing.added.created
        if self.is_published:
            answers.carry_on(self.upload.counts)
            notes = self.upload.notes
        with self._step(may_stop=True, notes=notes):
            self._publish(landing)
            Project.objects.filter(pk=self.project.pk).update(
                hidden_from=next_task_id(self.project)
            )
            self._count(answers.counts)
        for batch, share in answers.ready():
            with self._step(progress=0.6 + 0.39 * share):
                answers.store(batch)
                self._count(answers.counts)
        if answers.counts["answers_added"] >= 1000:
            analyze("projects_answer")
        with self._step():
            self._let_go()
            self._finish(answers.counts)

    def _let_go(self) -> None:
        Project.objects.filter(pk=self.project.pk).update(hidden_from=None)
        enqueue("decide", self.project.pk)

    def _count(self, counts: Mapping[str, int]) -> None:
        self.upload.counts = {name: count for name, count in counts.items() if count}
        self.row.update(counts=self.upload.counts)

    def _finish(self, counts: Mapping[str, int]) -> None:
        self._count(counts)
        self._save_problems()
        self._release()

    def _release(self) -> None:
        """Let the next batch of published tasks be handed out."""
        project, first = locked(self.project), self.upload.held_from
        held = project.tasks.filter(pk__gte=first).order_by("pk").values_list("pk", flat=True)
        ids = [] if project.is_draft else list(held[:BATCH])
        if ids:
            release(project, ids[0], ids[-1])
        self.upload.held_from = ids[-1] + 1 if len(ids) == BATCH else None
        self.row.update(held_from=self.upload.held_from)
        if self.upload.held_from is None:
            if project.answer_limit is not None and not project.is_draft:
                plan_again(project.pk)
            self._end()

    def _take_back(self) -> None:
        """Delete what this run, or one that died, has written while hidden."""
        project = Project.objects.filter(pk=self.project.pk)
        while (first := project.values_list("hidden_from", flat=True).first()) is not None:
            with self._step():
                if not sql(
                    "DELETE FROM projects_task WHERE id IN (SELECT id FROM projects_task"
                    " WHERE project_id = %s AND id >= %s ORDER BY id LIMIT %s) RETURNING id",
                    *(self.project.pk, first, BATCH),
                ):
                    project.update(hidden_from=None)

    def _save_problems(self) -> None:
        rows = [(self.upload.pk, *one.values()) for one in self.problems.listed()]
        copy_rows("imports_problem", ["upload_id", '"row"', "cause", "serious"], rows)

    def _end(self) -> None:
        upload = self.upload
        state = State.FAILED if upload.error else State.DONE
        if state == State.FAILED or self.problems.refused:
            discard_unused(self.project.pk)
        self.row.update(state=state, progress=1)
        data = {"import": upload.pk, "name": upload.name, "state": state, "counts": upload.counts}
        announce(self.project, Event.IMPORT, data)
