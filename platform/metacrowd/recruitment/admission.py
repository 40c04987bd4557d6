"""Deciding on a worker: by the filters, in a round, or by hand. Each decision is recorded."""

from dataclasses import asdict
from datetime import timedelta
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.pretests.memory import finished_test, set_test_aside
from metacrowd.pretests.models import ProjectScore
from metacrowd.pretests.performance import performance_score
from metacrowd.projects.models import Project, Recruiting, Status
from metacrowd.projects.wanting import plan_again
from metacrowd.recruitment.ending import credit_time
from metacrowd.recruitment.filters import Filters, judge
from metacrowd.recruitment.models import HOLDS_A_PLACE, TURNED_AWAY, Admission, Part, State
from metacrowd.recruitment.pay.outcomes import settle_one
from metacrowd.recruitment.places import (
    RESERVED_FOR,
    RESERVED_WHILE_AWAY,
    hold_intake,
    places_left,
    release,
    reserve,
    within_budget,
)

BY_HAND = {
    "admit": State.ADMITTED,
    "pause": State.PAUSED,
    "screen-out": State.SCREENED_OUT,
    "block": State.BLOCKED,
}
SCORES = ["memory_accuracy", "auroc2", "memory_flag", "test_right", "test_size", "test_guess"]
NO_PLACE = "No place was left."
OVER_BUDGET = "The budget of “{}” cannot cover what this worker could then earn. Raise it first."


def screen(admission: Admission, project: Project) -> bool:
    """Decide on a worker who is being tested, if it can be done yet.

    Returns whether the memory test is still to be taken. Online, whoever fails it is spared the
    other test. Offline they are not, since the filters may change before the round.
    """
    filters, online = Filters.of(project), project.recruiting == Recruiting.ONLINE
    if project.has_memory_test:
        if not (memory := finished_test(admission.worker_id)):
            return True
        admission.memory_accuracy, admission.auroc2 = memory.accuracy, memory.auroc2
        admission.memory_flag = memory.flag
    spared = online and _verdict(admission, project)[0] == State.SCREENED_OUT
    if project.has_performance_test and admission.test_size is None and not spared:
        if not (performance := performance_score(project, admission.worker_id)):
            return False
        admission.test_right, admission.test_size = performance
        admission.guess_due = Part.TEST
        admission.save()
    if admission.guess_due == Part.TEST and filters.max_self_error is not None:
        return False
    state, reason = _verdict(admission, project)
    if not online:
        _record(admission, project, State.WAITING, "Waits for the next round.")
    elif state != State.ADMITTED or _take_place(admission, project, RESERVED_FOR):
        _record(admission, project, state, reason)
    else:
        _record(admission, project, State.SCREENED_OUT, f"{NO_PLACE} {reason}")
    return False


def _verdict(admission: Admission, project: Project) -> tuple[State, str]:
    if project.study or project.memory_only:
        return State.ADMITTED, "A study measures everyone, and turns nobody away."
    return judge(admission, Filters.of(project))


def _take_place(admission: Admission, project: Project, reserved_for: timedelta) -> bool:
    if project.max_workers is not None:
        hold_intake(project)
        if not places_left(project):
            return False
    return not project.has_shares or reserve(admission, project, timezone.now() + reserved_for) > 0


def ranked(project: Project, waiting: QuerySet[Admission]) -> list[tuple[Admission, State, str]]:
    """Judge volunteers by today's filters, best first: by accuracy, then AUROC2, then arrival."""
    rows = sorted(waiting, key=lambda a: (-(a.test_accuracy or 0), -(a.auroc2 or 0), a.pk))
    return [(admission, *_verdict(admission, project)) for admission in rows]


def admit_best(project: Project, count: int, by: User, *, dismiss_rest: bool = False) -> int:
    """Admit up to `count` waiting volunteers who pass, and return how many that was.

    A flagged run goes on waiting for a decision of its own.
    """
    with writing():
        waiting = project.admissions.select_for_update(no_key=True).filter(state=State.WAITING)
        admitted = 0
        for admission, state, reason in ranked(project, waiting.order_by("pk")):
            passes = state == State.ADMITTED
            if passes and admitted < count and _take_place(admission, project, RESERVED_WHILE_AWAY):
                admitted += 1
                _record(admission, project, state, f"Number {admitted} in its round. {reason}", by)
            elif dismiss_rest and state != State.WAITING:
                reason = f"{NO_PLACE} {reason}" if passes else reason
                _record(admission, project, State.SCREENED_OUT, reason, by)
    return admitted


def decide_by_hand(admission: Admission, state: State, by: User, note: str = "") -> Admission:
    """Overrule the filters, and the cap too."""
    with writing():
        admission = Admission.objects.select_for_update(no_key=True).get(pk=admission.pk)
        project = admission.project
        if admission.state == State.IMPORTED:
            raise ValidationError("This worker is known only from a file, and cannot take part.")
        if admission.worker.deleted:
            raise ValidationError("This worker has deleted their data, and cannot come back.")
        if state == State.PAUSED and admission.state not in HOLDS_A_PLACE:
            raise ValidationError("Only a worker who has been admitted can be paused.")
        if state == State.ADMITTED and admission.set_aside:
            admission.gold_right = admission.gold_wrong = 0  # or the next gold would pause them
        if state in (State.ADMITTED, State.BLOCKED):
            _set_aside(admission, state == State.BLOCKED)
        if state == State.ADMITTED and project.has_shares:
            reserve(admission, project, timezone.now() + RESERVED_WHILE_AWAY)
        with within_budget(project, OVER_BUDGET.format(project.name)):
            _record(admission, project, state, f"{state.label} by {by.name}. {note}".strip(), by)
    return admission


def turn_away(admission: Admission, project: Project, reason: str) -> None:
    _record(admission, project, State.SCREENED_OUT, reason)


def pause_for_errors(admission: Admission, project: Project) -> None:
    """Pause a worker whom the gold puts clearly below the bar. Their tasks get fresh answers."""
    right, trials = admission.gold_right, admission.gold_right + admission.gold_wrong
    _set_aside(admission, True)
    reason = f"{right} of {trials} gold tasks right is clearly below {project.accuracy_needed:.0%}."
    _record(admission, project, State.PAUSED, reason)


def _set_aside(admission: Admission, aside: bool) -> None:
    if admission.set_aside != aside:
        admission.set_aside = aside
        # After the commit, since an edit locks the project before the tasks that a worker holds.
        transaction.on_commit(partial(plan_again, admission.project_id), robust=True)


def allow_retake(worker: User, by: User) -> None:
    """Give a worker a fresh memory test, and another chance wherever the last one held them up."""
    with writing():
        held_up = worker.admissions.select_for_update(no_key=True, of=["self"]).filter(
            state__in=[State.WAITING, State.SCREENED_OUT], memory_accuracy__isnull=False
        )
        admissions = list(held_up.exclude(project__status=Status.CLOSED).order_by("pk"))
        set_test_aside(worker.pk)
        for admission in sorted(admissions, key=lambda one: one.project_id):  # it may lock each
            memory_alone = Filters(None, Filters.of(admission.project).min_auroc2, None)
            last = admission.decisions.order_by("pk").last()
            by_hand = last and last.by_id and admission.state == State.SCREENED_OUT
            if judge(admission, memory_alone)[0] != State.ADMITTED and not by_hand:
                reason = f"Allowed another memory test by {by.name}."
                with within_budget(admission.project, OVER_BUDGET.format(admission.project.name)):
                    _record(admission, admission.project, State.TESTING, reason, by)


def _record(
    admission: Admission, project: Project, state: State, reason: str, by: User | None = None
) -> None:
    admission.state, admission.reason, admission.decided_at = state, reason, timezone.now()
    if state != State.ADMITTED:
        release(admission)
    if state in (*TURNED_AWAY, State.WAITING, State.PAUSED):
        credit_time(admission)
    admission.save()
    if state == State.SCREENED_OUT:
        settle_one(admission)
    if state in TURNED_AWAY and project.budget_money:
        enqueue("decide", project.pk)  # which shares out what was kept for them
    gold = ProjectScore.objects.filter(project=project, worker=admission.worker_id).first()
    scores = {name: getattr(admission, name) for name in SCORES} | asdict(Filters.of(project))
    if gold:
        scores |= {"gold_answers": gold.trials, "gold_accuracy": gold.accuracy}
    admission.decisions.create(state=state, reason=reason, by=by, scores=scores)
