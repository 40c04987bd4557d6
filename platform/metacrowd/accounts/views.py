from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from metacrowd.accounts import links, passwords
from metacrowd.accounts.access import ADMINS, REQUESTERS, PageRequest, only, sign_in
from metacrowd.accounts.forms import (
    EmailForm,
    ForgotForm,
    InviteForm,
    PasswordForm,
    TokenForm,
    WelcomeForm,
)
from metacrowd.accounts.tokens import make_token, revoke_token
from metacrowd.database import writing
from metacrowd.web.addresses import absolute
from metacrowd.web.errors import error_reply
from metacrowd.web.forms import errors_as_messages, errors_on, posted
from metacrowd.web.languages import for_worker


@never_cache
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    if not (invitation := links.find_invitation(secret)):
        return error_reply(request, 404, "This link no longer works", links.SPENT)
    form = WelcomeForm(invitation, posted(request))
    if form.is_valid():
        with errors_on(form), writing():  # as one, so that the audit log has whom to name
            sign_in(request, links.accept(invitation, **form.cleaned_data))
            return redirect("home")
    return render(request, "accounts/welcome.html", {"form": form, "invitation": invitation})


@never_cache
def resume(request: HttpRequest, worker_id: int, signature: str) -> HttpResponse:
    with for_worker(request):
        if not (worker := links.private_link_owner(worker_id, signature)):
            advice = _("Check that you have all of it.")
            return error_reply(request, 404, _("This link does not work"), advice)
        if request.user.is_authenticated and request.user != worker and request.method != "POST":
            return render(request, "accounts/switch.html", {"worker": worker})
    sign_in(request, worker)
    return redirect("resumed")


@only(REQUESTERS)
def account(request: PageRequest) -> HttpResponse:
    form, secret = TokenForm(request.user, posted(request)), None
    if form.is_valid():
        with errors_on(form):
            secret, form = make_token(request.user, **form.cleaned_data)[1], TokenForm(request.user)
    tokens = request.user.tokens.select_related("project").order_by("pk")
    context = {"form": form, "secret": secret, "tokens": tokens, "mails": settings.SENDS_EMAIL}
    return render(request, "accounts/account.html", context)


@require_POST
@only(REQUESTERS)
def revoke(request: PageRequest, token_id: int) -> HttpResponse:
    revoke_token(request.user, token_id)
    return redirect("account")


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    form_class = PasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed, and you are signed out everywhere else."


@only(REQUESTERS)
def email(request: PageRequest) -> HttpResponse:
    form = EmailForm(request.user, posted(request))
    if form.is_valid():
        passwords.set_email(request.user, form.cleaned_data["email"])
        messages.success(request, "Your e-mail address is saved.")
        return redirect("account")
    return render(request, "accounts/email.html", {"form": form})


@never_cache
def forgot(request: HttpRequest) -> HttpResponse:
    form = ForgotForm(posted(request)) if settings.SENDS_EMAIL else None
    if form and form.is_valid():
        passwords.ask_for_mail(form.cleaned_data["name"])
    context = {"form": form, "asked": form and form.is_valid()}
    return render(request, "accounts/forgot.html", context)


@only(ADMINS)
def team(request: PageRequest) -> HttpResponse:
    form, link = InviteForm(posted(request)), None
    if form.is_valid():
        link = absolute(request, links.invite(form.cleaned_data["role"], by=request.user))
    people = passwords.team().order_by("name")
    return render(request, "accounts/team.html", {"form": form, "link": link, "people": people})


@require_POST
@only(ADMINS)
def reset_password(request: PageRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(passwords.team(), pk=user_id)
    with errors_as_messages(request):
        link = absolute(request, passwords.reset_path(person, request.user))
        return render(request, "accounts/reset_link.html", {"person": person, "link": link})
    return redirect("team")


@require_POST
@only(ADMINS)
def set_active(request: PageRequest, user_id: int, active: bool) -> HttpResponse:
    person = get_object_or_404(passwords.team(), pk=user_id)
    with errors_as_messages(request):
        passwords.set_active(person, request.user, active)
        done = "enabled. Send them a password link" if active else "disabled. Its projects stay"
        messages.success(request, f"The account is {done}.")
    return redirect("team")
