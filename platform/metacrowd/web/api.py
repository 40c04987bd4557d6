"""The habits of every endpoint: JSON only, no unknown fields, and lists paged by id."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.database import MAX_ID
from metacrowd.web.addresses import absolute
from metacrowd.web.scanning import Rows, scan


class AlwaysJson(DefaultContentNegotiation):
    """Pay no heed to `Accept`, so that a client who asks for CSV gets a file or a JSON error."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class JsonParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().parse(*args, **kwargs)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None


class Strict(serializers.Serializer):
    """Refuses unknown fields: a misspelt setting must not fall back to its default unseen."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = {name: field for name, field in self.fields.items() if not field.read_only}
            if isinstance(data, QueryDict):
                check_parameters(data, known)
            elif unknown := [name for name in data if name not in known]:
                message = f"There is no such field to set. The fields are: {', '.join(known)}."
                raise serializers.ValidationError({name: [message] for name in unknown})
        return super().to_internal_value(data)


def check_parameters(sent: QueryDict, fields: Mapping[str, object]) -> None:
    """Refuse an unknown parameter, and a repeated one, of which only the last would count."""
    many, errors = (serializers.ListField, serializers.MultipleChoiceField), {}
    for name, values in sent.lists():
        if name not in fields:
            errors[name] = f"There is no such parameter. This takes {', '.join(fields) or 'none'}."
        elif values[1:] and not isinstance(fields[name], many):
            errors[name] = "Give this only once."
    if errors:
        raise serializers.ValidationError(errors)


def parse(shape: type[serializers.BaseSerializer], data: Any, **options: Any) -> Any:
    """Return the checked data, or raise the error that becomes a 400."""
    serializer = shape(data=data, **options)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


class HasWaysIn(serializers.Serializer):
    """Keeps the codes by which workers join from a read-only token, or it could answer and earn."""

    ways_in: ClassVar[tuple[str, ...]] = ()

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name in self.ways_in:
            fields[name].allow_null = True
        return fields

    def to_representation(self, instance: Any) -> dict[str, Any]:
        row, user = super().to_representation(instance), self.context["request"].user
        return row | dict.fromkeys(self.ways_in) if user.read_only else row


class TextOrNull(serializers.CharField):
    """A code or a flag, which a reply gives as null while it is not set."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: Any) -> Any:
        return value or None


class PageQuery(Strict):
    after: serializers.Field = serializers.IntegerField(
        default=0, min_value=0, max_value=MAX_ID, help_text="Set for you in `next`."
    )
    limit = serializers.IntegerField(default=1000, min_value=1, max_value=10_000)


def narrowed(rows: QuerySet[Any, Any], query: dict[str, Any], **lookups: str) -> QuerySet[Any, Any]:
    """Apply the filters that were sent. `lookups` gives each one's meaning to the ORM."""
    sent = {lookup: query.get(name) for name, lookup in lookups.items()}
    return rows.filter(**{lookup: value for lookup, value in sent.items() if value is not None})


def page(
    request: Request,
    rows: QuerySet[Any, Any],
    render: Callable[[Any], Any],
    query: dict[str, Any] | None = None,
    **beside: Any,
) -> Response:
    """Reply with one page of rows, each of which has a `pk`, and the address of the next."""
    query = query or parse(PageQuery, request.query_params)
    found = list(rows.filter(pk__gt=query["after"]).order_by("pk")[: query["limit"] + 1])
    shown = found[: query["limit"]]
    following = next_page(request, shown[-1].pk) if len(found) > len(shown) else None
    return Response({"results": [render(row) for row in shown], "next": following, **beside})


def short_page(request: Request, rows: Sequence[Any]) -> Response:
    """Reply with a page of a short list that has no ids, by position."""
    query = parse(PageQuery, request.query_params)
    end = query["after"] + query["limit"]
    following = next_page(request, end) if end < len(rows) else None
    return Response({"results": rows[query["after"] : end], "next": following})


def scanned_page(
    request: Request,
    project_id: int,
    every: Rows,
    matching: Rows,
    shown: Rows,
    render: Callable[[Any], Any],
    query: dict[str, Any],
    **beside: Any,
) -> Response:
    """Reply with the next matches, read from `shown`. There may be none, and yet a `next`."""
    ids, after = scan(project_id, every, matching, query["after"], query["limit"])
    rows = [render(row) for row in shown.filter(pk__in=ids).order_by("pk")]
    return Response({"results": rows, "next": after and next_page(request, after), **beside})


def next_page(request: Request, after: int | str) -> str:
    parameters = request.query_params.copy()
    parameters["after"] = str(after)
    return absolute(request, f"{request.path}?{parameters.urlencode()}")
