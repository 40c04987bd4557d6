"""Working out and storing workers' scores."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

import metacog
from metacrowd.database import batches, lock, slots, sql, writing
from metacrowd.pretests.measuring import LEVELS, Fields, number, score_rows, summaries
from metacrowd.pretests.models import (
    MemoryCrowd,
    MemoryTest,
    Phase,
    ProjectCrowd,
    ProjectScore,
)
from metacrowd.pretests.models.scores import enough_for_auroc2
from metacrowd.pretests.pooling import BATCH, add_up, store_scores
from metacrowd.projects.models import Project

MEMORY_CHANCE = 0.5
# A revision raises the second number. Positions are random, so their sums stand for the sets of
# tasks that are gold and that were answered rightly.
FINGERPRINTS = (
    "SELECT a.worker_id, count(*), sum(a.revision),"
    " sum(CASE WHEN t.gold <> '' THEN t.position %% 1000000007 ELSE 0 END),"
    " sum(CASE WHEN t.gold = a.label THEN t.position %% 1000000007 ELSE 0 END)"
    " FROM projects_answer a JOIN projects_task t ON t.id = a.task_id"
    " WHERE a.project_id = %s GROUP BY 1 ORDER BY 1"
)


def score(counts: Iterable[tuple[bool, int, int]]) -> Fields:
    """Return a memory test's `Score` from (was it right, confidence, how many times)."""
    tally = np.zeros((1, 2, LEVELS), int)
    for correct, confidence, times in counts:
        tally[0, int(not correct), confidence - 1] += times
    return summaries(np.array([MEMORY_CHANCE]), tally, np.zeros((1, 2), int))[0]


def score_workers(project_id: int) -> None:
    """Score those of a project's workers whose answers, or the gold behind them, have changed."""
    if not (project := Project.objects.filter(pk=project_id).first()):
        return
    managers = [project.owner, *project.members.all()]
    # Read before the answers, so that one which arrives meanwhile is scored again.
    prints = {row[0]: " ".join(map(str, row[1:])) for row in sql(FINGERPRINTS, project_id)}
    stored = dict(project.scores.values_list("worker_id", "fingerprint"))
    for workers in batches((w for w in prints if prints[w] != stored.get(w)), BATCH):
        answers = sql(
            "SELECT a.worker_id, a.label = nullif(t.gold, ''), t.gold = %s, a.confidence, a.ms"
            f"{', t.gold, t.choices' * bool(project.most_choices)}"
            " FROM projects_answer a JOIN projects_task t ON t.id = a.task_id"
            # The sum keeps the planner from reading the whole project by its index.
            f" WHERE a.worker_id IN {slots(len(workers))} AND a.project_id + 0 = %s"
            " ORDER BY a.worker_id, a.id",
            project.choices[1],
            *workers,
            project_id,
        )
        if project.most_choices:
            answers = [_with_choices(project, *row) for row in answers]
        scores = {
            (project_id, worker): fields | own | {"fingerprint": prints[worker]}
            for worker, (fields, own) in score_rows(answers, len(project.choices)).items()
        }
        with writing():
            # Jobs for two projects may be adding up the same worker's scores.
            lock("accounts_user", workers)
            store_scores(ProjectScore, ["project_id", "worker_id"], scores)
            add_up(workers, managers)
    crowd = _crowd(project.scores.all())
    with writing():
        ProjectCrowd.objects.update_or_create(project=project, defaults=crowd)


def _with_choices(project: Project, *row: Any) -> tuple[Any, ...]:
    """Replace a row's gold and own choices by their number, and say if the second is true."""
    worker, correct, second, confidence, ms, gold, own = row
    choices = json.loads(own) if own and gold else project.choices
    if set(choices) != set(project.choices):
        second = gold == choices[1]
    return worker, correct, second, confidence, ms, len(choices)


def unscored_projects() -> list[int]:
    """Find those whose first run never ended."""
    begun = Project.objects.filter(Exists(ProjectScore.objects.filter(project=OuterRef("pk"))))
    unfinished = begun.exclude(pk__in=ProjectCrowd.objects.values("project"))
    return list(unfinished.values_list("pk", flat=True))


def unscored_tests() -> QuerySet[MemoryTest]:
    return MemoryTest.objects.filter(phase=Phase.DONE, detail__isnull=True)


def score_memory_tests() -> None:
    """Fit the site's population, and give each newly finished test its further measures."""
    sound = MemoryTest.objects.filter(phase=Phase.DONE, current=True, flag="")
    # Tests are marked last, so that a run which dies is found again and refits the population.
    unscored = list(unscored_tests().order_by("pk").values_list("pk", flat=True))
    for simulated in (False, True):
        crowd = _crowd(sound.filter(worker__simulated=simulated))
        with writing():
            MemoryCrowd.objects.update_or_create(simulated=simulated, defaults=crowd)
    for tests in batches(unscored, BATCH):
        trials = sql(
            'SELECT test_id, said_old = "old", "old", confidence, ms FROM pretests_memorytrial'
            f" WHERE test_id IN {slots(len(tests))} ORDER BY test_id, id",
            *tests,
        )
        scores = score_rows(trials, choices=2)
        with writing():
            for test, (fields, _) in scores.items():
                MemoryTest.objects.filter(pk=test).update(**fields)


def _crowd(scores: QuerySet[Any]) -> Fields:
    rows = list(scores.filter(trials__gt=0).values_list("right", "wrong"))
    right, wrong = np.array(rows, int).reshape(-1, 2, LEVELS).swapaxes(0, 1)
    firm = np.array([enough_for_auroc2(*row) for row in rows], bool)
    areas = metacog.auroc2_estimate(right[firm], wrong[firm])
    population = metacog.fit_population(areas.value, areas.error)
    totals = {"right": right.sum(0).tolist(), "wrong": wrong.sum(0).tolist()}
    return totals | {"mean": number(population.mean), "spread": number(population.spread)}
