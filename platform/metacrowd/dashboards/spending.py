"""What a project has bought, beside what a fixed number of answers a task would have cost."""

from dataclasses import dataclass
from decimal import Decimal

from django.db.models import F, Q, Sum

from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.models import Project, Stop
from metacrowd.results.tallying import imported_answers, task_groups


@dataclass(frozen=True)
class Spending:
    """`fixed` is `fixed_each` answers for every finished task, with no gold and no tests.

    `cost` is for answers alone. Imported answers were not bought.
    """

    work: int
    gold: int
    tests: int
    total: int
    set_aside: int
    memory_tests: int
    finished_tasks: int
    stopped: dict[str, int]
    fixed_each: int
    fixed: int
    cost: Decimal | None
    fixed_cost: Decimal | None

    @property
    def saved(self) -> float | None:
        return 1 - self.total / self.fixed if self.fixed else None


def spending(project: Project) -> Spending:
    bought = {"work": 0, "gold": 0, "tests": 0}
    stopped = dict.fromkeys(Stop.values, 0)
    for group in task_groups(project)[0]:
        bought[_kind(group.in_test, group.probe)] += group.answers * group.tasks
        if group.stop and not group.probe:
            stopped[group.stop] += group.tasks
    for *kind, answers in imported_answers(project):
        bought[_kind(*kind)] -= answers
    total, each = sum(bought.values()), project.most_answers
    finished = sum(stopped.values()) - stopped[Stop.REPORTED]
    since_joining = Q(worker__admissions__project=project) & Q(
        finished_at__gt=F("worker__admissions__consented_at")
    )
    aside = project.admissions.filter(set_aside=True).aggregate(n=Sum("work_count", default=0))
    return Spending(
        **bought,
        total=total,
        set_aside=aside["n"],
        memory_tests=MemoryTest.objects.filter(since_joining).count()
        if project.has_memory_test
        else 0,
        finished_tasks=finished,
        stopped=stopped,
        fixed_each=each,
        fixed=each * finished,
        cost=project.cost_of(total),
        fixed_cost=project.cost_of(each * finished),
    )


def _kind(in_test: bool, probe: bool) -> str:
    return "tests" if in_test else "gold" if probe else "work"
