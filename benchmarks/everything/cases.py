"""The requests that take more than a route's own address: a query, a body, or someone else."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.everything.inputs import ABSENT, CHOICES, COMMON, RARE
from benchmarks.everything.scene import ADDRESS, PASSWORD, POSTS, WORDS, tasks_file
from metacrowd.projects.forms import ProjectForm
from metacrowd.projects.models import Project, Status
from metacrowd.projects.searching import SHOW
from metacrowd.recruitment.models import ProlificStudy
from metacrowd.recruitment.prolific.studies import set_up

PAGE, API, V1 = "projects/{project_id}/", "api/v1/projects/{project_id}/", "api/v1/"
BOTH, ROOTS = (PAGE, API), ("", V1)
HOOK, IMPORT = "webhooks/{webhook_id}/", "imports/{import_id}/"


@dataclass(frozen=True)
class Case:
    """`body` may be a function of the project. `first` readies that, and is not timed."""

    method: str
    path: str
    body: Any = None
    by: str = "requester"
    project: str = "main"
    label: str = ""
    first: Callable[[Project], object] | None = None
    as_form: bool = False

    @property
    def route(self) -> str:
        return self.path.partition("?")[0]

    @property
    def name(self) -> str:
        path = self.path.replace("{project_id}", f"{{{self.project}}}")
        who = f"by {self.by}" * (self.by != "requester")
        return ", ".join(filter(None, [f"{self.method} /{path}", self.label, who]))


CASES: list[Case] = []


def add(
    method: str, bases: str | tuple[str, ...], paths: str, body: Any = None, **more: Any
) -> None:
    """Add a case for each base and path. The path `.` is the base itself."""
    for base in [bases] if isinstance(bases, str) else bases:
        for path in paths.split():
            CASES.append(Case(method, base + path.removeprefix("."), body, **more))


def vary(bases: str | tuple[str, ...], paths: str, queries: str, **more: Any) -> None:
    for query in ["", *(f"?{one}" for one in queries.split())]:
        add("GET", bases, " ".join(path + query for path in paths.split()), **more)


def _close(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(status=Status.CLOSED)


def _set_up(project: Project) -> None:
    set_up(project, completed_code="DONE", verification="none")


def _with_no_memory_study(project: Project) -> None:
    ProlificStudy.objects.filter(project=project).update(memory_study=None)


def _upload(project: Project) -> None:
    """A file is not rolled back, so an earlier request may have left it or deleted it."""
    default_storage.delete(path := project.imports.get().path)
    default_storage.save(path, tasks_file())


def _want_more_gold(project: Project) -> None:
    project.loose_gold.update(gold="")


def _settings(**changes: Any) -> Callable[[Project], dict[str, Any]]:
    def filled_in(project: Project) -> dict[str, Any]:
        shown = {field.name: field.value() for field in ProjectForm(instance=project)}
        return {name: value for name, value in shown.items() if value is not None} | changes

    return filled_in


def _word_list(_: Project) -> dict[str, Any]:
    file = SimpleUploadedFile("words.txt", "\n".join(WORDS).encode())
    return {"form": "list", "name": "Nederlands", "language": "nl", "file": file}


# Lists: searches that match much, little and nothing, each filter, and the far end
SEARCHES = " ".join(f"search={text}" for text in (COMMON, RARE, ABSENT, "{task}"))
SHOWS = " ".join(f"show={name}" for name, _ in SHOW if name != "test")
vary(BOTH, "tasks/ labels/", f"{SEARCHES} {SHOWS} after={{deep_task}} show=gold&search={RARE}")
vary(BOTH, "labels/", "show=differing")
vary(API, "labels/", "task={task} method=majority")
vary(API, "answers/", "after={deep_answer} task={task} worker={worker} label=maybe counted=false")
vary(API, "answers/", "test=false since=2100-01-01T00:00Z min_confidence=5&label=yes")
vary(PAGE, "review/", "task={task} passed=500")
vary(API, "review/", "task={task} limit=200 after={deep_task}_0_0.9")
SORTS = "search=99 search=nobody sort=-overconfidence sort=name state=paused show=careless"
for who in ("requester", "admin"):
    vary("", "workers/", f"{SORTS} page=1000", by=who)
    vary(V1, "workers/", f"{SORTS} sort=auroc2&after={{deep_worker}}", by=who)
    vary("", "audit/", "page=2000 project={main}", by=who)
    add("GET", "", ".", by=who)
vary(BOTH, "workers/", f"{SORTS} sort=accuracy")
vary("", "workers/{worker_id}/", "project={main}")
vary(BOTH, "filters/", "min_accuracy=0.7&min_auroc2=0.6&max_self_error=0.2")
vary(PAGE, "pay/", "page=150 search=99")
vary(API, "ledger/", "owed=true after=Y")
add("GET", PAGE, "sample/", project="draft")

# A project
NEW = {"name": "New", "question": "Which?", "choices": CHOICES}
add("POST", V1, "projects/", NEW)
add("POST", "", "projects/new/", _settings(name="New"), project="tiny")
for change in ({"name": "Other"}, {"min_answers": 3}, {"budget_answers": 10**7}):
    add("PATCH", API, ".", change, label=next(iter(change)))
    add("POST", PAGE, "settings/", _settings(**change), label=next(iter(change)))
add("PATCH", API, ".", {"choices": ["YES", "NO"]}, project="draft", label="choices")
add("POST", PAGE, "settings/some/", {"method": "majority"})
add("POST", BOTH, "open/ forget-sample/", project="draft")
add("POST", PAGE, "remove-tasks/ screen-by-memory/", project="draft")
add("DELETE", API, "tasks/", project="draft")
add("POST", API, "sample/", {"want": 5}, project="draft", first=_want_more_gold)
add("POST", BOTH, "difficulty/", {"pilot": "{tiny}"}, project="draft")
add("POST", API, "tasks/", [{"text": post} for post in POSTS], label="1,000 tasks")
add("POST", BOTH, "copy/", {"tasks": True})
add("POST", API, "members/", {"name": "colleague"})
add("POST", PAGE, "manage/", {"form": "share", "share-name": "colleague"}, label="share")
for doomed in ("main", "tiny"):
    add("POST", API, "delete/", {"name": doomed, "unpaid": True}, project=doomed)
add("POST", API, "delete/", {"name": "draft"}, project="draft")
DELETE = {"form": "delete", "delete-name": "main", "delete-unpaid": True}
add("POST", PAGE, "manage/", DELETE, label="delete")
add("POST", BOTH, "imports/", lambda _: {"file": tasks_file()}, as_form=True, label="1,000 tasks")
add("POST", PAGE, IMPORT, {"start": "1", "kind": "tasks", "shown": "tasks None "}, first=_upload)
add("POST", API + IMPORT, "preview/ start/", first=_upload)
add("GET", PAGE, IMPORT, first=_upload)

# Its results and studies
for verdict in ({"label": "no"}, {"more": 3}):
    add("POST", BOTH, "review/", {"task": "{task}"} | verdict, label=next(iter(verdict)))
add("POST", PAGE, "check/ experiment/")
add("POST", PAGE, "plan/", {"pilot": "{main}"})
add("POST", BOTH, "webhooks/", {"url": ADDRESS, "events": ["task.finished"]})
add("POST", PAGE, HOOK, {"url": ADDRESS, "events": ["project.finished"]})

# Its workers and their pay
add("POST", API, "admit-best/", {"count": 20})
add("POST", PAGE, "waiting/", {"count": 20})
add("POST", API, "invitations/ invitations/known/", {"count": 100}, project="draft")
add("POST", PAGE, "invitations/", {"form": "known", "count": 100}, project="draft")
add("POST", BOTH, "payouts/", {"route": "direct"})
add("POST", BOTH, "payments/", {"code": "{completion_code}", "amount": "0.01"})
add("POST", BOTH, "bonuses/", first=_close)
STUDY = {"completed_code": "OVER", "verification": "none"}
add("POST", PAGE, "prolific/", STUDY)
add("PUT", API, "prolific/", STUDY)
add("POST", PAGE, "prolific/remove/", project="draft", first=_set_up)
add("DELETE", API, "prolific/", project="draft", first=_set_up)
add("POST", BOTH, "prolific/memory-study/", first=_with_no_memory_study)

# Accounts
add("POST", "", "account/", {"name": "Timed"})
add("POST", V1, "tokens/", {"name": "Timed"})
add("POST", "", "account/email/", {"email": "", "password": PASSWORD})
RENEWED = dict.fromkeys(["new_password1", "new_password2"], PASSWORD[::-1])
add("POST", "", "account/password/", RENEWED | {"old_password": PASSWORD})
add("POST", "", "sign-in/", {"username": "requester", "password": PASSWORD}, by="stranger")
add("POST", "", "welcome/{secret}/", {"name": "invited", "password": PASSWORD}, by="stranger")
add("GET", "", "sign-in/ welcome/{secret}/ resume/{worker_id}/{signature}/", by="stranger")
add("GET", "", "demo/{role}/{key}/", by="stranger")

# Admins
USER = "users/{user_id}/"
add("GET", ROOTS, "jobs/", by="admin")
add("GET", "", "team/ memory-test/", by="admin")
add("GET", V1, "users/ memory-test/settings/ memory-test/lists/", by="admin")
add("POST", ROOTS, f"{USER}reset-password/ {USER}disable/ {USER}enable/", by="admin")
add("POST", ROOTS, "jobs/{job_id}/retry/ workers/{worker_id}/retake/", by="admin")
add("POST", ROOTS, "webhooks/resume/", by="admin")
add("POST", V1, "users/", {"name": "added", "role": "worker"}, by="admin")
add("POST", V1, "team/invitations/", {"role": "requester"}, by="admin")
add("POST", "", "team/", {"role": "requester"}, by="admin")
add("PATCH", V1, "memory-test/settings/", {"length": 100}, by="admin")
add("POST", "", "memory-test/", _word_list, by="admin")
add("POST", V1, "memory-test/lists/", {"language": "nl", "name": "N", "words": WORDS}, by="admin")
add("POST", "", "memory-test/remove-list/", {"language": "de"}, by="admin")
add("DELETE", V1, "memory-test/lists/{language}/", by="admin")

# Workers
ANSWER = {"lease": "{lease_id}", "label": "yes", "confidence": 3, "ms": 900}
add("GET", "", ". resume/ delete-my-data/ work/{project_id}/ api/v1/me/", by="worker")
add("GET", API, "work/{lease_id}/image/", by="worker")
add("POST", API, "work/", {"answers": [ANSWER], "want": 5}, by="worker")
add("POST", API, "work/", {"want": 1}, by="worker", first=_close, label="their last")
add("DELETE", V1, "me/", by="worker")
add("POST", "", "delete-my-data/", {"delete": "yes"}, by="worker")
add("GET", API, "join/?code={code}", by="newcomer")
add("POST", API, "join/", {"code": "{code}", "consent": True}, by="newcomer")
add("POST", V1, "memory-test/", by="newcomer")
CLAIM = "&".join(f"{name}={'a' * 24}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
for door in ("join/{code}/", f"join/prolific/{{code}}/?{CLAIM}"):
    add("GET", "", door, by="stranger")
    add("POST", "", door, {"consent": "yes"}, by="stranger")


def cases_for(method: str, route: str) -> list[Case]:
    """Return the cases of a route. Unless listed, it is asked plainly by the requester."""
    listed = {c.name: c for c in CASES if (c.method, c.route) == (method, route)}
    return list(listed.values()) or [Case(method, route)]


def elsewhere(case: Case) -> list[Case]:
    """Return a plain reading of the project at work as readings of the other projects."""
    is_plain = case == Case("GET", case.route) and case.route.startswith(BOTH)
    if is_plain and case.route.count("{") == 1 and "prolific" not in case.route:
        return [replace(case, project=project) for project in ("draft", "tiny")]
    return []
