"""The trials of a project's pre-tests, as a table that `metacrowd score` reads."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import TextChoices

from metacrowd.database import batches
from metacrowd.pretests.memory import CHOICES
from metacrowd.pretests.models import MemoryTrial, Phase
from metacrowd.projects.models import Answer, Lease, Project
from metacrowd.results.exports import Table
from metacrowd.tables.cells import Row

HEADER = ["worker", "test", "trial", "task", "label", "truth", "correct", "confidence", "ms"]
HEADER += ["guess", "flag", "simulated"]
WORKERS, SKIPPED = 50, "skipped"


class Test(TextChoices):
    MEMORY = "memory"
    PERFORMANCE = "performance"


def trials_table(project: Project, only: str = "") -> Table:
    """Each worker's trials in the order asked, from both tests or `only` one."""
    return HEADER, _rows(project, [test for test in Test.values if only in ("", test)])


def _rows(project: Project, tests: list[str]) -> Iterator[Row]:
    people = project.admissions.filter(worker__imported=False).order_by("worker")
    tasks = list(project.tasks.filter(in_test=True).values_list("pk", flat=True))
    fields = ["worker", "worker__name", "worker__simulated", "test_guess", "test_size"]
    for ids in batches(people.values_list("worker", flat=True), WORKERS):
        found = defaultdict(list)
        for test in tests:
            trials = _memory(ids) if test == Test.MEMORY else _performance(ids, tasks)
            for worker, *trial in trials:
                found[worker, test].append(trial)
        for worker, name, simulated, right, size in people.filter(worker__in=ids).values_list(
            *fields
        ):
            for test in tests:
                guessed = test == Test.PERFORMANCE and right is not None and size
                guess = right / size if guessed else None
                for n, (task, label, truth, confidence, ms, flag) in enumerate(
                    found[worker, test], 1
                ):
                    given = label, truth, label == truth, confidence, ms
                    yield name, test, n, task, *given, guess, flag or None, simulated


def _memory(workers: list[int]) -> Iterator[tuple[Any, ...]]:
    """Only the test that counts, and only once it is done: until then its key is a secret."""
    trials = MemoryTrial.objects.filter(
        test__worker__in=workers, test__current=True, test__phase=Phase.DONE
    )
    fields = ["test__worker", "word", "said_old", "old", "confidence", "ms", "test__flag"]
    for worker, word, said_old, old, *rest in trials.order_by("pk").values_list(*fields):
        yield worker, word, CHOICES[not said_old], CHOICES[not old], *rest


def _performance(workers: list[int], tasks: list[int]) -> Iterator[tuple[Any, ...]]:
    """A lease that was closed with no answer is a skip, which admission counts as wrong."""
    theirs = {"worker__in": workers, "task__in": tasks}
    leases = Lease.objects.filter(closed=True, **theirs).order_by("pk")
    trials: dict[tuple[int, str], tuple[Any, ...]] = {
        (worker, task): (worker, task, None, truth, None, None, SKIPPED)
        for worker, task, truth in leases.values_list("worker", "task__name", "task__gold")
    }
    answers = Answer.objects.filter(**theirs).order_by("pk")
    for row in answers.values_list(
        "worker", "task__name", "label", "task__gold", "confidence", "ms"
    ):
        trials[row[:2]] = (*row, None)
    return iter(trials.values())
