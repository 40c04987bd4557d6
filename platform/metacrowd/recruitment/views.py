"""The requester's pages and buttons for recruitment."""

from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from metacrowd.accounts.access import ADMINS, PageRequest, only
from metacrowd.accounts.models import Role, User
from metacrowd.projects.access import project_page
from metacrowd.projects.models import Project
from metacrowd.recruitment import invites
from metacrowd.recruitment.admission import admit_best, allow_retake, decide_by_hand, ranked
from metacrowd.recruitment.consent import terms_of
from metacrowd.recruitment.forms import DecisionForm, KnownForm, NewcomersForm, RoundForm
from metacrowd.recruitment.models import State
from metacrowd.recruitment.places import places_left
from metacrowd.web.addresses import absolute, back
from metacrowd.web.forms import cleaned, errors_as_messages, errors_on, posted

SHOWN = 100


@require_POST
@project_page
def decide(request: PageRequest, project: Project, worker_id: int, state: State) -> HttpResponse:
    admission = get_object_or_404(project.admissions.all(), worker_id=worker_id)
    with errors_as_messages(request):
        reason = cleaned(DecisionForm(request.POST))["reason"]
        decided = decide_by_hand(admission, state, request.user, reason)
        messages.success(request, f"{decided.worker.name} is {state.label.lower()}.")
    return back(request, "project-workers", project.pk)


@require_POST
@only(ADMINS)
def retake(request: PageRequest, worker_id: int) -> HttpResponse:
    with errors_as_messages(request):
        allow_retake(get_object_or_404(User, pk=worker_id, role=Role.WORKER), request.user)
        messages.success(request, "They will get a fresh memory test when they next need one.")
    return redirect("worker", worker_id)


@project_page
def waiting(request: PageRequest, project: Project) -> HttpResponse:
    form = RoundForm(posted(request))
    if form.is_valid():
        count = admit_best(project, by=request.user, **form.cleaned_data)
        messages.success(request, f"Admitted {count:,} worker{pluralize(count)}.")
        return redirect("waiting", project.pk)
    rows = ranked(project, project.admissions.filter(state=State.WAITING).select_related("worker"))
    verdicts, places = Counter(state.value for _, state, _ in rows), places_left(project)
    passing = verdicts[State.ADMITTED]
    form.initial["count"] = max(1, passing if places is None else min(places, passing))
    context = {
        "project": project,
        "form": form,
        "page": Paginator(rows, SHOWN).get_page(request.GET.get("page")),
        "verdicts": verdicts,
        "places": places,
    }
    return render(request, "recruitment/waiting.html", context)


@project_page
def invitations(request: PageRequest, project: Project) -> HttpResponse:
    sent = {request.POST.get("form"): request.POST}
    newcomers = NewcomersForm(sent.get("newcomers"), prefix="new")
    usual = {"count": 20, "min_auroc2": project.min_auroc2 if project.has_memory_test else None}
    known = KnownForm(sent.get("known"), initial=usual)
    for form in (newcomers, known):
        if form.is_valid():
            with errors_on(form):
                if form is known:
                    made = invites.invite_known(project, request.user, **form.cleaned_data)
                else:
                    made = invites.invite_newcomers(project, **form.cleaned_data)
                text = f"Made {len(made):,} invitation{pluralize(len(made))}."
                messages.success(request, text if made else "No known worker meets those minimums.")
                return redirect("invitations", project.pk)
    rows = project.invites.select_related("worker").order_by("-pk")
    context = {
        "project": project,
        "newcomers": newcomers,
        "known": known,
        "known_count": len(invites.known_workers(project, request.user, None, None)),
        "page": Paginator(rows, SHOWN).get_page(request.GET.get("page")),
        "site": absolute(request, ""),
    }
    return render(request, "recruitment/invitations.html", context)


@require_POST
@project_page
def revoke(request: PageRequest, project: Project, invitation_id: int) -> HttpResponse:
    with errors_as_messages(request):
        invites.revoke(get_object_or_404(project.invites.all(), pk=invitation_id))
    return back(request, "invitations", project.pk)


@project_page
def consent(request: PageRequest, project: Project) -> HttpResponse:
    context = {
        "project": project,
        "terms": terms_of(project),
        "versions": project.consents.annotate(agreed=Count("admissions")).order_by("-version"),
        "remnants": project.remnants.exclude(completion_code="").order_by("completion_code"),
    }
    return render(request, "recruitment/consent.html", context)
