"""The Pay page and its buttons."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from metacrowd.accounts.access import PageRequest
from metacrowd.projects.access import project_page
from metacrowd.projects.models import Project
from metacrowd.projects.pay_terms import CENT, NOTHING
from metacrowd.recruitment.models import Route
from metacrowd.recruitment.pay import payouts
from metacrowd.recruitment.pay.bonus import award_bonus
from metacrowd.recruitment.pay.ledger import ledger, totals
from metacrowd.web.addresses import back
from metacrowd.web.forms import Paging, cleaned, errors_as_messages, query_of

SHOWN = 50


class LedgerQuery(Paging):
    payouts = forms.CharField(required=False)
    search = forms.CharField(required=False, max_length=100)


class PayoutForm(forms.Form):
    route = forms.ChoiceField(choices=Route.choices)


class PaymentForm(forms.Form):
    code = forms.CharField(max_length=20)
    amount = forms.DecimalField(max_digits=20, decimal_places=2, min_value=CENT)


@project_page
def pay(request: PageRequest, project: Project) -> HttpResponse:
    query, lines = query_of(request, LedgerQuery), ledger(project)
    sought = query["search"].lower()
    found = [
        x
        for x in lines
        if sought in f"{x.code} {x.participant_id} {x.worker or ''} {x.note}".lower()
    ]
    made = payouts.payouts_of(project).order_by("-pk")
    by_code = {line.code: line for line in lines}
    best = project.bonuses.order_by("rank", "code")[:SHOWN]
    context = {
        "project": project,
        "winners": [(bonus, by_code.get(bonus.code)) for bonus in best],
        "query": query,
        "anyone": bool(lines),
        "repeats": sum(line.repeated for line in lines),
        "totals": totals(lines),
        "due": {r.value: sum((x.owed for x in lines if x.route == r), NOTHING) for r in Route},
        "page": Paginator(sorted(found, key=lambda x: -x.owed), SHOWN).get_page(query["page"]),
        "payouts": Paginator(made, 10).get_page(query["payouts"]),
    }
    return render(request, "recruitment/pay.html", context)


@require_POST
@project_page
def pay_all(request: PageRequest, project: Project) -> HttpResponse:
    with errors_as_messages(request):
        made = payouts.pay_all(project, request.user, **cleaned(PayoutForm(request.POST)))
        return redirect("payout", project.pk, made.pk)
    return redirect("pay", project.pk)


@require_POST
@project_page
def pay_one(request: PageRequest, project: Project) -> HttpResponse:
    with errors_as_messages(request):
        payouts.pay_one(project, request.user, **cleaned(PaymentForm(request.POST)))
        messages.success(request, "The payment is recorded.")
    return back(request, "pay", project.pk)


@project_page
def payout(request: PageRequest, project: Project, payout_id: int) -> HttpResponse:
    found = get_object_or_404(payouts.payouts_of(project), pk=payout_id)
    listed = found.route == Route.PROLIFIC and not found.cancelled_at
    context = {"project": project, "payout": found, "list": listed and payouts.bonus_list(found)}
    return render(request, "recruitment/payout.html", context)


@require_POST
@project_page
def cancel(request: PageRequest, project: Project, payout_id: int) -> HttpResponse:
    payouts.cancel(get_object_or_404(project.payouts.all(), pk=payout_id))
    messages.success(request, "The payout is cancelled, and its amounts are owed again.")
    return redirect("pay", project.pk)


@require_POST
@project_page
def award(request: PageRequest, project: Project) -> HttpResponse:
    with errors_as_messages(request):
        if won := award_bonus(project):
            messages.success(request, f"The bonus goes to {len(won):,} worker{pluralize(won)}.")
    return redirect("pay", project.pk)
