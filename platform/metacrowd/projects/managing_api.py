from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.projects import managing
from metacrowd.projects.access import managed_project
from metacrowd.projects.api import GONE_OR_GOING, ProjectSerializer, project_reply
from metacrowd.web.api import PageQuery, Strict, page, parse
from metacrowd.web.schema import page_of


class CopySerializer(Strict):
    tasks = serializers.BooleanField(default=True, help_text="Copy the tasks and their gold too.")


class NameSerializer(Strict):
    name = serializers.CharField()


class DeleteSerializer(NameSerializer):
    unpaid = serializers.BooleanField(default=False, help_text="Even if workers are owed pay.")


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class Copy(Endpoint):
    @extend_schema(
        summary="Copy a project", request=CopySerializer, responses={201: ProjectSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        copy = managing.copy_project(project, self.user, **parse(CopySerializer, request.data))
        return project_reply(request, copy, 201)


class Archive(Endpoint):
    takes_body = False

    @extend_schema(summary="Archive, or bring back", responses=ProjectSerializer)
    def post(self, request: Request, project_id: int, archived: bool) -> Response:
        project = managed_project(self.user, project_id)
        return project_reply(request, managing.set_archived(project, archived))


class Delete(Endpoint):
    @extend_schema(summary="Delete a project", request=DeleteSerializer, responses=GONE_OR_GOING)
    def post(self, request: Request, project_id: int) -> Response:
        """`name` must be the project's name. Its tasks, answers and labels go for good."""
        project = managed_project(self.user, project_id)
        left = managing.delete_project(project, self.user, **parse(DeleteSerializer, request.data))
        return project_reply(request, left, 202) if left else Response(status=204)


class Members(Endpoint):
    lists = True

    @extend_schema(
        summary="List those who share a project",
        parameters=[PageQuery],
        responses=page_of(MemberSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        members = managed_project(self.user, project_id).members.all()
        return page(request, members, MemberSerializer().to_representation)

    @extend_schema(
        summary="Share with a requester", request=NameSerializer, responses={201: MemberSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        project = managed_project(self.user, project_id)
        member = managing.share(project, self.user, **parse(NameSerializer, request.data))
        return Response(MemberSerializer(member).data, status=201)


class OneMember(Endpoint):
    @extend_schema(summary="Stop sharing with a requester", responses={204: None})
    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        project = managed_project(self.user, project_id)
        managing.unshare(project, self.user, get_object_or_404(project.members, pk=member_id))
        return Response(status=204)
