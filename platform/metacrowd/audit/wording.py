"""What an entry's request did, in words. A page and its call in the API read the same."""

import re

# By the path within the API or a project, with `#` for an id, after the method unless it is POST.
DEEDS = {
    "sign-in": "Signed in",
    "welcome/…": "Set their password by a link",
    "account/password": "Changed their password",
    "account/email": "Changed their e-mail address",
    "account|tokens": "Made a token",
    "account/tokens/#/revoke|DELETE tokens/#": "Revoked token #",
    "team|team/invitations": "Invited someone to the team",
    "users": "Added a user",
    "users/#/reset-password": "Made a password link for user #",
    "users/#/disable": "Disabled user #",
    "users/#/enable": "Enabled user #",
    "memory-test|PATCH memory-test/settings": "Changed the memory test",
    "memory-test/lists": "Added a word list",
    "memory-test/remove-list|DELETE memory-test/lists/…": "Removed a word list",
    "projects|projects/new": "Made the project",
    "PATCH|settings|settings/some|screen-by-memory": "Changed the settings",
    "open": "Opened the project",
    "pause": "Paused the project",
    "close": "Closed the project",
    "copy": "Copied the project",
    "archive": "Archived the project",
    "unarchive": "Brought the project back",
    "delete": "Deleted the project",
    "members|manage": "Shared the project",
    "members/#/remove|DELETE members/#": "Stopped sharing with user #",
    "tasks": "Added tasks",
    "remove-tasks|DELETE tasks": "Removed the tasks",
    "imports": "Uploaded a file",
    "imports/#|imports/#/preview|imports/#/start": "Set up or started import #",
    "imports/#/stop": "Stopped import #",
    "imports/#/discard|DELETE imports/#": "Discarded import #",
    "sample": "Labelled the sample",
    "forget-sample": "Forgot the sample's gold",
    "difficulty": "Took difficulty from a pilot",
    "plan|plans": "Started a plan",
    "plans/#/apply": "Applied plan #",
    "experiment|experiments": "Started the experiment",
    "review": "Reviewed a label",
    "check|check/draw": "Checked a sample of labels",
    "workers/#/admit": "Admitted worker #",
    "workers/#/pause": "Paused worker #",
    "workers/#/screen-out": "Screened out worker #",
    "workers/#/block": "Blocked worker #",
    "workers/#/retake": "Allowed worker # a retake",
    "waiting|admit-best": "Admitted the best of those who waited",
    "invitations|invitations/known": "Invited workers",
    "invitations/#/revoke|DELETE invitations/#": "Revoked invitation #",
    "prolific|PUT prolific": "Set up Prolific",
    "prolific/remove|DELETE prolific": "Removed Prolific",
    "prolific/memory-study": "Made a memory study",
    "payments": "Recorded a payment",
    "payouts": "Made a payout",
    "payouts/#/cancel": "Cancelled payout #",
    "bonuses": "Awarded the bonus",
    "webhooks": "Added a webhook",
    "webhooks/#|PATCH webhooks/#|webhooks/#/enable|webhooks/#/disable": "Changed webhook #",
    "webhooks/#/delete|DELETE webhooks/#": "Deleted webhook #",
    "webhooks/#/test": "Tested webhook #",
    "webhooks/#/deliveries/#/resend": "Resent an event to webhook #",
    "webhooks/resume": "Resumed the held webhooks",
    "jobs/#/retry": "Retried job #",
}
_BY_ROUTE = {route: deed for routes, deed in DEEDS.items() for route in routes.split("|")}


def deed(method: str, path: str) -> str:
    """A route that has no words here is given as it is."""
    tail = re.sub(r"^/(api/v1/)?(projects/\d+/)?", "", path).rstrip("/")
    route = f"{method.removeprefix('POST')} {re.sub('[0-9]+', '#', tail)}".strip()
    if route not in _BY_ROUTE:
        return f"{method} {path}"
    return _BY_ROUTE[route].replace("#", next(iter(re.findall("[0-9]+", tail)), ""))
