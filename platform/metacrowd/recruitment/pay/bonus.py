"""The bonus for the best workers, ranked as by Nili Ahmadabadi et al., section 5."""

from collections import Counter
from decimal import ROUND_DOWN
from fractions import Fraction
from itertools import groupby

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from metacrowd.database import batches, rows_with, writing
from metacrowd.projects.editing import locked
from metacrowd.projects.long_chores import LongChore, Report
from metacrowd.projects.models import ChoreKind, Project, Status, Task
from metacrowd.projects.pay_terms import least_coin, round_up
from metacrowd.recruitment.ending import FEWEST_SCORED
from metacrowd.recruitment.models import TURNED_AWAY, Bonus, Outcome
from metacrowd.recruitment.pay.ledger import ledger
from metacrowd.recruitment.pay.outcomes import settle_on_closing

LONGEST_MEMORY_TEST = 1000


def award_bonus(project: Project) -> list[Bonus] | None:
    """Decide the bonus, once and for good. In a large project a job does, and None is returned."""
    with writing():
        project = locked(project)
        if not (project.bonus_amount and project.bonus_count):
            raise ValidationError("This project offers no bonus.")
        if project.bonus_awarded_at:
            raise ValidationError("The bonus has been awarded already.")
        if project.status != Status.CLOSED:
            raise ValidationError("Close the project first, so that everyone's work counts.")
        return AWARDING.start(project, project, sum(some.count() for some in _gold(project)))


def _gold(project: Project) -> list[QuerySet[Task]]:
    return [project.loose_gold, project.tasks.filter(probe=True)]  # each has an index


def _award(project: Project, _: Project, report: Report) -> list[Bonus]:
    """Those who tie share the prizes that are left."""
    given, hits = _count(project, report)
    with writing():
        project = locked(project)
        if project.bonus_awarded_at or not (project.bonus_amount and project.bonus_count):
            return []
        settle_on_closing(project)
        won: list[Bonus] = []
        for _score, group in groupby(_ranking(project, given, hits), key=lambda row: row[0]):
            if (left := project.bonus_count - len(won)) <= 0:
                break
            tied, rank = [code for _, code in group], len(won) + 1
            each = project.bonus_amount * min(left, len(tied)) / len(tied)
            if project.budget_money:  # which keeps back the prizes, and not a cent more
                each = each.quantize(least_coin(project), ROUND_DOWN)
            each = round_up(project, each)
            won += [Bonus(project=project, code=code, rank=rank, amount=each) for code in tied]
        if not won:
            raise ValidationError("Nobody has completed this project, so nobody can be ranked.")
        project.bonus_awarded_at = timezone.now()
        project.save(update_fields=["bonus_awarded_at"])
        return Bonus.objects.bulk_create(won, batch_size=1000)


def _count(project: Project, report: Report) -> tuple[Counter[int], Counter[int]]:
    """Return how many answers each worker gave to gold outside the test, and how many right."""
    given, hits = Counter[int](), Counter[int]()
    for some in _gold(project):
        # Joined to the project's answers, it would read them all.
        for batch in batches(some.order_by("pk").values_list("pk", "gold")):
            gold, columns = dict(batch), ["task_id", "worker_id", "label"]
            for task, worker, label in rows_with("projects_answer", columns, "task_id", list(gold)):
                given[worker] += 1
                hits[worker] += label == gold[task]
            report(len(batch))
    return given, hits


def _ranking(
    project: Project, given: Counter[int], hits: Counter[int]
) -> list[tuple[Fraction, str]]:
    """Return scores and codes, best first. Fractions, since floats would split a true tie."""
    counted = {line.code for line in ledger(project) if not line.repeated}
    rivals = project.admissions.filter(outcome=Outcome.COMPLETED, set_aside=False)
    scores = []
    for code, worker, memory, test_right, test_size in rivals.exclude(
        state__in=TURNED_AWAY
    ).values_list("completion_code", "worker", "memory_accuracy", "test_right", "test_size"):
        right, trials = hits[worker] + (test_right or 0), given[worker] + (test_size or 0)
        # One lucky answer must not count as a perfect score.
        tasks = Fraction(right, max(trials, FEWEST_SCORED))
        score = Fraction(memory or 0).limit_denominator(LONGEST_MEMORY_TEST) + 2 * tasks
        if code in counted:
            scores.append((score, code))
    return sorted(scores, reverse=True)


AWARDING = LongChore(ChoreKind.BONUS, _award)
