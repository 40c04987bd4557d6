"""The parts of the OpenAPI schema that all endpoints share."""

from functools import cache
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import is_serializer
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers

KEY_HEADER, KEY_FORM = "Idempotency-Key", "^[!-~]{1,255}$"
KEY = OpenApiParameter(
    KEY_HEADER,
    location="header",
    pattern=KEY_FORM,
    description="Makes a retry safe: for a day, the same request gets its first reply again.",
)


class ProblemSerializer(serializers.Serializer):
    field = serializers.CharField(allow_null=True)
    message = serializers.CharField()


ERROR = inline_serializer(
    "Error", {"detail": serializers.CharField(), "errors": ProblemSerializer(many=True)}
)

FAILURES = {
    "4XX": "The request was refused, and nothing changed.",
    "503": "The database is down, busy or full. Try again after `Retry-After` seconds.",
}


@cache
def page_of(row: type[serializers.BaseSerializer], **beside: serializers.Field) -> Any:
    """Describe a reply made by `metacrowd.web.api.page`."""
    fields = {"results": row(many=True), "next": serializers.URLField(allow_null=True), **beside}
    return inline_serializer(row.__name__.removesuffix("Serializer") + "Page", fields)


class Schema(AutoSchema):
    """Adds the error reply to every operation, and the key for retries to every POST."""

    def get_operation_id(self) -> str:
        """Give generated clients names such as `projects_tasks_list` and `projects_open`."""
        name, action = super().get_operation_id().replace(".", "_"), ""
        shape: Any = self.get_response_serializers()
        if self.method == "GET" and is_serializer(shape) and type(shape).__name__.endswith("Page"):
            name, action = name.removesuffix("_retrieve"), "_list"
        return (name if hasattr(self.view, "get") else name.removesuffix("_create")) + action

    def get_tags(self) -> list[str]:
        """Group calls by their package, since nearly all paths begin with `projects`."""
        return [type(self.view).__module__.split(".")[-2]]

    def get_request_serializer(self) -> Any:
        return super().get_request_serializer() if getattr(self.view, "takes_body", True) else None

    def get_override_parameters(self) -> list[Any]:
        return [*super().get_override_parameters(), *[KEY] * (self.method == "POST")]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        """A DELETE that names the shape of its reply has one, and is no 204."""
        shape = self.get_response_serializers()
        if self.method == "DELETE" and is_serializer(shape):
            return {"200": self._get_response_for_code(shape, "200")}  # type: ignore[no-untyped-call]
        return super()._get_response_bodies(direction)

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            error = self.resolve_serializer(ERROR, "response").ref
            for status, meaning in FAILURES.items():
                content = {"application/json": {"schema": error}}
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation
