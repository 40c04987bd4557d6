from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import ADMINS, Endpoint
from metacrowd.accounts.models import Role, User
from metacrowd.projects.access import managed_project
from metacrowd.recruitment import invites
from metacrowd.recruitment.admission import admit_best, allow_retake, decide_by_hand
from metacrowd.recruitment.models import Consent, Decision, Invite, State
from metacrowd.tables.writing import download
from metacrowd.web.addresses import absolute
from metacrowd.web.api import HasWaysIn, PageQuery, Strict, page, parse
from metacrowd.web.schema import page_of


class ReasonSerializer(Strict):
    reason = serializers.CharField(max_length=300, default="", allow_blank=True)


class DecidedSerializer(serializers.Serializer):
    state = serializers.ChoiceField(State.choices)
    reason = serializers.CharField()


class DecisionSerializer(serializers.ModelSerializer):
    worker = serializers.CharField(source="admission.worker.name")
    worker_id = serializers.IntegerField(source="admission.worker_id")
    by = serializers.CharField(source="by.name", allow_null=True, help_text="Null for a filter.")
    scores = serializers.DictField(help_text="The scores and the thresholds at that time.")

    class Meta:
        model = Decision
        fields = ["worker", "worker_id", "state", "reason", "by", "at", "scores"]


class RoundSerializer(Strict):
    count = serializers.IntegerField(min_value=1)
    dismiss_rest = serializers.BooleanField(default=False, help_text="Screen out the others.")


class NewInvitesSerializer(Strict):
    count = serializers.IntegerField(min_value=1, max_value=invites.MOST_AT_ONCE, required=False)
    notes = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="One for each, in place of `count`.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give either count or notes.")
        return {"notes": attrs.get("notes", [""] * attrs.get("count", 0))}


class KnownWorkersSerializer(Strict):
    count = serializers.IntegerField(min_value=1, max_value=invites.MOST_AT_ONCE)
    min_accuracy = serializers.FloatField(min_value=0, max_value=1, default=None, allow_null=True)
    min_auroc2 = serializers.FloatField(min_value=0, max_value=1, default=None, allow_null=True)


class InviteSerializer(HasWaysIn, serializers.ModelSerializer):
    ways_in = ("code", "url")
    url = serializers.SerializerMethodField()
    worker = serializers.CharField(source="worker.name", allow_null=True)
    worker_id = serializers.IntegerField(allow_null=True)

    class Meta:
        model = Invite
        fields = ["id", "code", "url", "note", "worker", "worker_id", "used_at"]

    def get_url(self, invite: Invite) -> str | None:
        return absolute(self.context["request"], invite.path)


class ConsentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Consent
        fields = ["version", "text", "facts", "created_at"]


class Decide(Endpoint):
    @extend_schema(
        summary="Decide on a worker", request=ReasonSerializer, responses=DecidedSerializer
    )
    def post(self, request: Request, project_id: int, worker_id: int, state: State) -> Response:
        """Admit, pause, screen out or block a worker, whatever their scores."""
        project = managed_project(self.user, project_id)
        admission = get_object_or_404(project.admissions.all(), worker_id=worker_id)
        reason = parse(ReasonSerializer, request.data)["reason"]
        return Response(DecidedSerializer(decide_by_hand(admission, state, self.user, reason)).data)


class Decisions(Endpoint):
    lists = True

    @extend_schema(
        summary="List decisions", parameters=[PageQuery], responses=page_of(DecisionSerializer)
    )
    def get(self, request: Request, project_id: int) -> Response:
        rows = Decision.objects.filter(admission__project=managed_project(self.user, project_id))
        render = DecisionSerializer().to_representation
        return page(request, rows.select_related("admission__worker", "by"), render)


class AdmitBest(Endpoint):
    @extend_schema(
        summary="Admit the best of those who wait",
        request=RoundSerializer,
        responses=inline_serializer("Admitted", {"admitted": serializers.IntegerField()}),
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        count = admit_best(project, by=self.user, **parse(RoundSerializer, request.data))
        return Response({"admitted": count})


class Retake(Endpoint):
    takes_body = False
    roles = ADMINS

    @extend_schema(summary="Allow another memory test", responses={204: None})
    def post(self, request: Request, worker_id: int) -> Response:
        allow_retake(get_object_or_404(User, pk=worker_id, role=Role.WORKER), self.user)
        return Response(status=204)


def _made(request: Request, made: list[Invite]) -> Response:
    rows = InviteSerializer(made, many=True, context={"request": request}).data
    return Response({"results": rows, "next": None}, status=201)


class Invitations(Endpoint):
    lists = True

    @extend_schema(
        summary="List invitations", parameters=[PageQuery], responses=page_of(InviteSerializer)
    )
    def get(self, request: Request, project_id: int) -> Response:
        rows = managed_project(self.user, project_id).invites.select_related("worker")
        return page(request, rows, InviteSerializer(context={"request": request}).to_representation)

    @extend_schema(
        summary="Make personal invitations",
        request=NewInvitesSerializer,
        responses={201: page_of(InviteSerializer)},
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        notes = parse(NewInvitesSerializer, request.data)["notes"]
        return _made(request, invites.invite_newcomers(project, notes))


class InviteKnown(Endpoint):
    @extend_schema(
        summary="Invite known workers by their scores",
        request=KnownWorkersSerializer,
        responses={201: page_of(InviteSerializer)},
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        wanted = parse(KnownWorkersSerializer, request.data)
        return _made(request, invites.invite_known(project, self.user, **wanted))


class OneInvitation(Endpoint):
    @extend_schema(summary="Revoke an unused invitation", responses={204: None})
    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        rows = managed_project(self.user, project_id).invites.all()
        invites.revoke(get_object_or_404(rows, pk=invitation_id))
        return Response(status=204)


class InvitationsFile(Endpoint):
    @extend_schema(summary="Download invitations", responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, project_id: int) -> StreamingHttpResponse:
        found = managed_project(self.user, project_id).invites.select_related("worker")
        rows = InviteSerializer(found.order_by("pk"), many=True, context={"request": request}).data
        header = ["url", "note", "worker", "used_at"]
        return download("invitations.csv", header, ([r[n] for n in header] for r in rows))


class Consents(Endpoint):
    lists = True

    @extend_schema(
        summary="List the versions of the consent text",
        parameters=[PageQuery],
        responses=page_of(ConsentSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        rows = managed_project(self.user, project_id).consents.all()
        return page(request, rows, ConsentSerializer().to_representation)
