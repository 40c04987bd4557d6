"""Every route, with the roles that may use it. `test_access.py` fails if one is missing."""

import re

from django.db import transaction
from django.urls import URLResolver

from tests.web.world import path_of

# `member` shares the project, `rival` owns another, and `outsider` is a worker who has not joined.
ADMINS, JOINED = {"admin"}, {"worker"}
OWNERS = ADMINS | {"owner"}
MANAGERS = OWNERS | {"member"}
REQUESTERS, WORKERS = MANAGERS | {"rival"}, JOINED | {"outsider"}
SIGNED_IN = REQUESTERS | WORKERS
ANYONE = SIGNED_IN | {"stranger", "disabled"}
PAGE, API, V1 = "projects/<project_id>/", "api/v1/projects/<project_id>/", "api/v1/"
HOOK, IMPORT, PAYOUT = "webhooks/<webhook_id>/", "imports/<import_id>/", "payouts/<payout_id>/"
DELIVERY, WORKER = f"{HOOK}deliveries/<delivery_id>/", "workers/<worker_id>/"
BOTH, ROOTS, FORMATS = (PAGE, API), ("", V1), ("csv", "xlsx", "jsonl")


def rows(roles, methods, bases, paths):
    """Return a row for each method, base and path. The path `.` is the base itself."""
    return {
        f"{method} {base}{path.removeprefix('.')}": roles
        for method in methods.split()
        for base in ([bases] if isinstance(bases, str) else bases)
        for path in paths.split()
    }


TABLE = {
    # A project
    **rows(MANAGERS, "GET", BOTH, ". workers/ filters/"),
    **rows(MANAGERS, "GET POST", BOTH, "tasks/ invitations/ review/ webhooks/"),
    **rows(MANAGERS, "GET POST", PAGE, "settings/ waiting/ check/ manage/"),
    **rows(MANAGERS, "GET", PAGE, "results/ preview/ consent/ sample/ labels/ downloads/"),
    **rows(MANAGERS, "POST", BOTH, "open/ pause/ close/ copy/ archive/ unarchive/"),
    **rows(MANAGERS, "POST", BOTH, "difficulty/ forget-sample/"),
    **rows(MANAGERS, "POST", PAGE, "settings/some/ remove-tasks/ screen-by-memory/"),
    **rows(MANAGERS, "PATCH", API, "."),
    **rows(MANAGERS, "DELETE", API, "tasks/ invitations/<invitation_id>/"),
    **rows(MANAGERS, "GET", API, "members/ tasks/<task_id>/image/"),
    **rows(OWNERS, "POST", API, "members/ delete/"),
    **rows(OWNERS, "DELETE", API, "members/<member_id>/"),
    **rows(OWNERS, "POST", PAGE, "members/<member_id>/remove/"),
    # Its imports
    **rows(MANAGERS, "POST", BOTH, f"imports/ {IMPORT}stop/"),
    **rows(MANAGERS, "GET", BOTH, IMPORT),
    **rows(MANAGERS, "POST", PAGE, f"{IMPORT} {IMPORT}discard/"),
    **rows(MANAGERS, "GET", API, f"imports/ {IMPORT}problems/ {IMPORT}problems.csv"),
    **rows(MANAGERS, "POST", API + IMPORT, "preview/ start/"),
    **rows(MANAGERS, "DELETE", API, IMPORT),
    # Its workers
    **rows(MANAGERS, "POST", [b + WORKER for b in BOTH], "admit/ pause/ screen-out/ block/"),
    **rows(MANAGERS, "GET", API, "decisions/ consents/ invitations.csv"),
    **rows(MANAGERS, "POST", API, "admit-best/ invitations/known/"),
    **rows(MANAGERS, "POST", PAGE, "invitations/<invitation_id>/revoke/"),
    # Its results
    **rows(MANAGERS, "GET", API, "progress/ quality/ spending/ answers/ labels/ labels/changes/"),
    **rows(MANAGERS, "GET", API, "runs/ runs/<run_id>/ runs/<run_id>/inputs.json"),
    **rows(MANAGERS, "POST", API, "sample/ check/ check/draw/"),
    **{
        f"GET {API}{name}.{format}": MANAGERS
        for name in ("labels", "answers", "workers", "trials")
        for format in FORMATS
    },
    # Its plans and experiments
    **rows(MANAGERS, "GET POST", PAGE, "plan/ experiment/"),
    **rows(MANAGERS, "GET POST", API, "plans/ experiments/"),
    **rows(MANAGERS, "GET", API, "plans/<plan_id>/ experiments/<experiment_id>/"),
    **rows(MANAGERS, "GET", f"{API}experiments/<experiment_id>/", "filters.csv by-difficulty.csv"),
    **rows(MANAGERS, "POST", BOTH, "plans/<plan_id>/apply/"),
    # Its webhooks
    **rows(MANAGERS, "GET POST", PAGE, HOOK),
    **rows(MANAGERS, "GET PATCH DELETE", API, HOOK),
    **rows(MANAGERS, "POST", BOTH, f"{HOOK}test/ {DELIVERY}resend/"),
    **rows(MANAGERS, "POST", PAGE + HOOK, "enable/ disable/ delete/"),
    **rows(MANAGERS, "GET", API, f"{HOOK}deliveries/ {DELIVERY}"),
    # Its pay, and Prolific
    **rows(MANAGERS, "POST", BOTH, f"payments/ payouts/ {PAYOUT}cancel/ bonuses/"),
    **rows(MANAGERS, "GET", PAGE, f"pay/ {PAYOUT}"),
    **rows(MANAGERS, "GET", API, "ledger/ ledger.csv payouts/ bonuses/"),
    **rows(MANAGERS, "GET", API + PAYOUT, "payments.csv bonus-list.txt"),
    **rows(MANAGERS, "GET POST", PAGE, "prolific/"),
    **rows(MANAGERS, "GET PUT DELETE", API, "prolific/"),
    **rows(MANAGERS, "GET", API, "prolific/estimate/ prolific/allow-list/"),
    **rows(MANAGERS, "POST", BOTH, "prolific/memory-study/"),
    **rows(MANAGERS, "POST", PAGE, "prolific/remove/"),
    # Requesters
    **rows(REQUESTERS, "GET POST", "", "projects/new/ account/ account/email/"),
    **rows(REQUESTERS, "GET POST", V1, "projects/ tokens/"),
    **rows(REQUESTERS, "GET", V1, "templates/"),
    **rows(REQUESTERS, "GET", ROOTS, "workers/ audit/"),
    **{f"GET {V1}workers.{format}": REQUESTERS for format in FORMATS},
    **rows(MANAGERS, "GET", ROOTS, WORKER),
    **rows(MANAGERS, "POST", ROOTS, f"{WORKER}pause/"),
    **rows({"owner"}, "POST", "", "account/tokens/<token_id>/revoke/"),
    **rows({"owner"}, "DELETE", V1, "tokens/<token_id>/"),
    # Admins
    **rows(ADMINS, "GET POST", "", "team/ memory-test/"),
    **rows(ADMINS, "GET POST", V1, "users/ memory-test/lists/"),
    **rows(ADMINS, "POST", "", "memory-test/remove-list/"),
    **rows(ADMINS, "POST", V1, "team/invitations/"),
    **rows(ADMINS, "POST", ROOTS, f"{WORKER}retake/"),
    **rows(
        ADMINS, "POST", [f"{b}users/<user_id>/" for b in ROOTS], "reset-password/ disable/ enable/"
    ),
    **rows(ADMINS, "GET", ROOTS, "jobs/"),
    **rows(ADMINS, "POST", ROOTS, "jobs/<job_id>/retry/ webhooks/resume/"),
    **rows(ADMINS, "GET PATCH", V1, "memory-test/settings/"),
    **rows(ADMINS, "DELETE", V1, "memory-test/lists/<language>/"),
    # Workers
    **rows(WORKERS, "GET POST", API, "join/"),
    **rows(WORKERS, "GET DELETE", V1, "me/"),
    **rows(WORKERS, "POST", V1, "memory-test/"),
    **rows(WORKERS, "GET", "", "resume/"),
    **rows(WORKERS, "GET POST", "", "delete-my-data/"),
    **rows(JOINED, "GET", "", f"work/<project_id>/ {API}work/<lease_id>/image/"),
    **rows(JOINED, "POST", API, "work/"),
    # Everyone
    **rows(SIGNED_IN, "GET", "", ". account/password/"),
    **rows(ANYONE, "GET", "", "sign-in/ sign-in/forgot/ sign-out/ join/<code>/ language/"),
    **rows(ANYONE, "GET", "", "healthz livez readyz"),
    **rows(ANYONE, "GET", V1, "schema/ docs/"),
    # Nobody, without the link's own secret
    **rows(set(), "GET POST", "", "welcome/<secret>/ resume/<worker_id>/<signature>/"),
    **rows(set(), "GET", "", "demo/<role>/<key>/ join/prolific/<code>/"),
}


def routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        else:
            yield route, entry.callback


def is_refused(response):
    return response.status_code in (401, 403, 404) or "?next=" in response.get("Location", "")


def request(client, row, values):
    # With an empty body these would stop at its fault, before they ask who owns the project.
    body = '{"name": "nobody"}' if row.endswith((f"{API}members/", f"{API}delete/")) else "{}"
    with transaction.atomic():
        response = client.generic(row.split(" ")[0], path_of(row, values), body, "application/json")
        transaction.set_rollback(True)
    return response
