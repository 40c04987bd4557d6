from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts import passwords
from metacrowd.accounts.access import ADMINS, REQUESTERS, Endpoint
from metacrowd.accounts.links import entry_path, invite
from metacrowd.accounts.models import Role, User
from metacrowd.accounts.people import add_user
from metacrowd.accounts.tokens import issue_token, make_token, revoke_token
from metacrowd.database import MAX_ID
from metacrowd.web.addresses import absolute
from metacrowd.web.api import PageQuery, Strict, narrowed, page, parse
from metacrowd.web.schema import page_of


class UserSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    role = serializers.ChoiceField(Role.choices)
    simulated = serializers.BooleanField(default=False, help_text="Marks a worker as no person.")
    active = serializers.BooleanField(source="is_active", read_only=True)


class NewUserSerializer(UserSerializer):
    token = serializers.CharField(help_text="Shown only this once.")
    url = serializers.URLField(
        help_text="A worker's private link, or a one-time link at which others set a password."
    )


class UserQuery(PageQuery):
    role = serializers.ChoiceField(Role.choices, required=False)
    name = serializers.CharField(required=False, help_text="The whole name.")


class Users(Endpoint):
    lists = True
    roles = ADMINS

    @extend_schema(summary="List users", parameters=[UserQuery], responses=page_of(UserSerializer))
    def get(self, request: Request) -> Response:
        query = parse(UserQuery, request.query_params)
        users = narrowed(User.objects.filter(imported=False), query, role="role", name="name")
        return page(request, users, UserSerializer().to_representation, query)

    @extend_schema(summary="Add a user", request=UserSerializer, responses={201: NewUserSerializer})
    def post(self, request: Request) -> Response:
        user = add_user(**parse(UserSerializer, request.data))
        secrets = {
            "token": issue_token(user, "Made with the account"),
            "url": absolute(request, entry_path(user, self.user)),
        }
        return Response(UserSerializer(user).data | secrets, status=201)


class ResetSerializer(serializers.Serializer):
    url = serializers.URLField(help_text="It works once, for a day.")


class ResetPassword(Endpoint):
    takes_body = False
    roles = ADMINS

    @extend_schema(summary="Make a link that sets a password", responses={201: ResetSerializer})
    def post(self, request: Request, user_id: int) -> Response:
        """For a requester or an admin. Their password and sessions last until it is used."""
        path = passwords.reset_path(get_object_or_404(passwords.team(), pk=user_id), self.user)
        return Response({"url": absolute(request, path)}, status=201)


class SetActive(Endpoint):
    takes_body = False
    roles = ADMINS

    @extend_schema(summary="Disable or enable an account", responses=UserSerializer)
    def post(self, request: Request, user_id: int, active: bool) -> Response:
        """For a requester or an admin. Disabling ends sessions, password, tokens and links."""
        user = get_object_or_404(passwords.team(), pk=user_id)
        passwords.set_active(user, self.user, active)
        return Response(UserSerializer(user).data)


class InvitationSerializer(Strict):
    role = serializers.ChoiceField(Role.choices, help_text="Requester or admin.")
    url = serializers.URLField(read_only=True, help_text="It works once, for seven days.")

    def validate_role(self, role: str) -> str:
        if role not in REQUESTERS:
            raise serializers.ValidationError("Workers need no invitation, only a project's link.")
        return role


class TeamInvitations(Endpoint):
    roles = ADMINS

    @extend_schema(
        summary="Invite a requester or an admin",
        request=InvitationSerializer,
        responses={201: InvitationSerializer},
    )
    def post(self, request: Request) -> Response:
        role = parse(InvitationSerializer, request.data)["role"]
        return Response(
            {"role": role, "url": absolute(request, invite(role, by=self.user))}, status=201
        )


class TokenSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    read_only = serializers.BooleanField(default=False)  # type: ignore[assignment]
    project = serializers.IntegerField(
        source="project_id",
        default=None,
        allow_null=True,
        min_value=1,
        max_value=MAX_ID,
        help_text="The only project that it reaches.",
    )
    created_at = serializers.DateTimeField(read_only=True)


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown only this once.")


class Tokens(Endpoint):
    lists = True

    @extend_schema(
        summary="List your tokens", parameters=[PageQuery], responses=page_of(TokenSerializer)
    )
    def get(self, request: Request) -> Response:
        return page(request, self.user.tokens.all(), TokenSerializer().to_representation)

    @extend_schema(
        summary="Make a token", request=TokenSerializer, responses={201: NewTokenSerializer}
    )
    def post(self, request: Request) -> Response:
        given = parse(TokenSerializer, request.data)
        token, secret = make_token(self.user, project=given.pop("project_id"), **given)
        return Response(TokenSerializer(token).data | {"token": secret}, status=201)


class OneToken(Endpoint):
    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        revoke_token(self.user, token_id)
        return Response(status=204)
