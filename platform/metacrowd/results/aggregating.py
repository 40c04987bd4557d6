"""The job that turns answers into labels."""

import json
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

import aggregation
from metacrowd.database import batches, insert, lock, sql, update, writing
from metacrowd.jobs.queue import enqueue
from metacrowd.pretests.models import MemoryTest
from metacrowd.projects.models import Method, Project, Task
from metacrowd.results.models import Turn

BATCH = 500
# After a run, a project rests this many times as long, so that a large one cannot hog the machine.
REST = 3
REPLACE = (
    "ON CONFLICT (task_id) DO UPDATE SET answers = excluded.answers, votes = excluded.votes,"
    " methods_differ = excluded.methods_differ"
)


def stale_tasks() -> QuerySet[Task]:
    return Task.objects.filter(aggregated__lt=F("changes"))


def is_stale(project: Project) -> bool:
    return stale_tasks().filter(project=project).exists()


def stale_projects() -> list[int]:
    return list(stale_tasks().values_list("project_id", flat=True).distinct())


def aggregate_when_due(project_id: int) -> None:
    """The job: aggregate now, or queue it again if a run is under way or has only just ended."""
    if Turn.objects.filter(project_id=project_id, next_at__gt=timezone.now()).exists():
        enqueue("aggregate", project_id)
    else:
        aggregate_project(project_id)


def aggregate_project(project_id: int) -> None:
    """Label all of a project's answered tasks: a new answer changes how far a worker is trusted."""
    started, turn = time.monotonic(), _take_turn(project_id)
    try:
        _run(project_id, turn)
    except Exception:
        turn.update(seconds=0, next_at=timezone.now())  # so that the job's own retry gets to run
        raise
    seconds = time.monotonic() - started
    turn.update(seconds=seconds, next_at=timezone.now() + timedelta(seconds=REST * seconds))


def _run(project_id: int, turn: QuerySet[Turn]) -> None:
    # Read before the answers, so that one which arrives meanwhile leaves its task stale.
    stale = list(stale_tasks().filter(project_id=project_id).values_list("pk", "changes"))
    if stale:
        enqueue("score_workers", project_id)
    for rows in batches(_labels(Project.objects.get(pk=project_id)) if stale else [], BATCH):
        with writing():
            if not turn.select_for_update():
                return  # a later run has taken over, and these labels would overwrite newer ones
            insert("results_crowdlabel", rows, REPLACE)
    for tasks in batches(stale, BATCH):
        _mark_aggregated(dict(tasks))


def _take_turn(project_id: int) -> QuerySet[Turn]:
    """Become the run that may write. The result is empty once another has taken over."""
    with writing():
        turn, _ = Turn.objects.select_for_update().get_or_create(project_id=project_id)
        # If this run dies or is slow, the next waits that long, and is then allowed longer still.
        turn.run, turn.seconds = turn.run + 1, 10 + 2 * turn.seconds
        turn.next_at = timezone.now() + timedelta(seconds=turn.seconds)
        turn.save()
    return Turn.objects.filter(pk=turn.pk, run=turn.run)


def _labels(project: Project) -> Iterator[dict[str, Any]]:
    answers = sql(
        "SELECT task_id, worker_id, label, confidence FROM projects_answer WHERE project_id = %s",
        project.pk,
    )
    crowd = aggregation.Crowd.read(
        _columns(answers, "task", "worker", "label", "confidence"),
        gold=dict(project.tasks.exclude(gold="").values_list("pk", "gold")),
        choices=project.choices,
        scale=(1, 5),
    )
    options: dict[str, dict[str, Any]] = {method: {} for method in Method.values}
    if project.has_memory_test:
        tests = MemoryTest.objects.filter(worker__admissions__project=project, current=True)
        scores = list(tests.values_list("worker_id", "auroc2"))
        options[Method.CALIBRATED]["pretests"] = _columns(scores, "worker", "auroc2")
    results = [aggregation.held_out(crowd, method, **options[method]) for method in options]
    votes = [zip(r.labels, r.probability.tolist(), r.tied.tolist(), strict=True) for r in results]
    for task, count, *found in zip(crowd.tasks, crowd.answer_counts.tolist(), *votes, strict=True):
        yield {
            "task_id": task,
            "project_id": project.pk,
            "answers": count,
            "votes": json.dumps(dict(zip(options, found, strict=True))),
            "methods_differ": len({label for label, _, _ in found}) > 1,
        }


def _columns(rows: list[Any], *names: str) -> dict[str, list[Any]]:
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def _mark_aggregated(changes: dict[int, int]) -> None:
    by_count: dict[int, list[int]] = {}
    for task, count in changes.items():
        by_count.setdefault(count, []).append(task)
    with writing():
        lock("projects_task", list(changes))
        for count, tasks in by_count.items():
            update("projects_task", tasks, "aggregated = %s", count)
