"""Deciding how many answers each task needs, and why it has stopped."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

import aggregation
from aggregation.arrays import Codes
from aggregation.stopping import WORTH
from metacrowd.database import batches, lock, slots, sql, writing_one_of_many
from metacrowd.projects.models import Project, Stop
from metacrowd.results.inputs import Records, TaskState, places
from metacrowd.results.webhooks.finishing import watching

BATCH = 500
ENOUGH_REPORTS = 3


class Outlook(NamedTuple):
    """What the calibrated method, blind to the task's gold, makes of its counted answers."""

    answers: int = 0
    probability: float = 0.0
    more: bool = True
    clearly_more: bool = True
    gain: float = 0.0


class Plan(NamedTuple):
    need: int
    stop: str = ""
    contested: bool = False
    gain: float = 0.0


def outlooks(project: Project, tasks: Records, result: aggregation.Result) -> Records:
    """Return an `Outlook` for each of `tasks`."""
    blind = replace(result, gold=np.zeros_like(result.gold))
    needs = partial(aggregation.needs_more, blind, project.target_probability, project.max_answers)
    more, clearly = needs(), needs(worth=2 * WORTH)
    gain = np.zeros(len(more))
    if project.answer_limit is not None:
        gain = aggregation.gain_of_more(blind, project.max_answers).round(3)
    found = np.array([Outlook()], list(Outlook.__annotations__.items())).repeat(len(tasks))
    columns = [result.answers, result.probability, more, clearly, gain]
    found[places(tasks, result.tasks)] = np.rec.fromarrays(columns, found.dtype)
    return found


def plan_task(project: Project, task: TaskState, outlook: Outlook, given: int) -> Plan:
    """`given` is how many answers it has, counting those that are set aside."""
    counted, least = outlook.answers, max(project.least_answers, task.asked)
    if task.probe:
        # It is judged on its first `need` answers, so it takes one more only once those are in.
        return Plan(task.need + (project.is_adaptive and counted == task.need and outlook.more))
    if task.reports >= max(ENOUGH_REPORTS, counted + 1) and task.asked <= counted:
        return Plan(given, Stop.REPORTED.value)
    if counted < least:
        return Plan(given - counted + least, gain=outlook.gain)
    if not project.is_adaptive:
        return Plan(given - counted + least, Stop.CAP.value)
    # Each of many fits moves a task a little, and one of them would always undo a narrow stop.
    if outlook.clearly_more if task.stop == Stop.UNSETTLED else outlook.more:
        return Plan(given + 1, contested=True, gain=outlook.gain)
    if outlook.probability >= project.target_probability:
        return Plan(given, Stop.TARGET.value)
    return Plan(given, (Stop.CAP if counted >= project.max_answers else Stop.UNSETTLED).value)


def plan(project: Project, tasks: Records, seen: Records, given: Codes, *, fitted: bool) -> None:
    """Store each task's plan, and that it is decided or, if `fitted`, that its label is final.

    `seen` and `given` are aligned with `tasks`. Under a budget `wanted` never rises here: that is
    for `allot`.
    """
    wanted = (
        "%s" if project.answer_limit is None else "CASE WHEN wanted < %s THEN wanted ELSE %s END"
    )
    setting = (
        "need = %s, stop = %s, contested = %s, gain = %s, decided = changes,"
        f" {'aggregated = changes,' * fitted} wanted = CASE WHEN probe THEN 0 ELSE {wanted} END"
    )
    plans, needs = _plans(project, tasks, seen, given), wanted.count("%s")
    _update(project, setting, ((task, (*new, *[new.need] * needs)) for task, new in plans))


def _plans(
    project: Project, tasks: Records, seen: Records, given: Codes
) -> Iterator[tuple[TaskState, Plan]]:
    """Yield the tasks that are stale, or whose plan has changed."""
    for start in range(0, len(tasks), BATCH):
        part = (column[start : start + BATCH].tolist() for column in (tasks, seen, given))
        for state, outlook, answers in zip(*part, strict=True):
            task = TaskState._make(state)
            old = new = Plan(task.need, task.stop, task.contested, task.gain)
            if not (task.in_test or task.stop == Stop.REVIEWED or project.study):
                new = plan_task(project, task, Outlook._make(outlook), answers)
            if new != old or task.aggregated < task.changes:
                yield task, new


def _update(project: Project, setting: str, rows: Iterable[tuple[TaskState, tuple]]) -> None:
    """Pass over a task that has changed since it was read, as another run will come to it."""
    for batch in batches(rows, BATCH):
        groups = defaultdict(list)
        for task, values in batch:
            groups[*values, task.changes, task.aggregated].append(task.id)
        with writing_one_of_many():
            held = lock("projects_task", [task.id for task, _ in batch])
            if not Project.objects.filter(pk=project.pk, edits=project.edits).exists():
                return
            with watching(project, held):
                for values, ids in groups.items():
                    sql(
                        f"UPDATE projects_task SET {setting}"
                        f" WHERE changes = %s AND aggregated = %s AND id IN {slots(len(ids))}",
                        *(*values, *ids),
                    )
