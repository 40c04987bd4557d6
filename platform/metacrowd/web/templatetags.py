"""Filters and tags that every template has."""

import math
import re
from decimal import Decimal

import nh3
from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from metacrowd.web.addresses import is_local
from metacrowd.web.languages import digits
from metacrowd.web.money import decimals_of, plain_amount

register = template.Library()
register.filter(is_local)
register.filter(digits)
register.filter(decimals_of)
NOT_WORDS = re.compile(r"(^RT\b|\B@\w+|https?://[!-~]+)", re.ASCII)  # as in card.js
# An image would make each worker's browser contact its host.
_markdown = MarkdownIt("js-default", {"breaks": True}).disable("image")


@register.filter
def markdown(text: str) -> SafeString:
    """Render a requester's instructions. Any HTML in them stays text."""
    return mark_safe(nh3.clean(_markdown.render(text)))


@register.filter
def percent(share: float | str | None) -> str:
    return f"{share:z.0%}" if isinstance(share, float | int) else "–"


@register.filter
def decimals(number: float | str | None) -> str:
    return f"{number:.2f}" if isinstance(number, float | int) else "–"


@register.filter
def amount(value: Decimal, currency: str) -> str:
    return plain_amount(value, currency, grouping=",")


@register.filter
def money(value: Decimal | None, currency: str) -> str | None:
    return None if value is None else f"{amount(value, currency)} {currency}"


@register.filter
def as_post(text: str) -> SafeString:
    """Set handles and addresses apart, so that the writer's own words decide its direction."""
    parts = enumerate(NOT_WORDS.split(text))
    return mark_safe(
        "".join(format_html("<bdi>{}</bdi>" if n % 2 else "{}", part) for n, part in parts)
    )


@register.filter
def minutes(seconds: int | str | None) -> str:
    if not isinstance(seconds, int):
        return "–"
    return _("%(count)s min") % {"count": digits(math.ceil(seconds / 60))}


@register.filter
def in_brief(value: object) -> str:
    """Give any setting's value as one short text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return Truncator(text).chars(200) or "(empty)"


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.RequestContext, text: str, route: str, *args: int, over: str = ""
) -> SafeString:
    """Return a link that is marked on its own page, and on the routes that it is `over`."""
    path, match = reverse(route, args=args), context.request.resolver_match
    above = match and match.url_name in over.split()
    current = "page" if path == context.request.path else "true" if above else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', path, current, text)
