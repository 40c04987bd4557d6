"""The places in a project: the cap on its workers, and the tasks set aside for each of them."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef, Sum
from django.utils import timezone

from metacrowd.database import MAX_ID, batches, insert, sql
from metacrowd.projects.commitments import committed, newcomers_cost
from metacrowd.projects.models import LARGEST_SHARE, Lease, Project, Task
from metacrowd.projects.pay_terms import NOTHING
from metacrowd.recruitment.budget import budget_left, can_spare
from metacrowd.recruitment.hidden_gold import UNSEEN, gold_rate, pick_gold
from metacrowd.recruitment.models import HOLDS_A_PLACE, Admission, Intake, State

RESERVED_FOR = timedelta(hours=1)  # from the worker's last request
RESERVED_WHILE_AWAY = timedelta(days=2)  # for one whom the requester admits
ACTIVE_FOR = timedelta(minutes=5)
MEMORY_TEST_TAKES = timedelta(minutes=20)  # at most, and the project hears nothing meanwhile
HAS_ROOM = (
    "t.answer_count < t.wanted AND t.wanted > t.answer_count + (SELECT count(*)"
    " FROM recruitment_reservation r JOIN recruitment_admission a ON a.id = r.admission_id"
    " WHERE r.task_id = t.id AND a.reserved_until > %s)"
)


def hold_intake(project: Project) -> Intake:
    """Make other admissions wait until this transaction ends. Lock any admissions before this."""
    return Intake.objects.select_for_update().get_or_create(project_id=project.pk)[0]


def places_left(project: Project) -> int | None:
    """Return how many more workers the cap allows, or None without a cap."""
    if project.max_workers is None:
        return None
    return max(0, project.max_workers - project.admissions.filter(state__in=HOLDS_A_PLACE).count())


def can_pay_a_newcomer(project: Project) -> bool:
    """While anyone is at work, their test and fixed pay must leave an answer for each task."""
    fixed = project.budget_money and newcomers_cost(project)
    if fixed and committed(project).money_left < fixed:
        return False
    if project.answer_limit is None or not (project.test_size or fixed):
        return True
    now = timezone.now()
    testing = project.admissions.filter(state=State.TESTING, seen_at__gt=now - MEMORY_TEST_TAKES)
    begun = testing.aggregate(left=Sum(project.test_size - F("answer_count"), default=0))["left"]
    if budget_left(project, newcomers=1) <= (cost := begun + project.test_size):
        return False
    return can_spare(project, cost, newcomers=1) or not active_workers(project.pk, now)


@contextmanager
def within_budget(project: Project, refusal: str) -> Iterator[None]:
    """Refuse a change to a worker's standing by which more could be owed than the budget."""
    if not project.budget_money:
        yield
        return
    hold_intake(project)
    before = committed(project).money_left
    yield
    if committed(project).money_left < min(before, NOTHING):
        raise ValidationError(refusal)


def has_work_to_give(project: Project) -> bool:
    if project.answer_limit is not None and not budget_left(project):
        return False
    if project.study or (project.is_adaptive and project.is_stale()):
        return True
    if project.has_shares:
        query = f"SELECT 1 FROM projects_task t WHERE t.project_id = %s AND {HAS_ROOM} LIMIT 1"
        return bool(sql(query, project.pk, timezone.now()))
    return project.tasks.filter(answer_count__lt=F("wanted")).exists() or (
        project.answer_limit is not None
        and project.tasks.filter(answer_count__lt=F("need"), probe=False).exists()
    )


def share_size(project: Project) -> int:
    return min(project.tasks_per_worker or LARGEST_SHARE, project.task_count - project.test_size)


def reserve(admission: Admission, project: Project, until: datetime) -> int:
    """Set aside what is missing from a worker's share, and return how many tasks it now holds.

    Shares are dealt one after another round the tasks. Every task then fills at the same pace,
    so the last workers still find enough different ones.
    """
    intake, now = hold_intake(project), timezone.now()
    mine = admission.reservations.all()
    if not (admission.reserved_until and admission.reserved_until > now):
        release(admission)  # others may have taken these
    if not (held := mine.count()):
        held = _add(admission, _shown(admission, project, now))
    need = max(0, share_size(project) - admission.work_count - held)
    found: list[tuple[int, int]] = []
    for after, last in ((intake.cursor, MAX_ID), (-1, intake.cursor)):
        found += _free(admission, project, after, last, need - len(found), now)
    gold = []
    if found and project.probe_count and can_spare(project, need, admission):
        rate = gold_rate(admission, project)
        due = round(rate * min(need, len(found) / (1 - rate)))
        gold = pick_gold(admission, min(due, need - 1))
    if found := found[: need - len(gold)]:
        intake.cursor = found[-1][1]
        intake.save()
    admission.reserved_until = until
    admission.save(update_fields=["reserved_until", "gold_given", "gold_cursor"])
    return held + _add(admission, [task for task, _ in found] + gold)


def _room(project: Project, now: datetime) -> tuple[str, list[datetime]]:
    return ("NOT t.in_test", []) if project.study else (HAS_ROOM, [now])


def _shown(admission: Admission, project: Project, now: datetime) -> list[int]:
    """Return the tasks that a worker was given and has not answered, if they are still wanted."""
    room, parameters = _room(project, now)
    rows = sql(
        "SELECT t.id FROM projects_lease l JOIN projects_task t ON t.id = l.task_id"
        f" WHERE l.project_id = %s AND l.worker_id = %s AND NOT l.closed AND {room} LIMIT %s",
        *(project.pk, admission.worker_id, *parameters),
        max(0, share_size(project) - admission.work_count),
    )
    return [task for (task,) in rows]


def _free(
    admission: Admission, project: Project, after: int, last: int, count: int, now: datetime
) -> list[tuple[int, int]]:
    room, parameters = _room(project, now)
    return sql(
        "SELECT t.id, t.position FROM projects_task t"
        f" WHERE t.project_id = %s AND t.position > %s AND t.position <= %s AND {room}"
        f" AND {UNSEEN} AND 1 > (SELECT count(*) FROM recruitment_reservation"
        " WHERE task_id = t.id AND admission_id = %s) ORDER BY t.position LIMIT %s",
        *(project.pk, after, last, *parameters, admission.worker_id, admission.pk, count),
    )


def _add(admission: Admission, tasks: list[int]) -> int:
    """Store reservations in an order of the worker's own, which is the order of asking."""
    for batch in batches(random.sample(tasks, len(tasks))):
        rows = [{"admission_id": admission.pk, "task_id": task} for task in batch]
        insert("recruitment_reservation", rows)
    return len(tasks)


def release(admission: Admission) -> None:
    if admission.reserved_until:
        admission.reservations.all().delete()
        if admission.gold_given:  # leases have no index by worker, so it goes by the gold
            met = Exists(Lease.objects.filter(task=OuterRef("pk"), worker=admission.worker_id))
            gold = Task.objects.filter(met, project=admission.project_id, probe=True)
            admission.gold_given = gold.count()
        admission.reserved_until = None


def active_workers(project_id: int, now: datetime) -> int:
    """Count the workers who are at work, or about to be."""
    [(count,)] = sql(
        "SELECT count(*) FROM recruitment_admission"
        " WHERE project_id = %s AND"
        " (state = 'admitted' AND seen_at > %s OR state = 'testing' AND seen_at > %s)",
        *(project_id, now - ACTIVE_FOR, now - MEMORY_TEST_TAKES),
    )
    return int(count)
