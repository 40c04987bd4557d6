"""The word-recognition test of Nili Ahmadabadi et al., section 5.1.

Half of a list of words is shown one by one. Then each word of the list is judged old or new, with
a confidence and with no feedback.
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from metacrowd.accounts.models import User
from metacrowd.database import insert, lock, writing
from metacrowd.jobs.queue import enqueue
from metacrowd.jobs.registry import SITE
from metacrowd.pretests.flags import flag_run
from metacrowd.pretests.models import MemoryTest, MemoryTrial, Phase
from metacrowd.pretests.scores import score
from metacrowd.pretests.word_lists import PRACTICE, words_of
from metacrowd.projects.memory_setup import languages, memory_setup
from metacrowd.projects.models import MemorySetup, Project
from metacrowd.projects.submissions import (
    ANSWERED,
    NOT_YOURS,
    Card,
    RefusedError,
    Submission,
    chosen,
    keep_each,
)

CHOICES = ["old", "new"]


def finished_test(worker_id: int) -> MemoryTest | None:
    return MemoryTest.objects.filter(worker_id=worker_id, current=True, phase=Phase.DONE).first()


def prepare_test(
    worker_id: int, project: Project | None = None, language: str | None = None
) -> MemoryTest:
    """Return a worker's test. Until it begins, it takes this project's language and credit."""
    language = language or (project.language if project else None)
    with writing():
        lock("accounts_user", [worker_id])  # two tabs may start at once
        if User.objects.filter(pk=worker_id, deleted=True).exists():
            raise PermissionDenied("Your data has been deleted.")
        test = MemoryTest.objects.filter(worker_id=worker_id, current=True).first()
        if test and test.studied:
            return test
        project = project or (test.project if test else None)
        if not test or language not in (None, test.language):
            MemoryTest.objects.filter(worker_id=worker_id, current=True).delete()
            test = start_test(worker_id, language or "en", memory_setup(), random.SystemRandom())
        test.project = project
        test.save(update_fields=["project"])
        return test


def start_test(worker_id: int, language: str, setup: MemorySetup, rng: random.Random) -> MemoryTest:
    """Draw a fresh list, with words from earlier attempts only as a last resort."""
    met = Counter(
        MemoryTrial.objects.filter(test__worker_id=worker_id).values_list("word", flat=True)
    )
    pool = words_of(language)
    pool = sorted(rng.sample(pool, len(pool)), key=lambda word: met[word])
    words = rng.sample(pool[: setup.length], setup.length)
    old = rng.sample(words, setup.length // 2)
    test = MemoryTest.objects.create(
        worker_id=worker_id,
        language=language,
        practice_words=pool[setup.length :][:PRACTICE],
        study_words=old,
        word_ms=setup.word_ms,
    )
    trials = [{"test_id": test.pk, "word": word, "old": word in old} for word in words]
    insert("pretests_memorytrial", trials)
    return test


def set_test_aside(worker_id: int) -> None:
    """Replace an attempt that has begun with a fresh one, in the same language."""
    lock("accounts_user", [worker_id])
    test = MemoryTest.objects.filter(worker_id=worker_id, current=True, studied__gt=0).first()
    if not test:
        raise ValidationError("This worker has no attempt at the memory test to set aside.")
    test.current = False
    test.save(update_fields=["current"])
    prepare_test(worker_id, test.project, test.language if test.language in languages() else None)


def take_test(
    worker: User,
    submissions: Sequence[Submission] = (),
    *,
    studied: int = 0,
    attempt: int | None = None,
    project: int | None = None,
    language: str | None = None,
    want: int = 0,
) -> dict[str, Any]:
    """Start or resume a worker's test, store what they send, and say what comes next.

    `studied` is how many study words they have been shown. Those are never sent again. With
    `attempt`, it counts only for that one: a browser may remember it from before a retake.
    """
    with writing():
        joined = Project.objects.filter(pk=project or 0, admissions__worker=worker).first()
        test = prepare_test(worker.pk, joined, language)
        if attempt in (None, test.pk):
            test.studied = min(max(test.studied, studied), len(test.study_words))
        if test.phase == Phase.STUDY and test.studied == len(test.study_words):
            test.phase = Phase.JUDGING
        trials = {trial.pk: trial for trial in test.words.order_by("pk")}
        leased = {} if test.phase == Phase.STUDY else trials
        refused = keep_each(submissions, lambda one: _judge(leased.get(one.lease), one))
        left = [trial for trial in trials.values() if trial.said_old is None]
        if test.phase == Phase.JUDGING and not left:
            _finish(test, list(trials.values()))
        test.save()
    asked = left[:want] if test.phase == Phase.JUDGING else []
    return {
        "state": test.phase,
        "attempt": test.pk,
        "language": test.language,
        "practice": [] if test.studied else test.practice_words,
        "study": test.study_words[test.studied :],
        "studied": test.studied,
        "word_ms": test.word_ms,
        "tasks": [Card(lease=trial.pk, posts=[trial.word], choices=CHOICES) for trial in asked],
        "refused": refused,
        "answered": len(trials) - len(left),
        "total": len(trials),
    }


def _judge(trial: MemoryTrial | None, submission: Submission) -> None:
    if trial is None:
        raise RefusedError(NOT_YOURS)
    if submission.skip:
        raise RefusedError("skip: Every word needs an answer. Guess if you must.")
    given = chosen(submission, CHOICES) == "old", submission.confidence
    if trial.said_old is None:
        (trial.said_old, trial.confidence), trial.ms = given, submission.ms
        trial.save(update_fields=["said_old", "confidence", "ms"])
    elif given != (trial.said_old, trial.confidence):
        raise RefusedError(ANSWERED)


def _finish(test: MemoryTest, trials: list[MemoryTrial]) -> None:
    counts = [(t.said_old == t.old, t.confidence, 1) for t in trials if t.confidence]
    for name, value in score(counts).items():
        setattr(test, name, value)
    test.phase, test.finished_at = Phase.DONE, timezone.now()
    test.flag = flag_run(test, trials, test.finished_at - test.started_at)
    enqueue("score_memory_tests", SITE)
