"""Sharing what is left of a budget among the tasks that need answers.

Every task gets its first answer, then its least, before any gets more. Further answers go first
where they are expected to help most, and only half of the rest at a time: the next decisions may
find better uses for it.
"""

from collections import defaultdict

from django.db.models import F
from django.utils import timezone

from metacrowd.database import batches, lock, slots, sql, writing
from metacrowd.projects.models import Project
from metacrowd.recruitment.budget import budget_left

SMALLEST_ROUND = 20


def allot(project: Project) -> None:
    if project.answer_limit is None or project.study:
        return
    # A live lease is for one of the missing answers, so its room is still to be shared out.
    live = project.leases.filter(closed=False, expires_at__gt=timezone.now())
    left = budget_left(project) + live.filter(task__answer_count__lt=F("task__wanted")).count()
    tasks = sql(
        "SELECT id, answer_count, need, wanted,"
        " CASE WHEN answer_count < %s THEN (SELECT count(*) FROM projects_lease l"
        " WHERE l.task_id = t.id) ELSE answer_count END"
        " FROM projects_task t WHERE project_id = %s AND answer_count < need AND NOT probe"
        " ORDER BY gain DESC, position",
        *(project.least_answers, project.pk),
    )
    given = {task: count for task, count, *_ in tasks}
    for level in (1, project.least_answers, None):
        if level is None:
            left = min(left, max(SMALLEST_ROUND, left // 2))
        for task, _, need, *_ in tasks:
            more = max(0, min(left, min(need, level or need) - given[task]))
            given[task], left = given[task] + more, left - more
        # A task that was offered and skipped, or is with a slow worker, holds up nobody.
        if level and any(offered < min(level, need) for _, _, need, _, offered in tasks):
            break
    _write([(task, given[task]) for task, _, _, wanted, _ in tasks if given[task] != wanted])


def _write(changes: list[tuple[int, int]]) -> None:
    for batch in batches(changes, 500):
        groups = defaultdict(list)
        for task, wanted in batch:
            groups[wanted].append(task)
        with writing():
            lock("projects_task", [task for task, _ in batch])
            for wanted, ids in groups.items():
                sql(
                    "UPDATE projects_task SET wanted = %s"
                    f" WHERE need >= %s AND NOT probe AND id IN {slots(len(ids))}",
                    *(wanted, wanted, *ids),
                )
