"""Marking pay as paid. Payouts of one project take turns, so no amount is in two of them."""

from collections import defaultdict
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from metacrowd.accounts.models import User
from metacrowd.database import copy_rows, writing
from metacrowd.projects.managing import DEBTS
from metacrowd.projects.models import Project
from metacrowd.recruitment.models import Outcome, Payment, Payout, Route
from metacrowd.recruitment.pay.ledger import Line, ledger, totals
from metacrowd.recruitment.pay.outcomes import settle_on_closing
from metacrowd.recruitment.places import hold_intake
from metacrowd.web.templatetags import money


def pay_all(project: Project, by: User, route: str) -> Payout:
    """Record all that is owed by one route. The payout then says whom to pay, and how much."""
    with writing():
        hold_intake(project)
        due = [(one, owed) for one in ledger(project) if one.route == route and (owed := one.owed)]
        if not due:
            whom = "participants from Prolific" if route == Route.PROLIFIC else "other workers"
            raise ValidationError(f"Nothing is owed to {whom}.")
        return _record(project, by, route, due)


def pay_one(project: Project, by: User, code: str, amount: Decimal) -> Payout:
    """Record that one worker has been paid. A repeat is refused, once it exceeds what is owed."""
    with writing():
        hold_intake(project)
        if not (lines := [one for one in ledger(project) if one.code == code.upper()]):
            raise ValidationError({"code": "Nobody in this project has this completion code."})
        if amount > lines[0].owed:
            raise ValidationError({"amount": f"Only {lines[0].owed} is still owed."})
        return _record(project, by, Route.DIRECT, [(lines[0], amount)])


def _record(project: Project, by: User, route: str, due: list[tuple[Line, Decimal]]) -> Payout:
    payout, listed = project.payouts.create(route=route, by=by), route == Route.PROLIFIC
    payments = ((payout.pk, to.code, to.participant_id * listed, pay) for to, pay in due)
    copy_rows("recruitment_payment", ["payout_id", "code", "participant_id", "amount"], payments)
    return payouts_of(project).get(pk=payout.pk)


def cancel(payout: Payout) -> None:
    """Make a payout's amounts owed again, for one that was recorded but never paid."""
    with writing():
        Payout.objects.filter(pk=payout.pk, cancelled_at=None).update(cancelled_at=timezone.now())


def debts(closed: Project) -> list[str]:
    """Say what the workers of a closed project have yet to get."""
    settle_on_closing(closed)
    lines, found = ledger(closed), []
    if owed := totals(lines)["owed"]:
        found.append(f"Workers are still owed {money(owed, closed.currency)}.")
    unawarded = closed.bonus_amount and not closed.bonus_awarded_at
    if unawarded and any(line.ended_as == Outcome.COMPLETED for line in lines):
        found.append("The bonus has not been awarded.")
    return found


DEBTS.append(debts)


def payouts_of(project: Project) -> QuerySet[Payout]:
    rows = project.payouts.select_related("by")
    return rows.annotate(workers=Count("payments"), total=Sum("payments__amount"))


def payments_in(payout: Payout) -> QuerySet[Payment]:
    if payout.cancelled_at:
        raise ValidationError("This payout was cancelled. Its amounts go into a later one.")
    return payout.payments.order_by("code")


def bonus_list(payout: Payout) -> str:
    """Return the lines to paste into Prolific: one for each participant, in whole currency."""
    if payout.route != Route.PROLIFIC:
        raise ValidationError("This payout is not a bonus list for Prolific.")
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for participant, amount in payments_in(payout).values_list("participant_id", "amount"):
        amounts[participant] += amount
    return "".join(f"{participant},{amounts[participant]}\n" for participant in sorted(amounts))
