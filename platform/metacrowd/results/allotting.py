"""Sharing what is left of a budget among the tasks that need answers.

Every task gets its first answer, then its least, before any gets more. Further answers go first
where they are expected to help most, and only half of the rest at a time: the next decisions may
find better uses for it.
"""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import F

from metacrowd.database import batches, lock, slots, sql, writing
from metacrowd.projects.models import Project
from metacrowd.recruitment.budget import budget_left, live_leases
from metacrowd.results.inputs import LANDED

SMALLEST_ROUND = 20
PLENTY = 10_000  # tasks that want answers


class Needy(NamedTuple):
    id: int
    answers: int
    need: int
    wanted: int
    set_aside: int
    offered: int

    def up_to(self, counted: int | None) -> int:
        """Return the answers that it needs in all to have this many that count."""
        return min(self.need, self.set_aside + counted) if counted else self.need


def allot_if_short(project: Project) -> None:
    """Allotting reads every needy task. While workers have plenty, it is left to the full runs."""
    wanting = project.all_tasks.filter(answer_count__lt=F("wanted"))
    if project.answer_limit is not None and not wanting[PLENTY : PLENTY + 1].exists():
        allot(project)


def allot(project: Project) -> None:
    if project.answer_limit is None or project.study:
        return
    # A live lease is for one of the missing answers, so its room is still to be shared out.
    live = live_leases(project)
    left = budget_left(project) + live.filter(task__answer_count__lt=F("task__wanted")).count()
    tasks = _needy(project)
    given = {task.id: task.answers for task in tasks}
    for level in (1, project.least_answers, None):
        if level is None:
            left = min(left, max(SMALLEST_ROUND, left // 2))
        short = sum(max(0, task.up_to(level) - given[task.id]) for task in tasks) > left
        # With too little for all, go up one answer at a time, or a few tasks would take it.
        for step in range(1, level + 1) if level and short else [level]:
            for task in tasks if left else []:
                more = max(0, min(left, task.up_to(step) - given[task.id]))
                given[task.id], left = given[task.id] + more, left - more
        # A task that was offered and skipped, or is with a slow worker, holds up nobody.
        if level and project.buys_in_waves and any(t.offered < t.up_to(level) for t in tasks):
            break
    _write([(task.id, given[task.id]) for task in tasks if given[task.id] != task.wanted])


def _needy(project: Project) -> list[Needy]:
    """Return the tasks that need answers, those that would gain most first."""
    least = project.least_answers
    rows = sql(
        "SELECT id, answer_count, need, wanted,"
        # Until it is contested, a task needs its least on top of the answers set aside.
        " CASE WHEN contested THEN 0 WHEN asked > %s THEN need - asked ELSE need - %s END,"
        # An imported answer has no lease, so answers and unanswered leases are counted apart.
        " answer_count + CASE WHEN contested THEN 0 ELSE (SELECT count(*) FROM projects_lease l"
        " WHERE l.task_id = t.id AND 1 > (SELECT count(*) FROM projects_answer a"
        " WHERE a.task_id = l.task_id AND a.worker_id = l.worker_id)) END"
        " FROM projects_task t WHERE project_id = %s AND answer_count < need AND NOT probe"
        f" AND {LANDED} ORDER BY gain DESC, position",
        *(least, least, project.pk, project.pk),
    )
    return list(map(Needy._make, rows))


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
