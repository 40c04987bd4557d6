"""Leasing from the tasks that were set aside for a worker. The caller holds their admission."""

from datetime import datetime

from metacrowd.answering.leases import LEASE, Held, affordable, grant, held_by
from metacrowd.database import slots, sql, update
from metacrowd.projects.models import Project
from metacrowd.recruitment.models import Admission
from metacrowd.recruitment.places import RESERVED_FOR, reserve, share_size


def offer_share(admission: Admission, project: Project, want: int, now: datetime) -> list[Held]:
    """Return the next tasks of a worker's share, at least one unless it is done."""
    if (want := min(max(want, 1), share_size(project) - admission.work_count)) <= 0:
        return []
    lapsed = not (admission.reserved_until and admission.reserved_until > now)
    if lapsed or not (tasks := _next_reserved(admission, want)):
        reserve(admission, project, now + RESERVED_FOR)  # this also makes up for any skips
        tasks = _next_reserved(admission, want)
    admission.reserved_until = now + RESERVED_FOR
    live, old = held_by(admission, now)
    held = sorted(live + old, key=lambda one: one.lease)
    held = [one for one in held if one.task in tasks]
    new = [task for task in tasks if all(task != one.task for one in held)]
    update("projects_lease", [one.lease for one in held], "expires_at = %s", now + LEASE)
    return held + grant(admission, new[: affordable(admission, project, len(new))], now)


def _next_reserved(admission: Admission, count: int) -> list[int]:
    query = "SELECT task_id FROM recruitment_reservation WHERE admission_id = %s ORDER BY id"
    return [task for (task,) in sql(f"{query} LIMIT %s", admission.pk, count)]


def strike_off(admission: Admission, tasks: list[int]) -> None:
    """Take tasks that have been answered or skipped out of the worker's share."""
    if tasks and admission.reserved_until:
        sql(
            "DELETE FROM recruitment_reservation"
            f" WHERE admission_id = %s AND task_id IN {slots(len(tasks))}",
            *(admission.pk, *tasks),
        )
