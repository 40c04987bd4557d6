"""API tokens, and the limits that one may have."""

import hashlib
from typing import Any

from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.permissions import SAFE_METHODS

from metacrowd.accounts.models import Token, User, new_secret
from metacrowd.database import partial_row, sql, writing

# Changes made under a project's address that reach beyond it.
BEYOND_PROJECT = ("copy/", "members/", "invitations/known/", "prolific/memory-study/")


def digest(secret: str) -> str:
    """Hash a secret. It is long and random, so a fast hash is safe."""
    return hashlib.sha256(secret.encode()).hexdigest()


def projects_of(user: User) -> QuerySet[Any]:
    """Return the projects to which someone may limit a token. Their app lies above this one."""
    return apps.get_model("projects", "Project").objects.managed_by(user)


def make_token(
    user: User, name: str, *, read_only: bool = False, project: int | None = None
) -> tuple[Token, str]:
    """Return a new token and its secret, which cannot be shown again."""
    if project is not None and not projects_of(user).filter(pk=project).exists():
        raise ValidationError({"project": "You have no project with this id."})
    secret = f"mc_{new_secret()}"
    with writing():
        token = Token.objects.create(
            user=user, name=name, digest=digest(secret), read_only=read_only, project_id=project
        )
    return token, secret


def issue_token(user: User, name: str) -> str:
    """Return the secret of a new token that has no limits."""
    return make_token(user, name)[1]


def revoke_token(user: User, token_id: int) -> None:
    with writing():
        get_object_or_404(user.tokens, pk=token_id).delete()


def token_owner(secret: str) -> User | None:
    """Return the user for whom a token acts, bearing its limits."""
    for pk, name, role, simulated, token, read_only, project in sql(
        "SELECT u.id, u.name, u.role, u.simulated, t.id, t.read_only, t.project_id"
        " FROM accounts_user u JOIN accounts_token t ON t.user_id = u.id"
        " WHERE t.digest = %s AND u.is_active",
        digest(secret),
    ):
        user = partial_row(User, id=pk, name=name, role=role, simulated=bool(simulated))
        user.token_id, user.read_only, user.only_project = token, bool(read_only), project
        return user
    return None


def enforce_limits(user: User, method: str, path: str, project_id: int | None) -> None:
    """Refuse a call that the token may not make. One that names no project is beyond any."""
    writes = method not in SAFE_METHODS
    if user.read_only and writes:
        raise PermissionDenied("This token is read-only.")
    if user.only_project is not None:
        if project_id is None or (writes and path.endswith(BEYOND_PROJECT)):
            raise PermissionDenied(
                f"This token is limited to project {user.only_project}, and this reaches beyond it."
            )
        require_in_reach(user, project_id)


def require_in_reach(user: User, project_id: int) -> None:
    if user.only_project not in (None, project_id):
        raise Http404
