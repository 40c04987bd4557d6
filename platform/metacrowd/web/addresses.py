"""The addresses that people and programs are given."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseRedirect
from django.middleware.common import CommonMiddleware
from django.urls import reverse
from django.urls.converters import IntConverter
from django.utils.http import url_has_allowed_host_and_scheme


class Id(IntConverter):
    """A row's id in a path: no more digits than a database can hold."""

    regex = "[0-9]{1,18}"


class AddSlash(CommonMiddleware):
    """Adds a path's missing slash only to a GET. Redirected, a POST would be sent as a GET."""

    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        return request.method == "GET" and super().should_redirect_with_slash(request)


def absolute(request: HttpRequest, path: str) -> str:
    """Return the full address of a path: under the public address, where one is set."""
    return f"{settings.PUBLIC_URL or f'{request.scheme}://{request.get_host()}'}{path}"


def back(request: HttpRequest, route: str, *args: int) -> HttpResponseRedirect:
    """Return to the page that a button was on, which its form names in `next`, or go to `route`."""
    page = request.POST.get("next", "")
    known = page.startswith("/") and url_has_allowed_host_and_scheme(page, None)
    return HttpResponseRedirect(page if known else reverse(route, args=args))


def is_local(url: str) -> bool:
    """Say whether an address works only on the machine that serves it."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
