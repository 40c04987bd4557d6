"""How long a study takes, and what Prolific would object to."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from statistics import median

from metacrowd.pretests.models import MemoryTest, Phase
from metacrowd.projects.memory_setup import SECONDS_A_TASK, memory_setup, screening_minutes
from metacrowd.projects.models import Project, Recruiting
from metacrowd.projects.pay_terms import CENT, NOTHING, round_up
from metacrowd.recruitment.models import Outcome, ProlificStudy, State
from metacrowd.web.templatetags import money

LEAST_AN_HOUR = {"GBP": Decimal(6), "£": Decimal(6), "USD": Decimal(8), "$": Decimal(8)}
READING_SECONDS = 60  # consent and instructions: assumed, not measured
FEWEST_PEOPLE, FEWEST_ANSWERS, LATEST = 3, 20, 2000


@dataclass(frozen=True)
class Estimate:
    minutes: int
    basis: str
    hourly: Decimal
    least_reward: Decimal | None
    warnings: list[str]


def estimate(project: Project, study: ProlificStudy | None) -> Estimate:
    takes_test = project.has_memory_test and not (study and study.memory_study_id)
    memory, memory_basis = _memory_seconds() if takes_test else (0, "")
    each, each_basis = task_seconds(project)
    test = _test_size(project)
    work = min(project.tasks_per_worker or project.task_count, project.task_count - test)
    done = project.admissions.filter(outcome=Outcome.COMPLETED, worker__simulated=False)
    times = done.filter(seconds__gt=0).order_by("-pk").values_list("seconds", flat=True)[:LATEST]
    if seconds := _median(times, FEWEST_PEOPLE):
        basis = ["the median time of those who have completed it"]
    else:
        seconds = memory + (test + work) * each
        basis = [memory_basis, f"{test + work:,} × {each_basis}" * bool(test + work)]
    minutes, reward = _minutes(seconds), project.pay_fixed or NOTHING
    short = _underpaid(project, "The fixed amount", reward, minutes)
    if study and study.screened_out_code and project.screens_out:
        pay = project.pay_screened_out or NOTHING
        short += _underpaid(project, "The screen-out pay", pay, _minutes(memory + test * each))
    return Estimate(
        minutes=minutes,
        basis=", ".join(filter(None, ["A minute of reading", *basis])) + ".",
        hourly=(reward * 60 / minutes).quantize(CENT, ROUND_DOWN),
        least_reward=_least(project, minutes),
        warnings=short + _obstacles(project, study, takes_test),
    )


def _minutes(seconds: float) -> int:
    return math.ceil((READING_SECONDS + seconds) / 60)


def _median(values: Iterable[float | None], fewest: int) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if len(known) >= fewest else None


def _memory_seconds() -> tuple[float, str]:
    """Measure on the site's sound tests of today's length."""
    tests = MemoryTest.objects.filter(
        phase=Phase.DONE, flag="", trials=memory_setup().length, worker__simulated=False
    )
    spans = tests.order_by("-pk").values_list("started_at", "finished_at")[:LATEST]
    took = _median([(end - start).total_seconds() for start, end in spans if end], FEWEST_PEOPLE)
    seconds = took or screening_minutes(0)["memory"] * 60
    source = "measured" if took else "assumed"
    return seconds, f"{math.ceil(seconds / 60)} min for the memory test ({source})"


def task_seconds(project: Project) -> tuple[float, str]:
    latest = project.answers.order_by("-pk").values_list("ms", "worker__simulated")[:LATEST]
    ms = _median((ms for ms, simulated in latest if not simulated), FEWEST_ANSWERS)
    seconds = ms / 1000 if ms else SECONDS_A_TASK
    return seconds, f"{round(seconds, 1):g} s a task ({'measured' if ms else 'assumed'})"


def _test_size(project: Project) -> int:
    if project.is_draft and project.has_performance_test:
        return project.loose_gold[: project.test_length].count()
    return project.test_size


def _least(project: Project, minutes: int) -> Decimal | None:
    rate = LEAST_AN_HOUR.get(project.currency.upper())
    return rate and round_up(project, rate * minutes / 60)


def _underpaid(project: Project, what: str, amount: Decimal, minutes: int) -> list[str]:
    if not (least := _least(project, minutes)) or amount >= least:
        return []
    needed = money(least, project.currency)
    return [f"{what} is below Prolific's minimum, which for {minutes:,} min is {needed}."]


def _obstacles(project: Project, study: ProlificStudy | None, takes_test: bool) -> list[str]:
    waiting = project.admissions.filter(
        participant__sent_as="", state__in=[State.WAITING, State.PAUSED]
    )
    checks = {
        "Prolific pays in GBP or USD, so this currency cannot be checked against its minimum.": (
            project.currency.upper() not in LEAST_AN_HOUR
        ),
        "Set the tasks for each worker, or one participant may be given all of them for the one "
        "reward.": not (project.has_shares or project.memory_only),
        "Offline recruiting keeps participants waiting while their time on Prolific runs out.": (
            project.recruiting == Recruiting.OFFLINE
        ),
        "Prolific lets nobody be rejected for a test of recall. With no code for screening out, "
        "those who fail it get the whole reward.": (
            takes_test and project.screens_out and study and not study.screened_out_code
        ),
        "Some participants are paused or await your decision, and cannot return to Prolific until "
        "you admit them or screen them out.": waiting.exists(),
    }
    return [warning for warning, applies in checks.items() if applies]
