"""One of each thing that a path can name, and a client for each role."""

import re

from django.test import Client

from metacrowd.accounts.tokens import make_token
from metacrowd.jobs.models import Job
from metacrowd.projects.models import WordList
from metacrowd.recruitment.prolific.studies import set_up
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.webhooks.managing import add_webhook, send_test
from metacrowd.studies.plans import start_plan
from tests import factories as make


def path_of(row, values):
    route = row.partition(" ")[2]
    return "/" + re.sub(r"<(\w+)>", lambda name: str(values.get(name[1], "guess")), route)


def plant(worker):
    """Return a value for each part of a path, in the project of a worker who has answered."""
    project = worker.project
    aggregate_project(project.pk)
    project.members.add(member := make.user())
    lease = project.leases.filter(worker=worker.user).first()
    project.tasks.filter(pk=lease.task_id).update(image="https://images.invalid/cat.png")
    WordList.objects.create(language="de", name="Deutsch", words=[f"w{n}" for n in range(400)])
    set_up(project, completed_code="DONE", verification="none")
    payout = project.payouts.create(route="prolific", by=project.owner)
    payout.payments.create(code="CODE", participant_id="a" * 24, amount=1)
    hook = add_webhook(project, project.owner, "https://receiver.invalid/", ["task.finished"])
    return {
        "project_id": project.pk,
        "code": project.join_code,
        "worker_id": worker.user.pk,
        "member_id": member.pk,
        "user_id": member.pk,
        "token_id": make_token(project.owner, "test")[0].pk,
        "run_id": project.runs.latest("pk").pk,
        "invitation_id": project.invites.create().pk,
        "lease_id": lease.pk,
        "task_id": lease.task_id,
        "import_id": project.imports.create(name="tasks.csv", size=1).pk,
        "plan_id": start_plan(project, project.owner, {}).pk,
        "experiment_id": project.analyses.create(kind="experiment").pk,
        "payout_id": payout.pk,
        "webhook_id": hook.pk,
        "delivery_id": send_test(hook).pk,
        "job_id": Job.objects.create(
            name="decide", subject=project.pk, queue="prompt", attempts=6
        ).pk,
        "language": "de",
        "role": "admin",
    }


def build_world():
    worker, rivals = make.Worker(make.project()), make.project()
    project, owner = worker.project, worker.project.owner
    worker.send(*map(make.answer, worker.take()))
    values = plant(worker) | {"rivals_project": rivals.pk}
    project.members.add(member := make.user(), disabled := make.user())
    people = {"owner": owner, "admin": make.user("admin"), "member": member, "disabled": disabled}
    people |= {"rival": rivals.owner, "worker": worker.user, "outsider": make.user("worker")}
    clients = {role: make.pages(person) for role, person in people.items()} | {"stranger": Client()}
    disabled.is_active = False
    disabled.save()
    for role, limits in {
        "token": {},
        "read-only token": {"read_only": True},
        "project token": {"project": project.pk},
        "elsewhere token": {"project": make.draft(owner=owner).pk},  # for the owner's other project
        "revoked token": {},
    }.items():
        secret = make_token(owner, role, **limits)[1]
        clients[role] = Client(headers={"Authorization": f"Bearer {secret}"})
    owner.tokens.filter(name="revoked token").delete()
    return clients, values
