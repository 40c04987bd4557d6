"""Working out and storing workers' scores."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

import metacog
from metacog.correlation import spearman
from metacrowd.accounts.models import User
from metacrowd.database import batches, lock, slots, sql, writing
from metacrowd.pretests.models import (
    MemoryCrowd,
    MemoryTest,
    OverallScore,
    OwnerScore,
    Phase,
    ProjectCrowd,
    ProjectScore,
    Score,
)
from metacrowd.pretests.models.scores import (
    FEWEST_FOR_A_CURVE,
    FEWEST_FOR_A_FIT,
    FEWEST_FOR_A_SHARE,
    enough_for_auroc2,
)
from metacrowd.projects.models import CONFIDENCE, Project

Fields = dict[str, Any]
SITE = 0  # the subject of a job that has no other
LEVELS, BATCH, MOST_BLOCKS = len(CONFIDENCE), 200, 8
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
    return _summaries(tally, MEMORY_CHANCE)[0]


def measure(estimate: metacog.Estimate, enough: bool) -> Fields:
    """Return one worker's estimate as it is stored and served."""
    parts = {name: _number(getattr(estimate, name)) for name in ("value", "low", "high")}
    return parts | {"trials": int(estimate.trials), "enough": enough}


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
            " FROM projects_answer a JOIN projects_task t ON t.id = a.task_id"
            # The sum keeps the planner from reading the whole project by its index.
            f" WHERE a.worker_id IN {slots(len(workers))} AND a.project_id + 0 = %s"
            " ORDER BY a.worker_id, a.id",
            project.choices[1],
            *workers,
            project_id,
        )
        scores = {
            (project_id, worker): fields | {"fingerprint": prints[worker]}
            for worker, fields in _scores(answers, len(project.choices)).items()
        }
        with writing():
            # Jobs for two projects may be adding up the same worker's scores.
            lock("accounts_user", workers)
            _store(ProjectScore, ["project_id", "worker_id"], scores)
            _add_up(workers, managers)
    crowd = _crowd(project.scores.all())
    with writing():
        ProjectCrowd.objects.update_or_create(project=project, defaults=crowd)


def unscored_projects() -> list[int]:
    """Find those whose first run never ended, or whose scores predate the crowd's."""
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
        scores = _scores(trials, choices=2)
        with writing():
            for test, fields in scores.items():
                MemoryTest.objects.filter(pk=test).update(**fields)


def _scores(rows: Sequence[Any], choices: int) -> dict[int, Fields]:
    """Score rows of (whose, right or None, was the second choice true, confidence, ms).

    Each worker's rows are together, in the order of answering.
    """
    if not rows:
        return {}
    table = np.array(rows, float)
    ids, starts, who = np.unique(table[:, 0].astype(int), return_index=True, return_inverse=True)
    _, correct, second, confidence, ms = table.T
    gold, tally = ~np.isnan(correct), np.zeros((len(ids), 2, LEVELS), int)
    np.add.at(
        tally, (who[gold], 1 - correct[gold].astype(int), confidence[gold].astype(int) - 1), 1
    )
    scores, timing = _summaries(tally, 1 / choices), spearman(ms, confidence, who, len(ids))
    for place, own in enumerate(np.split(table, starts[1:])):
        timed = timing.at(place)
        estimates = {"time_confidence": measure(timed, timed.trials >= FEWEST_FOR_A_CURVE)}
        scores[place]["detail"] = _course(own) | {"estimates": estimates, "reason": ""}
    if choices == 2 and gold.any():
        scored = metacog.score(
            who[gold], correct[gold], confidence[gold], stimulus=second[gold], scale=(1, LEVELS)
        )
        assert scored.detection
        for row, place in enumerate(scored.workers):
            _add_detection(scores[place], scored.detection, row)
    return dict(zip(ids.tolist(), scores, strict=True))


def _summaries(tally: NDArray, chance: float) -> list[Fields]:
    """Return the fields that follow from counts over (worker, right or wrong, confidence)."""
    rights, wrongs = tally[:, 0], tally[:, 1]
    found = {
        "accuracy": metacog.share_estimate(rights.sum(1), tally.sum((1, 2))),
        "auroc2": metacog.auroc2_estimate(rights, wrongs),
        "overconfidence": metacog.overconfidence(rights, wrongs, chance),
    }
    scores = []
    for place, (right, wrong) in enumerate(tally.tolist()):
        trials = sum(right + wrong)
        enough = dict.fromkeys(found, trials >= FEWEST_FOR_A_SHARE)
        enough["auroc2"] = enough_for_auroc2(right, wrong)
        estimates = {name: measure(found[name].at(place), enough[name]) for name in found}
        scores.append(
            {"right": right, "wrong": wrong, "trials": trials, "estimates": estimates}
            | {name: estimates[name]["value"] for name in ("accuracy", "auroc2")}
            | {f"firm_{n}": e["value"] if e["enough"] else None for n, e in estimates.items()}
        )
    return scores


def _course(rows: NDArray) -> Fields:
    """Return one worker's answers and times at each level, and their score block by block."""
    _, correct, _, confidence, ms = rows.T
    at_level = [ms[confidence == level] for level in CONFIDENCE]
    times = [level[~np.isnan(level)].tolist() for level in at_level]
    marks = correct[~np.isnan(correct)]
    blocks = np.array_split(marks, np.clip(len(marks) // FEWEST_FOR_A_SHARE, 1, MOST_BLOCKS))
    return {
        "used": [len(level) for level in at_level],
        "timed": [len(level) for level in times],
        "median_ms": [median(level) if level else None for level in times],
        "blocks": [[int(block.sum()), len(block)] for block in blocks],
    }


def _add_detection(fields: Fields, fit: metacog.MetaD, row: int) -> None:
    fitted = fields["trials"] >= FEWEST_FOR_A_FIT and fields["estimates"]["auroc2"]["enough"]
    for name, estimate in fit.estimates.items():
        enough = fitted if name in ("meta_d", "m_ratio") else fields["trials"] >= FEWEST_FOR_A_CURVE
        fields["detail"]["estimates"][name] = measure(estimate.at(row), enough)
    fields["detail"]["reason"] = str(fit.reason[row])


def pool_scores(user_id: int) -> None:
    """Add up the scores of a requester's workers again, after they gained or lost a project."""
    manager = User.objects.get(pk=user_id)
    now = ProjectScore.objects.filter(project__in=Project.objects.run_by(manager))
    before = OwnerScore.objects.filter(owner=manager)
    everyone = {pk for rows in (now, before) for pk in rows.values_list("worker_id", flat=True)}
    for workers in batches(sorted(everyone), BATCH):
        with writing():
            lock("accounts_user", workers)
            _add_up(workers, [manager])


def _add_up(workers: list[int], managers: list[User]) -> None:
    rows = ProjectScore.objects.filter(worker_id__in=workers, trials__gt=0).values_list(
        "project_id", "worker_id", "project__choices", "right", "wrong"
    )
    overall = _pooled(workers, [row[1:] for row in rows])
    _store(OverallScore, ["worker_id"], {(w,): fields for w, fields in overall.items()})
    for manager in managers:
        theirs = set(Project.objects.run_by(manager).values_list("pk", flat=True))
        owned = _pooled(workers, [row[1:] for row in rows if row[0] in theirs])
        _store(OwnerScore, ["owner_id", "worker_id"], {(manager.pk, w): owned[w] for w in owned})


def _pooled(workers: list[int], rows: list[Any]) -> dict[int, Fields]:
    """Add up rows of (worker, choices, right, wrong) for each worker.

    Projects differ in what a guess is worth. Their chances are weighed by the doubt expressed in
    each, which is the mean that leaves the sum of the stated probabilities as it was.
    """
    tallies = {worker: np.zeros((2, LEVELS), int) for worker in workers}
    doubts: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for worker, choices, *tally in rows:
        tallies[worker] += tally
        if doubt := sum((LEVELS - c) * (r + w) for c, r, w in zip(CONFIDENCE, *tally, strict=True)):
            doubts[worker].append((doubt / len(choices), doubt))
    by_chance = defaultdict(list)
    for worker in workers:
        lucky, doubt = map(sum, zip(*doubts.get(worker, [(0, 1)]), strict=True))
        by_chance[lucky / doubt].append(worker)
    return {
        worker: fields
        for chance, group in by_chance.items()
        for worker, fields in zip(
            group, _summaries(np.array([tallies[w] for w in group]), chance), strict=True
        )
    }


def _crowd(scores: QuerySet[Any]) -> Fields:
    rows = list(scores.filter(trials__gt=0).values_list("right", "wrong"))
    right, wrong = np.array(rows, int).reshape(-1, 2, LEVELS).swapaxes(0, 1)
    firm = np.array([enough_for_auroc2(*row) for row in rows], bool)
    areas = metacog.auroc2_estimate(right[firm], wrong[firm])
    population = metacog.fit_population(areas.value, areas.error)
    totals = {"right": right.sum(0).tolist(), "wrong": wrong.sum(0).tolist()}
    return totals | {"mean": _number(population.mean), "spread": _number(population.spread)}


def _store(model: type[Score], key: list[str], scores: dict[Any, Fields]) -> None:
    model._default_manager.bulk_create(
        [model(**dict(zip(key, ids, strict=True)), **fields) for ids, fields in scores.items()],
        update_conflicts=True,
        unique_fields=key,
        update_fields=list(next(iter(scores.values()))),
    )


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
