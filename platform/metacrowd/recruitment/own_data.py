"""All that the site holds about a worker: handing it to them, and deleting it."""

import secrets
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from metacrowd.accounts.models import User, new_secret
from metacrowd.database import batches, lock, writing
from metacrowd.jobs.queue import enqueue
from metacrowd.pretests.models import MemoryTest, Phase
from metacrowd.projects.models import Answer, Status
from metacrowd.projects.wanting import plan_again
from metacrowd.recruitment.ending import credit_time, final_score, receipt
from metacrowd.recruitment.models import TURNED_AWAY, Admission, Participant, Remnant, State
from metacrowd.recruitment.pay.ledger import line_of
from metacrowd.recruitment.pay.outcomes import settle_one
from metacrowd.recruitment.places import release
from metacrowd.recruitment.prolific.ids import mark_of

PERSONAL = [
    *("age", "gender", "browser", "network", "twin", "likeness", "seconds", "code_given"),
    "outcome",
    *("memory_accuracy", "auroc2", "memory_flag", "test_guess", "work_guess", "guess_due"),
]


def admissions_of(worker: User) -> list[Admission]:
    return list(worker.admissions.select_related("project", "consent").order_by("-seen_at"))


def shown_memory_test(worker: User, admissions: list[Admission]) -> MemoryTest | None:
    """Return the memory test, unless the worker has yet to end the first project that uses it."""
    users = [a for a in admissions if a.project.has_memory_test]
    if users and not any(final_score(a, a.project) for a in users):
        return None
    return worker.memory_tests.filter(current=True, phase=Phase.DONE).first()


def own_data(worker: User) -> dict[str, Any]:
    """Leave out which answers were right, and the scores of a project that is still under way."""
    admissions = admissions_of(worker)
    scored = shown_memory_test(worker, admissions) is not None
    tests = worker.memory_tests.order_by("pk")
    return {
        "name": worker.name,
        "created_at": worker.created_at,
        "memory_tests": [_memory_test(test, scored or not test.current) for test in tests],
        "projects": [_project(admission) for admission in admissions],
        "invitations": list(worker.invites.values("project__name", "note", "used_at")),
    }


def _memory_test(test: MemoryTest, scored: bool) -> dict[str, Any]:
    judged = test.words.exclude(said_old=None).order_by("pk")
    return {
        "language": test.language,
        "started_at": test.started_at,
        "finished_at": test.finished_at,
        "accuracy": test.accuracy if scored else None,
        "auroc2": test.auroc2 if scored else None,
        "answers": list(judged.values("word", "said_old", "confidence", "ms")),
    }


def _project(admission: Admission) -> dict[str, Any]:
    project, consent = admission.project, admission.consent
    score = final_score(admission, project)
    answers = project.answers.filter(worker=admission.worker_id).order_by("pk")
    reports = project.leases.filter(worker=admission.worker_id).order_by("pk")
    # Before the end, when a worker was admitted would tell the test's tasks from the others.
    decisions = admission.decisions.order_by("pk").values("at", "state") if score else []
    participant = Participant.objects.filter(admission=admission).first()
    at_work = admission.state in (State.TESTING, State.ADMITTED)
    return {
        "name": project.name,
        "question": project.question,
        "state": "working" if at_work else admission.state,
        "consented_at": admission.consented_at,
        "consent": consent and {n: getattr(consent, n) for n in ("version", "text", "facts")},
        "age": admission.age,
        "gender": admission.gender or None,
        "prolific_id": participant and participant.participant_id,
        "marks": {"browser": admission.browser, "network": admission.network},
        "decisions": list(decisions),
        "score": score,
        "receipt": receipt(admission, project),
        "answers": _answers(answers),
        "reports": list(reports.exclude(report="").values_list("report", flat=True)),
    }


def _answers(answers: QuerySet[Answer]) -> Iterator[Any]:
    """Read them a few at a time, so that no query stays open while a slow reader downloads."""
    for some in batches(answers.values_list("pk", flat=True)):
        found = Answer.objects.filter(pk__in=some).order_by("pk")
        yield from found.values("label", "confidence", "prediction", "ms", "answered_at")


def delete_data(worker: User) -> list[Remnant]:
    """Leave only the worker's answers, under a name that nobody can sign in to.

    Returns what was kept of paid work, with the codes by which they can still claim it.
    """
    kept = []
    with writing():
        involved = Admission.objects.filter(Q(worker=worker) | Q(twin=worker))
        lock("recruitment_admission", list(involved.values_list("pk", flat=True)))
        lock("accounts_user", [worker.pk])  # as the memory test does, before its own rows
        for admission in worker.admissions.order_by("pk"):
            kept.append(_keep_remnant(admission))
            _anonymise(admission)
            reports = admission.project.leases.filter(worker=worker).exclude(report="")
            reports.update(report="(deleted)")
        Admission.objects.filter(twin=worker).update(twin=None)
        for rows in (worker.memory_tests, worker.invites, worker.tokens):
            rows.all().delete()
        worker.name, worker.deleted = f"deleted-{secrets.token_hex(5)}", True
        worker.link_secret, worker.last_login = new_secret(), None
        worker.set_unusable_password()  # a new one, which ends every session
        worker.save()
        enqueue("forget_sessions", worker.pk)
    return [remnant for remnant in kept if remnant.completion_code]


def _keep_remnant(admission: Admission) -> Remnant:
    remnant = Remnant(project=admission.project)
    if admission.state == State.BLOCKED:
        remnant.blocked_browser = admission.browser
    credit_time(admission)
    if admission.project.status == Status.CLOSED:
        settle_one(admission)
    if admission.project.paid and (
        admission.answer_count or admission.seconds or admission.outcome
    ):
        remnant.completion_code = admission.completion_code
        remnant.answer_count, remnant.seconds = admission.answer_count, admission.seconds
        if line := line_of(admission):
            remnant.fixed, remnant.by_prolific = line.fixed, line.by_prolific
            if line.earned > line.by_prolific:  # even if it is paid, as that can be cancelled
                remnant.participant_id = line.participant_id
    if claim := Participant.objects.filter(admission=admission).first():
        remnant.participant_mark = mark_of(admission.project, claim.participant_id)
        remnant.verified = claim.verified
    if remnant.blocked_browser or remnant.completion_code or (claim and claim.verified):
        remnant.save()
    return remnant


def _anonymise(admission: Admission) -> None:
    release(admission)
    if admission.auroc2 is not None and admission.answer_count:  # the latest fit leans on it
        transaction.on_commit(partial(plan_again, admission.project_id), robust=True)
    if admission.project.budget_money:
        enqueue("decide", admission.project_id)  # which shares out what was kept for them
    admission.decisions.all().delete()
    Participant.objects.filter(admission=admission).delete()
    blank = Admission(outcome="")
    for name in PERSONAL:
        setattr(admission, name, getattr(blank, name))
    if admission.state not in TURNED_AWAY:
        admission.state = State.FINISHED if admission.work_count else State.SCREENED_OUT
    admission.completion_code, admission.reason = "", "Deleted their data."
    admission.save()
