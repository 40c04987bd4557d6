"""The settings whose old and new values are logged. No other value ever is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.db.models import Model

from metacrowd.accounts.models import Invitation, Token, User
from metacrowd.projects.editing import SETTINGS
from metacrowd.projects.models import ChoreKind, MemorySetup, Project, WordList
from metacrowd.recruitment.models import ProlificStudy
from metacrowd.recruitment.prolific.studies import CODES
from metacrowd.results.models import Webhook

Values = dict[str, Any]


@dataclass(frozen=True)
class Scope:
    """What a request is about: who sent it, and the ids in its path."""

    actor: int
    project: int | None
    user: int | None


@dataclass(frozen=True)
class Secret:
    """A value of which the log says only that it changed, or no more than `shown`."""

    value: str = field(repr=False)
    shown: str = "(hidden)"


def _secret(value: str) -> Secret | None:
    return Secret(value) if value else None


def _project(scope: Scope) -> Values:
    """A project that a job is deleting counts as gone."""
    project = Project.objects.filter(pk=scope.project or 0).exclude(chore__kind=ChoreKind.DELETE)
    return dict(project.values(*SETTINGS, "status", "archived").first() or {})


def _members(scope: Scope) -> Values:
    members = User.objects.filter(shared_projects=scope.project or 0)
    return {"members": sorted(members.values_list("name", flat=True))}


def _prolific(scope: Scope) -> Values:
    if not (study := ProlificStudy.objects.filter(project=scope.project or 0).first()):
        return {}
    values: Values = {name: _secret(getattr(study, name)) for name in CODES}
    values |= {"verification": study.verification, "study_id": study.study_id or None}
    values["token"] = _secret(study.sealed_token)
    return {f"prolific {name}": value for name, value in values.items()}


def _webhooks(scope: Scope) -> Values:
    """A receiver's address often holds a secret, so only its host is shown."""
    return {
        f"webhook {hook.pk} {name}": value
        for hook in Webhook.objects.filter(project=scope.project or 0)
        for name, value in [
            ("url", Secret(hook.url, f"{urlsplit(hook.url).hostname}/…")),
            ("events", hook.events),
            ("enabled", hook.enabled),
            ("held", hook.held or None),
        ]
    }


def _memory_test(scope: Scope) -> Values:
    setup = MemorySetup.objects.first() or MemorySetup()
    return {"length": setup.length, "word_ms": setup.word_ms}


def _word_lists(scope: Scope) -> Values:
    lists = WordList.objects.all()
    return {f"word list {one.language}": f"{one.name}, {len(one.words):,} words" for one in lists}


def _account(scope: Scope) -> Values:
    user = User.objects.get(pk=scope.user or scope.actor)
    return {f"{user.name}: active": user.is_active, f"{user.name}: email": _secret(user.email)}


def _tokens(scope: Scope) -> Values:
    return {
        f"token {token.pk}": token.name
        + ", read-only" * token.read_only
        + f", only project {token.project_id}" * bool(token.project_id)
        for token in Token.objects.filter(user=scope.user or scope.actor)
    }


def _links(scope: Scope) -> Values:
    return {
        f"link {link.pk}": f"password of {link.user.name}" if link.user else f"new {link.role}"
        for link in Invitation.objects.filter(by=scope.actor).select_related("user")
    }


_READERS: dict[type[Model], Callable[[Scope], Values]] = {
    Project: _project,
    Project.members.through: _members,
    ProlificStudy: _prolific,
    Webhook: _webhooks,
    MemorySetup: _memory_test,
    WordList: _word_lists,
    User: _account,
    Token: _tokens,
    Invitation: _links,
}
READERS = {model._meta.db_table: read for model, read in _READERS.items()}


def differences(old: Values, new: Values) -> list[Values]:
    def shown(value: Any) -> Any:
        return value.shown if isinstance(value, Secret) else value

    return [
        {"setting": name, "old": shown(old.get(name)), "new": shown(new.get(name))}
        for name in old | new
        if old.get(name) != new.get(name)
    ]
