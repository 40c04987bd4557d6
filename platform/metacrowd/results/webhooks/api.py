import json
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.accounts.models import User
from metacrowd.projects.access import managed_project
from metacrowd.results.models import Delivery, Event, Outcome, Webhook
from metacrowd.results.webhooks import managing
from metacrowd.web.api import PageQuery, Strict, narrowed, page, parse
from metacrowd.web.schema import page_of


class WebhookSettingsSerializer(Strict):
    url = serializers.CharField(max_length=managing.LONGEST_URL)
    events = serializers.ListField(
        child=serializers.ChoiceField(Event.choices), default=Event.values, allow_empty=False
    )


class WebhookSerializer(WebhookSettingsSerializer):
    id = serializers.IntegerField(read_only=True)
    enabled = serializers.BooleanField()
    gone = serializers.BooleanField(read_only=True, help_text="It was disabled by replying 410.")
    held = serializers.BooleanField(
        read_only=True, help_text="Since a restore, its events wait. Set `enabled` to resume it."
    )
    created_at = serializers.DateTimeField(read_only=True)


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="Signs each request. Shown only this once.")


class DeliveryAttemptSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    status = serializers.IntegerField(allow_null=True, help_text="Null if there was no reply.")
    text = serializers.CharField(help_text="The start of the reply, or why there was none.")


class DeliverySerializer(serializers.ModelSerializer):
    attempts = DeliveryAttemptSerializer(many=True)

    class Meta:
        model = Delivery
        fields = ["id", "message_id", "event", "outcome", "attempts", "next_at", "created_at"]


class WholeDeliverySerializer(DeliverySerializer):
    payload = serializers.SerializerMethodField()

    class Meta(DeliverySerializer.Meta):
        fields = [*DeliverySerializer.Meta.fields, "payload"]

    def get_payload(self, delivery: Delivery) -> dict[str, Any]:
        return json.loads(delivery.body)


class DeliveryQuery(PageQuery):
    outcome = serializers.ChoiceField(Outcome.choices, required=False)
    event = serializers.ChoiceField([*Event.values, "ping"], required=False)


def _webhook(user: User, project_id: int, webhook_id: int) -> Webhook:
    return get_object_or_404(managed_project(user, project_id).webhooks, pk=webhook_id)


def _delivery(user: User, delivery_id: int, **ids: int) -> Delivery:
    return get_object_or_404(_webhook(user, **ids).deliveries, pk=delivery_id)


class Webhooks(Endpoint):
    lists = True

    @extend_schema(
        summary="List webhooks",
        parameters=[PageQuery],
        responses=page_of(WebhookSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        hooks = managed_project(self.user, project_id).webhooks.all()
        return page(request, hooks, WebhookSerializer().to_representation)

    @extend_schema(
        summary="Add a webhook",
        request=WebhookSettingsSerializer,
        responses={201: NewWebhookSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        hook = managing.add_webhook(
            project, self.user, **parse(WebhookSettingsSerializer, request.data)
        )
        return Response(NewWebhookSerializer(hook).data, status=201)


class OneWebhook(Endpoint):
    @extend_schema(summary="Read a webhook", responses=WebhookSerializer)
    def get(self, request: Request, **ids: int) -> Response:
        return Response(WebhookSerializer(_webhook(self.user, **ids)).data)

    @extend_schema(
        summary="Change, disable or enable a webhook",
        request=WebhookSerializer,
        responses=WebhookSerializer,
    )
    def patch(self, request: Request, **ids: int) -> Response:
        hook = _webhook(self.user, **ids)
        changes = parse(WebhookSerializer, request.data, partial=True)
        return Response(WebhookSerializer(managing.change_webhook(hook, self.user, **changes)).data)

    @extend_schema(summary="Delete a webhook and its log", responses={204: None})
    def delete(self, request: Request, **ids: int) -> Response:
        managing.delete_webhook(_webhook(self.user, **ids))
        return Response(status=204)


class SendTest(Endpoint):
    takes_body = False

    @extend_schema(summary="Send a `ping`", responses={202: DeliverySerializer})
    def post(self, request: Request, **ids: int) -> Response:
        delivery = managing.send_test(_webhook(self.user, **ids))
        return Response(DeliverySerializer(delivery).data, status=202)


class Deliveries(Endpoint):
    lists = True

    @extend_schema(
        summary="List a webhook's deliveries",
        parameters=[DeliveryQuery],
        responses=page_of(DeliverySerializer),
    )
    def get(self, request: Request, **ids: int) -> Response:
        rows = _webhook(self.user, **ids).deliveries.defer("body")
        query = parse(DeliveryQuery, request.query_params)
        rows = narrowed(rows, query, outcome="outcome", event="event")
        return page(request, rows, DeliverySerializer().to_representation, query)


class OneDelivery(Endpoint):
    @extend_schema(summary="Read a delivery and its payload", responses=WholeDeliverySerializer)
    def get(self, request: Request, **ids: int) -> Response:
        return Response(WholeDeliverySerializer(_delivery(self.user, **ids)).data)


class Resend(Endpoint):
    takes_body = False

    @extend_schema(summary="Send it again", responses={202: DeliverySerializer})
    def post(self, request: Request, **ids: int) -> Response:
        delivery = managing.resend(_delivery(self.user, **ids))
        return Response(DeliverySerializer(delivery).data, status=202)
