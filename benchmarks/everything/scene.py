"""One of each thing that a path can name, added to a filled installation."""

import csv
import io
from typing import Any

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.everything.inputs import CHOICES, texts
from metacrowd.accounts.links import invite, private_path
from metacrowd.accounts.models import Role, User
from metacrowd.accounts.people import add_user
from metacrowd.accounts.tokens import make_token
from metacrowd.answering.loop import work
from metacrowd.demo.views import entry_path
from metacrowd.jobs.models import Job
from metacrowd.jobs.registry import HANDLERS
from metacrowd.pretests.word_lists import add_list
from metacrowd.projects.editing import create_project
from metacrowd.projects.importing import add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.models import Project, Status
from metacrowd.projects.new_tasks import NewTask
from metacrowd.projects.submissions import Submission
from metacrowd.recruitment.joining import join
from metacrowd.recruitment.models import State
from metacrowd.recruitment.pay.payouts import pay_all
from metacrowd.recruitment.prolific.memory_study import start_memory_study
from metacrowd.recruitment.prolific.studies import set_up
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.tallying import tally, untallied_projects
from metacrowd.results.webhooks.managing import add_webhook, send_test
from metacrowd.studies.models import Kind
from metacrowd.studies.plans import start_plan
from metacrowd.studies.running import start

PASSWORD, ADDRESS = "a long enough phrase", "https://receiver.invalid/"  # nothing is sent there
POSTS = list(texts(1000, np.random.default_rng(3)))
WORDS = [a + b + c for a in "bcdfghklmn" for b in "aeiou" for c in "prstvwxz"]


def tasks_file() -> SimpleUploadedFile:
    csv.writer(text := io.StringIO()).writerows([("task", "text"), *enumerate(POSTS)])
    return SimpleUploadedFile("tasks.csv", text.getvalue().encode())


def set_scene() -> tuple[dict[str, User], dict[str, Any]]:
    """Return the people, and the values that fill in paths and bodies.

    `worker` has given the most answers. `tiny` is a project of 40 tasks beside the large ones.
    """
    main, draft = (Project.objects.get(name=name) for name in ("main", "draft"))
    owner, busiest = main.owner, main.admissions.latest("answer_count")
    owner.set_password(PASSWORD)
    owner.save()
    people = {"requester": owner, "admin": User.objects.get(name="admin")}
    people |= {"worker": busiest.worker, "newcomer": add_user("newcomer", Role.WORKER)}
    main.members.add(member := add_user("member", Role.REQUESTER))
    add_user("colleague", Role.REQUESTER)
    add_user("demo-admin", Role.ADMIN)
    busiest.worker.memory_tests.update(studied=100)
    add_list("de", "Deutsch", "\n".join(WORDS).encode())
    values = {"main": main.pk, "draft": draft.pk, "tiny": _tiny(draft).pk, "language": "de"}
    values |= {"worker_id": busiest.worker_id, "member_id": member.pk, "user_id": member.pk}
    values |= {"worker": busiest.worker.name, "token_id": make_token(owner, "timed")[0].pk}
    values |= {"secret": invite(Role.REQUESTER).split("/")[-2], "role": Role.ADMIN}
    values |= {"signature": private_path(busiest.worker).split("/")[-2]}
    values |= {"key": entry_path(Role.ADMIN).split("/")[-2]}
    values["job_id"] = Job.objects.create(name="decide", subject=0, queue="prompt", attempts=6).pk
    for project_id in untallied_projects():
        tally(project_id)
    return people, values | _in_project(main, busiest.worker) | _depths(main)


def _tiny(draft: Project) -> Project:
    """It is a pilot of the draft's first gold."""
    usual = {"question": "Which?", "choices": CHOICES, "screening": "none", "simulated": True}
    project = create_project(draft.owner, name="tiny", answers_per_task=3, **usual)
    add_tasks(project, [NewTask("", t.name, t.posts) for t in draft.tasks.order_by("pk")[:40]])
    project = set_status(project, Status.OPEN)
    for n in range(3):
        join(project, worker := add_user(f"simulated-pilot-{n}", Role.WORKER, simulated=True))
        for _ in range(2):
            cards = work(project.pk, worker.pk, want=20)["tasks"]
            given = [Submission(card["lease"], CHOICES[n % 2], 3) for card in cards]
            work(project.pk, worker.pk, given, want=0)
    aggregate_project(project.pk)
    return project


def _in_project(project: Project, worker: User) -> dict[str, Any]:
    owner, lease = project.owner, work(project.pk, worker.pk, want=1)["tasks"][0]["lease"]
    task = project.leases.get(pk=lease).task_id
    project.tasks.filter(pk=task).update(image="https://images.invalid/cat.png")
    study = set_up(project, completed_code="DONE", verification="none")
    start_memory_study(project)
    hook = add_webhook(project, owner, ADDRESS, ["task.finished"])
    plan, experiment = start_plan(project, owner, {}), start(project, Kind.EXPERIMENT, {})
    for analysis in (plan, experiment):
        HANDLERS[analysis.kind].run(analysis.pk)
    unpaid = project.admissions.filter(participant=None, state=State.FINISHED).latest("pk")
    return {
        "lease_id": lease,
        "task_id": task,
        "code": project.join_code,
        "study_code": study.code,
        "completion_code": unpaid.completion_code,
        "payout_id": pay_all(project, owner, "prolific").pk,
        "run_id": project.runs.latest("pk").pk,
        "invitation_id": project.invites.create().pk,
        "import_id": project.imports.create(name="tasks.csv", size=len(tasks_file())).pk,
        "webhook_id": hook.pk,
        "delivery_id": send_test(hook).pk,
        "plan_id": plan.pk,
        "experiment_id": experiment.pk,
    }


def _depths(project: Project) -> dict[str, Any]:
    """Return places near the ends of the long lists."""
    labelled = project.tasks.filter(gold="", answer_count__gt=2).order_by("-pk")[100]
    return {
        "task": labelled.name,
        "deep_task": labelled.pk,
        "deep_answer": project.answers.order_by("-pk")[2000].pk,
        "deep_worker": project.admissions.count() - 30,
    }
