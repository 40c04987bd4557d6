"""What is left of a project's budget. Every answer counts, and every lease not yet answered."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from metacrowd.database import lock, sql, writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.commitments import committed, newcomers_cost
from metacrowd.projects.models import Lease, Project
from metacrowd.recruitment.models import Admission

KEPT_FOR = timedelta(days=1)  # the room for an answer to a lapsed lease


def budget_left(project: Project, mine: Admission | None = None, newcomers: int = 0) -> int:
    """Return how many more leases may be given, after any fixed pay for `newcomers`.

    `mine` may have answers not yet written to it.
    One statement reads both numbers, so that a lease being answered is counted exactly once.
    """
    assert project.answer_limit is not None
    # With no pay but for answers, the limit says it all, and is quicker to check.
    if project.budget_money and project.pay_per_answer and (each := newcomers_cost(project)):
        given, money = committed(project, *([mine.pk, mine.answer_count] if mine else []))
        money -= newcomers * each
        return max(0, min(project.answer_limit - given, int(money // project.pay_per_answer)))
    [(spent,)] = sql(
        "SELECT (SELECT coalesce(sum(answer_count), 0) FROM recruitment_admission"
        " WHERE project_id = %s AND id <> %s AND state <> 'imported')"
        " + (SELECT count(*) FROM projects_lease WHERE project_id = %s AND NOT closed)",
        *(project.pk, mine.pk if mine else 0, project.pk),
    )
    return max(0, project.answer_limit - int(spent) - (mine.answer_count if mine else 0))


def can_spare(
    project: Project, answers: int, mine: Admission | None = None, newcomers: int = 0
) -> bool:
    """Say whether tests or gold can take this many and leave one for each unanswered task."""
    if project.answer_limit is None:
        return True
    left = budget_left(project, mine, newcomers) - answers
    unanswered = project.all_tasks.filter(answer_count=0, need__gt=0, probe=False)
    return left >= project.work_count or left >= unanswered.count()


def live_leases(project: Project) -> QuerySet[Lease]:
    return project.leases.filter(closed=False, expires_at__gt=timezone.now())


def _abandoned() -> QuerySet[Lease]:
    return Lease.objects.filter(
        closed=False, expires_at__lt=timezone.now() - KEPT_FOR, project__answer_limit__isnull=False
    )


def projects_to_reclaim() -> list[int]:
    """Return those in which abandoned leases hold the last of the budget."""
    projects = Project.objects.filter(pk__in=_abandoned().values("project"), status="open")
    return [project.pk for project in projects if not budget_left(project)]


def reclaim(project_id: int) -> None:
    """Take back leases that lapsed over a day ago, so that their room can be spent."""
    leases = _abandoned().filter(project_id=project_id)
    holders = Admission.objects.filter(project_id=project_id, worker__in=leases.values("worker"))
    for admission, worker in holders.values_list("pk", "worker"):
        with writing():
            lock("recruitment_admission", [admission])  # they may be answering just now
            leases.filter(worker=worker).delete()
    enqueue("decide", project_id)
