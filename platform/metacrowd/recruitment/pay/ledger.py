"""What each worker has earned and is still owed. Nothing here reads a confidence."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from metacrowd.projects.models import Project
from metacrowd.projects.pay_terms import NOTHING, fixed_pay, promised, round_up
from metacrowd.recruitment.models import Admission, Outcome, Payment, Route, State
from metacrowd.recruitment.prolific.ids import mark_of

AMOUNTS = ["fixed", "for_answers", "bonus", "earned", "by_prolific", "paid", "owed"]


class Line(NamedTuple):
    """One worker's pay. It goes by their completion code, which outlives deleting their data."""

    code: str
    answers: int
    fixed: Decimal
    for_answers: Decimal
    bonus: Decimal
    by_prolific: Decimal
    paid: Decimal
    participant_id: str
    worker_id: int | None = None
    worker: str | None = None
    note: str = ""  # of the invitation by which they came
    ended_as: str = ""
    verified: bool = False
    mark: str = ""  # of the participant id, by which claims to it are matched
    disowned: bool = False  # another worker has proved that the participant id is theirs
    repeated: bool = False  # another line is the one that pays this participant id
    paid_elsewhere: Decimal = NOTHING  # to the same participant id, on other lines

    @property
    def earned(self) -> Decimal:
        return self.fixed + self.for_answers + self.bonus

    @property
    def owed(self) -> Decimal:
        return max(NOTHING, self.earned - self.by_prolific - self.paid - self.paid_elsewhere)

    @property
    def route(self) -> Route | None:
        """The payout that takes this line. A repeat can only be marked paid by itself."""
        if self.repeated:
            return None
        return Route.PROLIFIC if self.participant_id else Route.DIRECT


def ledger(project: Project) -> list[Line]:
    """Return every line in order of code. Of all claims to one Prolific id, one is paid."""
    lines, claims = _lines(project), defaultdict(list)
    for line in lines.values():
        if line.mark:
            claims[line.mark].append(line)
    left = project.remnants.filter(verified=True).values_list("participant_mark", flat=True)
    proven = {*left, *(line.mark for line in lines.values() if line.verified)}
    listed = _sums(_payments(project).exclude(participant_id=""))
    for mark, rivals in claims.items():
        able = [line for line in rivals if line.verified or mark not in proven]
        best = max(able, key=lambda x: (x.earned, x.ended_as == Outcome.COMPLETED), default=None)
        others = [line for line in rivals if line is not best]
        for line in others:
            no_reward = line._replace(fixed=NOTHING, by_prolific=NOTHING)
            lines[line.code] = no_reward._replace(repeated=True, disowned=mark in proven)
        if best and others:
            # What a false claimant was paid directly never reached the id's owner.
            had = sum((listed[x.code] if best.verified else x.paid for x in others), NOTHING)
            lines[best.code] = best._replace(paid_elsewhere=had)
    return [lines[key] for key in sorted(lines)]


def _payments(project: Project) -> QuerySet[Payment]:
    return Payment.objects.filter(payout__project=project, payout__cancelled_at=None)


def _lines(project: Project, code: str | None = None) -> dict[str, Line]:
    """Return what each worker's own work has earned, or only the one with this code."""
    admissions = project.admissions.filter(worker__deleted=False).exclude(state=State.IMPORTED)
    remnants, payments = project.remnants.exclude(completion_code=""), _payments(project)
    bonuses, invites = project.bonuses.all(), project.invites.exclude(note="").exclude(used_at=None)
    if code is not None:
        admissions = admissions.filter(completion_code=code)
        remnants = remnants.filter(completion_code=code)
        payments, bonuses = payments.filter(code=code), bonuses.filter(code=code)
        invites = invites.none()  # a worker's own line tells them nothing of the requester's
    paid, won = _sums(payments), _sums(bonuses)
    notes = dict(invites.values_list("worker", "note"))
    fixed = cache(partial(fixed_pay, project))
    pay = cache(lambda answers: round_up(project, project.cost_of(answers) or NOTHING))

    def line(code: str, answers: int, **rest: Any) -> Line:
        return Line(
            code, answers, for_answers=pay(answers), bonus=won[code], paid=paid[code], **rest
        )

    lines = {}
    for (
        key,
        answers,
        work,
        outcome,
        worker,
        name,
        claimed,
        verified,
        sent_as,
    ) in admissions.order_by("pk").values_list(
        *("completion_code", "answer_count", "work_count", "outcome"),
        *("worker_id", "worker__name", "participant__participant_id"),
        *("participant__verified", "participant__sent_as"),
    ):
        reward = promised(project, sent_as)
        lines[key] = line(
            key,
            answers,
            fixed=max(reward, fixed(outcome, work)),
            by_prolific=reward,
            participant_id=claimed or "",
            worker_id=worker,
            worker=name,
            note=notes.get(worker, ""),
            ended_as=outcome,
            verified=bool(verified),
            mark=mark_of(project, claimed) if claimed else "",
        )
    # Read last, so that someone who deletes their data meanwhile has one line, and not none.
    for left in remnants:
        lines[left.completion_code] = line(
            left.completion_code,
            left.answer_count or 0,
            fixed=left.fixed,
            by_prolific=left.by_prolific,
            participant_id=left.participant_id,
            verified=left.verified and bool(left.participant_mark),
            mark=left.participant_mark,
        )
    return lines


def line_of(admission: Admission) -> Line | None:
    """Return a worker's line, if the project has named any amount. It tells of no other claim."""
    project, code = admission.project, admission.completion_code
    return _lines(project, code).get(code) if project.offers_pay else None


def totals(lines: Iterable[Line]) -> dict[str, Decimal]:
    """Add up the amounts. Nothing counts as owed to a repeat."""
    rows = list(lines)
    payable = [row for row in rows if not row.repeated]
    return {
        name: sum(map(attrgetter(name), payable if name == "owed" else rows), NOTHING)
        for name in AMOUNTS
    }


def _sums(rows: QuerySet[Any]) -> dict[str, Decimal]:
    """Add in Python, since SQLite would add as floats."""
    sums: dict[str, Decimal] = defaultdict(lambda: NOTHING)
    for code, amount in rows.values_list("code", "amount"):
        sums[code] += amount
    return sums
