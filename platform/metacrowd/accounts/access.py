"""Which roles may open a page or call an endpoint."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ClassVar

from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView

from metacrowd.accounts.models import Role, User
from metacrowd.accounts.retries import once
from metacrowd.accounts.tokens import enforce_limits
from metacrowd.web.api import check_parameters
from metacrowd.web.proxy import origin_of
from metacrowd.web.rates import STRANGERS_CALLS, spend

View = Callable[..., HttpResponseBase]
ADMINS = (Role.ADMIN,)
REQUESTERS = (Role.REQUESTER, Role.ADMIN)
WORKERS = (Role.WORKER,)
EVERYONE = tuple(Role)


class PageRequest(HttpRequest):
    """A request that has passed `only`."""

    user: User


def sign_in(request: HttpRequest, user: User) -> None:
    """Start a session for someone who has shown a link rather than a password."""
    login(request, user, backend="metacrowd.accounts.sessions.Backend")


def _require(user: User, roles: tuple[Role, ...]) -> None:
    if user.role not in roles:
        allowed = " and ".join(f"{role}s" for role in roles)
        raise PermissionDenied(f"This is for {allowed}, and your role is {user.role}.")


def only(roles: tuple[Role, ...]) -> Callable[[View], View]:
    """Keep a page for these roles."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not isinstance(request.user, User):
                return redirect_to_login(request.get_full_path())
            _require(request.user, roles)
            response = view(request, **arguments)
            add_never_cache_headers(response)
            return response

        return guarded

    return decorate


class Endpoint(APIView):
    """An API view that is kept for `roles`, holds a token to its limits, and is safe to retry."""

    roles: ClassVar[tuple[Role, ...]] = REQUESTERS
    lists: ClassVar[bool] = False  # its GET takes parameters, and checks them itself
    takes_body: ClassVar[bool] = True  # false where its POST is a bare action
    user: User

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        try:
            super().initial(request, *args, **kwargs)
        except (AuthenticationFailed, NotAuthenticated):  # raised before any throttle is asked
            spend(STRANGERS_CALLS, origin_of(request))
            raise
        if "HTTP_IDEMPOTENCY_KEY" in request.META and (post := getattr(self, "post", None)):
            vars(self)["post"] = partial(once, self.user, post)  # which `dispatch` looks up next

    def check_permissions(self, request: Request) -> None:
        if not isinstance(request.user, User):
            self.permission_denied(request)
        self.user = request.user
        _require(self.user, self.roles)
        enforce_limits(self.user, request.method or "", request.path, self.kwargs.get("project_id"))
        if not (self.lists and request.method in ("GET", "HEAD")):
            check_parameters(request.query_params, {})
        # Read as bytes first, which a retry under a key needs again.
        if request.method == "POST" and not self.takes_body and request.body and request.data:
            raise ValidationError("This call takes no body.")
