"""A worker's guesses of their score, and what they are told when their part ends."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Least

from metacrowd.database import writing
from metacrowd.pretests.memory import finished_test
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.models import Answer, Project, Status
from metacrowd.recruitment.models import TURNED_AWAY, Admission, Outcome, Part, Participant, State
from metacrowd.recruitment.pay.ledger import AMOUNTS, line_of
from metacrowd.recruitment.pay.outcomes import settle_on_closing, settle_one
from metacrowd.recruitment.places import release
from metacrowd.recruitment.prolific.service import return_url

ENDED = (*TURNED_AWAY, State.FINISHED)
LONGEST_CREDIT_MS = 5 * 60 * 1000  # for one answer: any longer, and they were away
FEWEST_SCORED = 5  # a score on fewer gold tasks would say too much about single answers


def finish(admission: Admission) -> None:
    """End an admitted worker's part. The first time, fix the score on their work.

    Their time is credited by the receipt that follows, outside the lock.
    """
    admission.state = State.FINISHED
    if admission.work_size is None:
        gold = _answers(admission).filter(task__in_test=False).exclude(task__gold="")
        found = gold.aggregate(all=Count("pk"), right=Count("pk", filter=Q(label=F("task__gold"))))
        admission.work_size = admission.work_count
        admission.work_gold, admission.work_right = found["all"], found["right"]
        if admission.work_size >= FEWEST_SCORED and (found["all"] or admission.test_size):
            admission.guess_due = Part.WORK
    admission.save()
    settle_one(admission)  # first, as it asks whether their share was still held
    release(admission)
    admission.save(update_fields=["reserved_until", "gold_given"])


def credit_time(admission: Admission) -> None:
    """Add up the time spent on answers, and on every memory test taken for this project."""
    spent = Sum(Least("ms", LONGEST_CREDIT_MS), filter=Q(ms__isnull=False), default=0)
    ms = _answers(admission).aggregate(ms=spent)["ms"]
    for test in MemoryTest.objects.filter(worker=admission.worker_id, project=admission.project_id):
        ms += test.studied * test.word_ms + test.words.aggregate(ms=spent)["ms"]
    admission.seconds = round(ms / 1000)


def credit_everyone(project_id: int) -> None:
    """The job that follows closing, for the workers who are away and may never come back."""
    if closed := Project.objects.filter(pk=project_id, status=Status.CLOSED).first():
        settle_on_closing(closed)
    away = Admission.objects.filter(project_id=project_id, worker__deleted=False)
    away = away.exclude(state=State.IMPORTED)
    for admission in away.filter(Q(seconds=None) | ~Q(state__in=ENDED)):
        credit_time(admission)
        with writing():
            away.filter(pk=admission.pk).update(seconds=admission.seconds)


def _memory_test(admission: Admission) -> MemoryTest | None:
    return None if admission.memory_accuracy is None else finished_test(admission.worker_id)


def _answers(admission: Admission) -> QuerySet[Answer]:
    return Answer.objects.filter(project=admission.project_id, worker=admission.worker_id)


def wanted_guess(admission: Admission, project: Project) -> dict[str, Any] | None:
    if not admission.guess_due:
        return None
    of_test = admission.guess_due == Part.TEST
    return {
        "about": admission.guess_due,
        "out_of": admission.test_size if of_test else admission.work_size,
        "needed": admission.state == State.TESTING and project.max_self_error is not None,
    }


def take_guess(admission: Admission, project: Project, about: str, right: int | None) -> None:
    """Store a guess, or a refusal to make one. One that is not due, such as a retry, is ignored."""
    if admission.guess_due != about or not (wanted := wanted_guess(admission, project)):
        return
    if right is None and wanted["needed"]:
        raise ValidationError({"guess": "This project needs a guess before it can decide."})
    if right is not None and right > wanted["out_of"]:
        raise ValidationError({"guess": f"There were only {wanted['out_of']} tasks."})
    setattr(admission, f"{about}_guess", right)
    admission.guess_due = ""
    admission.save(update_fields=[f"{about}_guess", "guess_due"])


def has_ended(admission: Admission, project: Project) -> bool:
    return admission.state in ENDED or project.status == Status.CLOSED


def final_score(admission: Admission, project: Project) -> dict[str, Any] | None:
    """Return a worker's scores once their part has ended, and they have made any guess."""
    if admission.guess_due or not has_ended(admission, project):
        return None
    memory = _memory_test(admission)
    scored = (admission.work_gold or 0) >= FEWEST_SCORED
    return {
        "test_right": admission.test_right,
        "test_size": admission.test_size,
        "test_guess": admission.test_guess,
        "work_right": admission.work_right if scored else None,
        "work_gold": admission.work_gold if scored else None,
        "work_guess": admission.work_guess,
        "work_size": admission.work_size,
        "memory_accuracy": memory.accuracy if memory else None,
        "auroc2": memory.auroc2 if memory and memory.shows_auroc2 else None,
    }


def receipt(admission: Admission, project: Project) -> dict[str, Any] | None:
    """Return the time credited, the pay and the completion code, once a worker's part has ended.

    A code that has been given stays good, whatever becomes of the worker or the project.
    """
    if not (admission.code_given or has_ended(admission, project)):
        return None
    before = admission.seconds, admission.code_given
    credit_time(admission)
    admission.code_given = project.gives_codes or admission.code_given
    if before != (admission.seconds, admission.code_given):
        with writing():
            admission.save(update_fields=["seconds", "code_given"])
    if has_ended(admission, project) and admission.outcome != Outcome.COMPLETED:
        settle_one(admission)
    line = line_of(admission)
    pay = line and {name: str(getattr(line, name)) for name in AMOUNTS}
    return {
        "seconds": admission.seconds,
        "pay": pay and pay | {"currency": project.currency},
        **_way_back(admission),
    }


def _way_back(admission: Admission) -> dict[str, str | None]:
    """Someone from Prolific gets the study's code for their ending, in place of their own."""
    rows = Participant.objects.select_related("project__prolific")
    if not (participant := rows.filter(admission=admission).first()):
        own = admission.completion_code if admission.code_given else None
        return {"completion_code": own, "return_url": None}
    code = getattr(participant.project.prolific, f"{participant.sent_as}_code", None)
    return {"completion_code": code, "return_url": code and return_url(code)}
