"""Freeing what a budget in money keeps for people who joined by the open link and never began."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from metacrowd.database import lock, writing
from metacrowd.jobs.queue import enqueue
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.commitments import newcomers_cost
from metacrowd.projects.models import Lease, Project, Status
from metacrowd.recruitment.budget import KEPT_FOR
from metacrowd.recruitment.models import Admission, Decision, Invite, State
from metacrowd.recruitment.pay.outcomes import BEGUN_TEST
from metacrowd.recruitment.places import can_pay_a_newcomer


def _no_shows(project: Project) -> QuerySet[Admission]:
    """They have earned nothing, nobody chose them, and no run has read anything of theirs."""
    theirs = Q(worker=OuterRef("worker"))
    skipped = Lease.objects.filter(theirs, task__project=project, task__in_test=True, closed=True)
    found = project.admissions.filter(
        ~Exists(skipped),
        ~Exists(Invite.objects.filter(theirs, project=project)),
        ~Exists(Decision.objects.filter(admission=OuterRef("pk"), by__isnull=False)),
        state__in=[State.TESTING, State.ADMITTED],
        seen_at__lt=timezone.now() - KEPT_FOR,
        answer_count=0,
        skip_count=0,
        outcome="",
        code_given=False,
        participant=None,
    )
    tested = Exists(MemoryTest.objects.filter(theirs, BEGUN_TEST))
    return found.exclude(tested) if project.has_memory_test else found


def projects_held_up() -> list[int]:
    return [
        project.pk
        for project in Project.objects.filter(status=Status.OPEN, budget_money__isnull=False)
        if newcomers_cost(project) and not can_pay_a_newcomer(project) and _no_shows(project)[:1]
    ]


def drop_no_shows(project_id: int) -> None:
    """Undo their joining. Screening them out would pay them, and this lets them join again."""
    if not (project := Project.objects.filter(pk=project_id).first()):
        return
    for admission, worker in _no_shows(project).values_list("pk", "worker"):
        with writing():
            lock("recruitment_admission", [admission])  # they may be coming back just now
            if _no_shows(project).filter(pk=admission).delete()[0]:
                project.leases.filter(worker=worker, closed=False).delete()
    enqueue("decide", project_id)
