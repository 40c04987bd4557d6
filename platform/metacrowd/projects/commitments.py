"""What a project's workers have earned or may yet earn, which its budget in money must cover."""

import math
from decimal import Decimal
from typing import NamedTuple

from metacrowd.database import sql
from metacrowd.projects.models import Project
from metacrowd.projects.pay_terms import CENT, NOTHING, fixed_pay, least_coin, promised, round_up

# One statement, so that a lease being answered is counted exactly once. Workers who can earn the
# same are one row. Someone screened out can still complete, by answering a task that they hold.
# Whoever deleted their data has no code, and a remnant has their fixed pay, here in whole cents.
WORKERS = (
    "SELECT a.outcome, p.sent_as, a.state = 'blocked' OR a.completion_code = '',"
    " CASE WHEN a.state <> 'screened_out' THEN FALSE ELSE 1 >"
    " (SELECT count(*) FROM projects_lease l WHERE l.project_id = a.project_id"
    " AND l.worker_id = a.worker_id AND NOT l.closed) END,"
    " CASE WHEN a.work_count < %s THEN a.work_count ELSE %s END,"
    " count(*), sum(CASE WHEN a.id = %s THEN 0 ELSE a.answer_count END),"
    " (SELECT count(*) FROM projects_lease WHERE project_id = %s AND NOT closed),"
    " (SELECT coalesce(sum(round(fixed * 100)), 0) FROM recruitment_remnant WHERE project_id = %s)"
    " FROM recruitment_admission a LEFT JOIN recruitment_participant p ON p.admission_id = a.id"
    " WHERE a.project_id = %s AND a.state <> 'imported' GROUP BY 1, 2, 3, 4, 5"
)


class Committed(NamedTuple):
    answers: int  # given, or leased
    money_left: Decimal  # below 0 if the budget was lowered too far


def bonus_pool(project: Project) -> Decimal:
    return (project.bonus_amount or NOTHING) * (project.bonus_count or 0)


def newcomers_cost(project: Project) -> Decimal:
    """Return the most that one more worker can earn, beside the pay for their answers."""
    return fixed_pay(project, "completed", 0) + _rounding(project)


def least_cost(project: Project, tasks: int) -> Decimal:
    """Return what the fewest workers who can answer these tasks once would earn."""
    share = min(project.tasks_per_worker or tasks, tasks) or 1
    people = math.ceil(tasks / share) or 1
    answers = project.cost_of(tasks + people * project.test_size) or NOTHING
    each = fixed_pay(project, "completed", share) + _rounding(project)
    return round_up(project, bonus_pool(project) + answers + people * each)


def _rounding(project: Project) -> Decimal:
    coin = least_coin(project)
    return coin if (project.pay_per_answer or 0) % coin else NOTHING


def committed(project: Project, admission_id: int = 0, its_answers: int = 0) -> Committed:
    """Count the most that can come to be owed. One admission may have answers not yet written."""
    assert project.budget_money is not None
    price, least = project.pay_per_answer, project.pay_screened_out or NOTHING
    topped_up = min(math.ceil(least / price), 2**31 - 1) if price else 0  # until this much work
    rows = sql(WORKERS, topped_up, topped_up, admission_id, *[project.pk] * 3)
    leased, cents = rows[0][-2:] if rows else (0, 0)
    answers, held = its_answers + leased, bonus_pool(project) + int(cents) * CENT
    for outcome, sent_as, barred, gone, work, people, given, *_ in rows:
        ending = outcome if barred or gone else "completed"
        reward = promised(project, sent_as)
        if sent_as == "" and ending:  # from Prolific, and not yet sent back with either code
            reward = max(least, promised(project, "completed"))
        held += people * (max(reward, fixed_pay(project, ending, work)) + _rounding(project))
        answers += int(given)
    return Committed(answers, project.budget_money - held - (project.cost_of(answers) or 0))
