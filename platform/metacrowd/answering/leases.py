"""Leasing tasks to a worker. The caller holds the lock on their admission."""

import json
import math
import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from metacrowd.database import MAX_ID, for_update, insert, lock, slots, sql, update
from metacrowd.pretests.performance import unleased_test_tasks
from metacrowd.projects.models import Project
from metacrowd.projects.submissions import MOST_HELD
from metacrowd.recruitment.models import Admission
from metacrowd.recruitment.places import active_workers

LEASE = timedelta(minutes=10)
# With this many open tasks for each one asked for, the end is too far off to ration them.
PLENTY = 50
HAS_ROOM = (
    "t.wanted > t.answer_count + (SELECT count(*) FROM projects_lease o"
    " WHERE o.task_id = t.id AND NOT o.closed AND o.expires_at > %s)"
)
# `answer_count < wanted` lets the query use the index of open tasks. NOT EXISTS in place of the
# count would tempt PostgreSQL to read the whole table of leases, and `0 =` to expect few rows.
COULD_ANSWER = (
    "t.project_id = %s AND t.answer_count < t.wanted AND 1 >"
    " (SELECT count(*) FROM projects_lease m WHERE m.task_id = t.id AND m.worker_id = %s {})"
)


@dataclass(frozen=True)
class Held:
    lease: int
    task: int
    posts: list[str]


def offer_test(admission: Admission, project: Project, want: int, now: datetime) -> list[Held]:
    """Return up to `want` tasks of the performance test, in an order of the worker's own."""
    held, _ = held_by(admission, now)
    if len(held) < want:
        left = unleased_test_tasks(project, admission.worker_id)
        held += grant(admission, random.sample(left, min(want - len(held), len(left))), now)
    return held[:want]


def offer_work(admission: Admission, want: int, now: datetime) -> list[Held]:
    """Return up to `want` tasks, those held already first, and renew the worker's leases."""
    live, lapsed = held_by(admission, now)
    room = MOST_HELD - len(live) - len(lapsed)
    if (need := want - len(live)) > 0 and want > 1:
        need = min(want, _fair_share(admission.project_id, want, now)) - len(live)
    if need > 0 and lapsed:
        locked = lock("projects_task", [held.task for held in lapsed], skip_locked=True)
        free = _with_room(locked, now)[:need]
        live += [held for held in lapsed if held.task in free]
        lapsed = [held for held in lapsed if held.task not in free]
        need -= len(free)
    found = _free_tasks(admission, need, now)
    # At the limit, lapsed leases must be answered before new ones can be had.
    live += lapsed[: max(len(found) - room, 0)]
    update("projects_lease", [held.lease for held in live], "expires_at = %s", now + LEASE)
    if tasks := list(found)[:room]:
        admission.cursor = found[tasks[-1]]
    return (live + grant(admission, tasks, now))[:want]


def has_work(admission: Admission, now: datetime) -> bool:
    """Say whether a worker who asked for a task would get one."""
    live, lapsed = held_by(admission, now)
    return bool(live or _with_room([h.task for h in lapsed], now) or _free_tasks(admission, 1, now))


def work_remains(admission: Admission) -> bool:
    """Say whether any task that this worker could answer still wants an answer."""
    query = f"SELECT 1 FROM projects_task t WHERE {COULD_ANSWER.format('AND m.closed')} LIMIT 1"
    return bool(sql(query, admission.project_id, admission.worker_id))


def held_by(admission: Admission, now: datetime) -> tuple[list[Held], list[Held]]:
    """Return a worker's unanswered leases: the live ones, and those lapsed or no longer wanted."""
    live: list[Held] = []
    lapsed: list[Held] = []
    for lease, task, posts, is_live in sql(
        "SELECT l.id, t.id, t.posts, t.in_test OR (l.expires_at > %s AND t.answer_count < t.wanted)"
        " FROM projects_lease l JOIN projects_task t ON t.id = l.task_id"
        " WHERE l.project_id = %s AND l.worker_id = %s AND NOT l.closed ORDER BY l.id",
        now,
        admission.project_id,
        admission.worker_id,
    ):
        (live if is_live else lapsed).append(Held(lease, task, json.loads(posts)))
    return live, lapsed


def _fair_share(project_id: int, want: int, now: datetime) -> int:
    """Return how many tasks one worker may hold, so that nobody waits on another's prefetching."""
    [(tasks, missing)] = sql(
        "SELECT count(*), coalesce(sum(missing), 0) FROM (SELECT wanted - answer_count AS missing"
        " FROM projects_task WHERE project_id = %s AND answer_count < wanted"
        " ORDER BY position LIMIT %s) open_tasks",
        project_id,
        want * PLENTY,
    )
    if tasks == want * PLENTY:
        return want
    # A worker who is alone still leaves half, for whoever comes next.
    return max(1, math.ceil(int(missing) / max(2, active_workers(project_id, now))))


def _free_tasks(admission: Admission, count: int, now: datetime) -> dict[int, int]:
    """Lock tasks with room, from the worker's cursor and round again. Map each to its position."""
    found: dict[int, int] = {}
    for after, until in ((admission.cursor, MAX_ID), (-1, admission.cursor)):
        while (need := count - len(found)) > 0:
            rows = sql(
                f"SELECT t.id, t.position FROM projects_task t WHERE {COULD_ANSWER.format('')}"
                f" AND t.position > %s AND t.position <= %s AND {HAS_ROOM}"
                f" ORDER BY t.position LIMIT %s{for_update('t', skip_locked=True)}",
                *(admission.project_id, admission.worker_id, after, until, now, need),
            )
            # That query missed any lease committed while it ran, so count again under the lock.
            free = _with_room([task for task, _ in rows], now)
            found |= {task: position for task, position in rows if task in free}
            if len(rows) < need:
                break
            after = rows[-1][1]
    return found


def _with_room(tasks: list[int], now: datetime) -> list[int]:
    if not tasks:
        return []
    query = f"SELECT t.id FROM projects_task t WHERE t.id IN {slots(len(tasks))} AND {HAS_ROOM}"
    return [task for (task,) in sql(query, *tasks, now)]


def grant(admission: Admission, tasks: list[int], now: datetime) -> list[Held]:
    holder = {"project_id": admission.project_id, "worker_id": admission.worker_id}
    rows = insert(
        "projects_lease",
        [holder | {"task_id": task, "expires_at": now + LEASE} for task in tasks],
        "RETURNING id, task_id, (SELECT posts FROM projects_task t WHERE t.id = task_id)",
    )
    return [Held(lease, task, json.loads(posts)) for lease, task, posts in sorted(rows)]
