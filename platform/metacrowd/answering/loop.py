"""The worker's one request: store their answers, then hand out their next tasks."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils import timezone

from metacrowd.answering.leases import Held, hand_back, has_work, offer_test, offer_work
from metacrowd.answering.shares import offer_share
from metacrowd.answering.storing import store
from metacrowd.answering.waiting import may_get_work
from metacrowd.database import for_update, partial_row, sql, update, writing_few_rows
from metacrowd.projects.models import Project, Status
from metacrowd.projects.submissions import Submission
from metacrowd.recruitment import ending
from metacrowd.recruitment.admission import screen, turn_away
from metacrowd.recruitment.models import TURNED_AWAY, Admission, State
from metacrowd.recruitment.places import RESERVED_FOR, share_size
from metacrowd.web.templatetags import money

LONGEST_WAIT = timedelta(minutes=2)
# What a request may change of its admission, and all that it usually needs to know of its project.
MOVING = [
    *("state", "answer_count", "work_count", "skip_count", "cursor"),
    *("guess_due", "waiting_since", "reserved_until"),
    *("gold_right", "gold_wrong", "gold_given", "gold_due", "gold_cursor"),
]
STEADY = ["trusted", "test_right", "test_size"]
AMOUNTS = ["pay_per_answer", "pay_fixed", "pay_screened_out", "bonus_amount", "budget_money"]
KNOWN = [
    *("choices", "status", "task_count", "test_size", "study", "tasks_per_worker"),
    *("answers_per_task", "answer_limit", "gold_rate", "probe_count", "ask_prediction"),
    *("screening", "min_accuracy", "one_key_score", "own_chance", "bonus_count", "currency"),
    *AMOUNTS,
]
ENTER = (
    "SELECT a.id, "
    + ", ".join([f'a."{name}"' for name in MOVING + STEADY] + [f"p.{name}" for name in KNOWN])
    + " FROM recruitment_admission a JOIN projects_project p ON p.id = a.project_id"
    " WHERE a.project_id = %s AND a.worker_id = %s"
)
LEAVE = ", ".join(f'"{name}" = %s' for name in [*MOVING, "seen_at"])


class WorkState(models.TextChoices):
    MEMORY_TEST = "memory_test"
    WORKING = "working"
    WAITING = "waiting"
    PAUSED = "paused"
    FINISHED = "finished"
    SCREENED_OUT = "screened_out"


def work(
    project_id: int,
    worker_id: int,
    submissions: Sequence[Submission] = (),
    *,
    want: int = 1,
    guess: dict[str, Any] | None = None,
    stop: bool = False,
) -> dict[str, Any]:
    with writing_few_rows():
        admission, project = _enter(project_id, worker_id)
        now = timezone.now()
        if guess:
            ending.take_guess(admission, project, **guess)
        refused = store(admission, project, submissions, now)
        if stop or (refused and len(refused) == len(submissions)):
            want = 0  # in the second case the reply is an error, and has no tasks in it
        state, held = _next(admission, project, want, now)
        if stop or admission.state == State.PAUSED:
            hand_back(admission, now)
        values = [getattr(admission, name) for name in MOVING]
        update("recruitment_admission", [admission.pk], LEAVE, *map(_plain, values), now)
        ended = state in (WorkState.FINISHED, WorkState.SCREENED_OUT)
        if ended:
            admission = Admission.objects.select_related("project").get(pk=admission.pk)
            project = admission.project
    total = project.test_size + share_size(project) if project.has_shares else project.task_count
    return {
        "state": state,
        "tasks": [one.card(project) for one in held],
        "refused": refused,
        "answered": admission.answer_count,
        "total": total,
        "earned": money(project.cost_of(admission.answer_count), project.currency),
        "awaits_decision": admission.state == State.WAITING,
        "guess": ending.wanted_guess(admission, project),
        "score": ending.final_score(admission, project) if ended else None,
        "receipt": ending.receipt(admission, project) if ended else None,
    }


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, models.Choices) else value


def _enter(project_id: int, worker_id: int) -> tuple[Admission, Project]:
    """Lock the worker's admission, which makes their requests take turns."""
    if not (rows := sql(ENTER + for_update("a"), project_id, worker_id)):
        raise PermissionDenied("Join this project first.")
    pk, *values = rows[0]
    moving = dict(zip(MOVING + STEADY, values, strict=False))
    for name in ("waiting_since", "reserved_until"):
        moving[name] = moving[name] and moving[name].replace(tzinfo=UTC)
    if moving["state"] == State.TESTING:
        admission = Admission.objects.select_related("project").get(pk=pk)
        return admission, admission.project
    known = dict(zip(KNOWN, values[len(moving) :], strict=True))
    known["choices"] = json.loads(known["choices"])
    known |= {name: Decimal(str(known[name])) for name in AMOUNTS if known[name]}
    return (
        partial_row(Admission, id=pk, project_id=project_id, worker_id=worker_id, **moving),
        partial_row(Project, id=project_id, **known),
    )


def _next(
    admission: Admission, project: Project, want: int, now: datetime
) -> tuple[WorkState, list[Held]]:
    needs_memory_test = admission.state == State.TESTING and screen(admission, project)
    if admission.state in TURNED_AWAY:
        return WorkState.SCREENED_OUT, []
    if project.status == Status.CLOSED and admission.state == State.ADMITTED:
        ending.finish(admission)  # the others keep their standing, in case it reopens
    if project.status == Status.CLOSED or (
        project.status == Status.PAUSED and admission.state == State.FINISHED
    ):
        return WorkState.FINISHED, []
    if project.status == Status.PAUSED or admission.state == State.PAUSED:
        if admission.reserved_until and admission.reserved_until > now:
            admission.reserved_until = max(admission.reserved_until, now + RESERVED_FOR)
        return WorkState.PAUSED, []
    if needs_memory_test:
        return WorkState.MEMORY_TEST, []
    if admission.state == State.TESTING and not admission.guess_due:
        if (held := offer_test(admission, project, want, now)) or not want:
            return WorkState.WORKING, held
        turn_away(admission, project, "The budget ran out during their test.")
        return WorkState.SCREENED_OUT, []
    if admission.state in (State.TESTING, State.WAITING):
        return WorkState.WAITING, []
    return _offer(admission, project, want, now)


def _offer(
    admission: Admission, project: Project, want: int, now: datetime
) -> tuple[WorkState, list[Held]]:
    """Give an admitted worker tasks, or have them wait, or end their part."""
    held = (offer_share if project.has_shares else offer_work)(admission, project, want, now)
    if held or (not (want or project.has_shares) and has_work(admission, project, now)):
        admission.state, admission.waiting_since = State.ADMITTED, None
        return WorkState.WORKING, held[:want]
    has_share = project.has_shares and admission.work_count >= share_size(project)
    waits = not has_share and may_get_work(admission, project)
    admission.waiting_since = (admission.waiting_since or now) if waits else None
    if admission.waiting_since and now - admission.waiting_since < LONGEST_WAIT:
        return WorkState.WAITING, []
    if admission.state != State.FINISHED:
        ending.finish(admission)
    return WorkState.FINISHED, []
