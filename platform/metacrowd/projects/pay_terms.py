"""What a project offers its workers, and which changes to that are allowed."""

from decimal import ROUND_UP, Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from metacrowd.projects.memory_setup import SECONDS_A_TASK, screening_minutes
from metacrowd.projects.models import Project
from metacrowd.web.money import decimals_of

CENT, NOTHING = Decimal("0.01"), Decimal("0.00")
LARGEST_AMOUNT = Decimal("9999999999.99")
OFFERS = ["pay_per_answer", "pay_fixed", "pay_screened_out", "bonus_amount", "bonus_count"]


def least_coin(project: Project) -> Decimal:
    return Decimal(10) ** -decimals_of(project.currency)


def round_up(project: Project, amount: Decimal) -> Decimal:
    """The one rounding of money: to a whole cent or toman, in the worker's favour."""
    return amount.quantize(least_coin(project), ROUND_UP).quantize(CENT)


def promised(project: Project, outcome: str | None) -> Decimal:
    """Return the amount that is named for a way of ending."""
    if not outcome:
        return NOTHING
    return (project.pay_fixed if outcome == "completed" else project.pay_screened_out) or NOTHING


def fixed_pay(project: Project, outcome: str, work_count: int) -> Decimal:
    """Top up whoever would earn more by being screened out, and never pay more for that."""
    least = promised(project, "screened_out") - (project.cost_of(work_count) or 0)
    completing = max(promised(project, "completed"), round_up(project, least))
    return completing if outcome == "completed" else min(completing, promised(project, outcome))


def complete_terms(project: Project) -> None:
    if bool(project.bonus_amount) != bool(project.bonus_count):
        missing = "bonus_count" if project.bonus_amount else "bonus_amount"
        raise ValidationError({missing: "A bonus needs both an amount and a number of workers."})
    project.pay_screened_out = project.pay_screened_out or _usual_screened_out_pay(project)
    project.paid = project.paid or project.offers_pay


def _usual_screened_out_pay(project: Project) -> Decimal | None:
    """AUROC2 comes from confidence. Left unpaid, failing on it would make pay depend on that."""
    if not project.screens_out:
        return None
    if project.pay_fixed:
        return project.pay_fixed
    answers = screening_minutes(0)["memory"] * 60 // SECONDS_A_TASK
    worth = project.cost_of(answers) if project.has_memory_test else None
    return worth and min(round_up(project, worth), LARGEST_AMOUNT)


def _joined(project: Project) -> QuerySet[Any]:
    return project.admissions.filter(worker__imported=False)


def follow_other_amounts(project: Project, changes: dict[str, Any]) -> dict[str, Any]:
    """Have screen-out pay that was filled in be filled in afresh, until someone relies on it."""
    was = project.pay_screened_out
    untouched = was and changes.get("pay_screened_out", was) == was
    if untouched and was == _usual_screened_out_pay(project) and not _joined(project).exists():
        return changes | {"pay_screened_out": None}
    return changes


def refuse_worse_terms(project: Project, before: dict[str, Any]) -> None:
    """Keep what workers were offered when they agreed, and what they have earned since."""
    changed = [name for name in [*OFFERS, "currency"] if getattr(project, name) != before[name]]
    joined = _joined(project)
    if not (changed and joined.exists()):
        return
    answered, refused = joined.filter(answer_count__gt=0).exists(), {}
    for name in changed:
        if name == "currency":
            worse = any(before[offer] for offer in OFFERS)
        else:
            worse = (getattr(project, name) or 0) < (before[name] or 0)
        if name == "pay_per_answer" and answered:
            refused[name] = "This would change what workers have earned."
        elif name.startswith("bonus") and project.bonus_awarded_at:
            refused[name] = "The bonus has been awarded."
        elif worse:
            refused[name] = f"Workers have joined on the promise of {before[name]}."
    if refused:
        advice = "Copy the project to change it."
        raise ValidationError({name: f"{why} {advice}" for name, why in sorted(refused.items())})
