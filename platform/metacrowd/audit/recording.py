"""Logging each request by which an admin or a requester changed something.

A status cannot tell: a page may refuse with a 200 or a redirect. So this watches the request's
statements, and stores its entry in the very transaction that holds a write, so that a crash keeps
both or neither. A new route needs no code of its own.
"""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.http import HttpRequest, HttpResponse
from rest_framework.permissions import SAFE_METHODS

from metacrowd.accounts.models import Token, User
from metacrowd.audit.models import Entry
from metacrowd.audit.settings import READERS, Scope, Values, differences
from metacrowd.database import before_each_commit, writing
from metacrowd.projects.models import Project
from metacrowd.web.limits import View

logger = logging.getLogger(__name__)
WRITE = re.compile(r'\s*(?:WITH\b.*?)?(INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)', re.S)
BOOKKEEPING = ("django_session", "accounts_retry", "axes_", "audit_entry")


def record_changes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in SAFE_METHODS:
            return get_response(request)
        watch = Watch(request)
        with connection.execute_wrapper(watch), before_each_commit(watch.record_pending):
            response = get_response(request)
        made = _made(response)
        # What only the reply tells, and a sign-in, whose session is not stored until after this.
        if watch.committed and (made or not watch.recorded) and (actor := _manager(request)):
            try:
                with writing():
                    watch.record(actor, made)
            except DatabaseError:  # the change is made, so the caller must hear that it is
                logger.exception("The audit log lacks details of a change by user %s", actor.pk)
        return response

    return middleware


def _manager(request: HttpRequest) -> User | None:
    user = request.user  # the API, and signing in, set it during the view
    return user if isinstance(user, User) and not user.is_worker else None


def _made(response: HttpResponse) -> list[Values]:
    made = getattr(response, "data", None) if response.status_code == 201 else None
    if not (isinstance(made, dict) and "id" in made):
        return []
    return differences({}, {name: made.get(name) for name in ("id", "role")})


@dataclass
class Watch:
    request: HttpRequest
    entry: Entry | None = None
    committed: bool = False
    recorded: bool = False  # the entry covers all that has been committed
    by_worker: bool = False
    made_project: bool = False
    scope: Scope | None = None
    project: Values | None = None
    token_name: str = ""
    before: dict[str, Values] = field(default_factory=dict)  # by table

    def __call__(self, execute: Callable[..., Any], statement: str, *more: Any) -> Any:
        write = not self.by_worker and WRITE.match(statement)
        if not write or write[2].startswith(BOOKKEEPING):
            return execute(statement, *more)
        if actor := _manager(self.request):
            self._look_before(actor, write[2])
            self.made_project |= write.groups() == ("INSERT INTO", Project._meta.db_table)
        else:  # on a page, they may yet become someone else
            self.by_worker = self.request.path.startswith("/api/")
        result = execute(statement, *more)
        if not self.by_worker:
            transaction.on_commit(self._note_commit)
        return result

    def _note_commit(self) -> None:
        self.committed, self.recorded = True, False

    def _note_record(self) -> None:
        self.recorded = True

    def record_pending(self) -> None:
        """Record the open transaction, if it holds a write that no savepoint has undone."""
        wrote = any(step == self._note_commit for _, step, *_ in connection.run_on_commit)
        if wrote and (actor := _manager(self.request)):
            self.record(actor, [])
            transaction.on_commit(self._note_record)

    def _look_before(self, actor: User, table: str) -> None:
        """Read the old values at the last moment, when the request holds its locks."""
        if not self.scope:
            ids = self.request.resolver_match.kwargs if self.request.resolver_match else {}
            self.scope = Scope(actor.pk, ids.get("project_id"), ids.get("user_id"))
            self.project = _described(pk=self.scope.project) if self.scope.project else None
            self.token_name = _token_name(actor)  # the request may be revoking it
        if table in READERS and table not in self.before:
            self.before[table] = READERS[table](self.scope)

    def record(self, actor: User, made: list[Values]) -> None:
        """Store the request's one entry, or bring it up to date."""
        changes = [
            change
            for table, old in self.before.items()
            if self.scope
            for change in differences(old, READERS[table](self.scope))
        ]
        project = self.project or (self.made_project and _described(owner=actor)) or {}
        found = {"changes": changes + made, **project}
        # With its time, since SQLite gives the id of an entry that was rolled back to another.
        mine = Entry.objects.filter(pk=self.entry.pk, at=self.entry.at) if self.entry else None
        if mine is None or not mine.update(**found):
            self.entry = Entry.objects.create(
                user=actor,
                token=actor.token_id,
                token_name=self.token_name,
                method=self.request.method or "",
                path=_public_path(self.request),
                **found,
            )


def _described(**which: Any) -> Values | None:
    found = Project.objects.filter(**which).values_list("pk", "name", "owner").order_by("pk").last()
    return dict(zip(["project", "project_name", "owner_id"], found, strict=True)) if found else None


def _token_name(actor: User) -> str:
    token = Token.objects.filter(pk=actor.token_id).first() if actor.token_id else None
    return token.name if token else ""


def _public_path(request: HttpRequest) -> str:
    """Fill in a route's ids. Any other part may be a secret, and is left out."""
    match = request.resolver_match
    assert match
    filled = re.sub(r"<id:(\w+)>", lambda part: str(match.kwargs[part[1]]), match.route)
    return "/" + re.sub(r"<.*?>", "…", filled)
