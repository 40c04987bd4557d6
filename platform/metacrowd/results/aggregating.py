"""The full run: every method is fitted to all of a project's answers, and every task replanned."""

import time
from datetime import timedelta

import numpy as np
from django.db.models import F, QuerySet
from django.utils import timezone

import aggregation
from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.models import Project, Task
from metacrowd.results import inputs, planning
from metacrowd.results.allotting import allot
from metacrowd.results.blinding import blind_answers, fair_counts
from metacrowd.results.inputs import Knowledge, Records, is_by, only
from metacrowd.results.models import Latest, Turn
from metacrowd.results.runs import full_run
from metacrowd.results.standing import update_standing
from metacrowd.results.summary import summarise
from metacrowd.results.writing import Labels, write_labels

# After a run, a project rests this many times as long, so that a large one cannot hog the machine.
REST = 3
# While answers stream in, it also waits until they have grown by this share, or for a long rest.
GROWTH, LONG_REST, QUIET = 0.2, 30, timedelta(seconds=1)
CHEAP = 0.25  # seconds: such a run need not wait for that


def stale_projects() -> list[int]:
    tasks = Task.objects.filter(aggregated__lt=F("changes")).values_list("project_id", flat=True)
    edited = Project.objects.filter(edits_done__lt=F("edits")).values_list("pk", flat=True)
    return sorted({*tasks.distinct(), *edited})


def aggregate_when_due(project_id: int) -> None:
    """The job: aggregate now, or queue it again if a run is under way or it is too soon."""
    if not (project := Project.objects.filter(pk=project_id, chore=None).first()):
        return  # a chore would undo the run, and the sweep will queue another
    if not project.is_stale():
        allot(project)  # in case a run died at its very end
    elif _is_due(project):
        aggregate_project(project_id)
    else:
        enqueue("aggregate", project_id)


def _is_due(project: Project) -> bool:
    now, turn = timezone.now(), Turn.objects.filter(project=project).first()
    if not turn or now < turn.next_at:
        return not turn
    last = Latest.objects.filter(project=project).values_list("run__answers", "run__at").first()
    if (
        not last
        or turn.seconds < CHEAP
        or now > last[1] + timedelta(seconds=LONG_REST * turn.seconds)
    ):
        return True
    times = project.answers.order_by("-pk").values_list("answered_at", flat=True)
    quiet = not times[:1] or times[0] < now - QUIET
    return quiet or any(at > last[1] for at in times[int(GROWTH * last[0]) :][:1])


def aggregate_project(project_id: int) -> None:
    """Label all of a project's answered tasks: a new answer changes how far a worker is trusted."""
    started, turn = time.monotonic(), _take_turn(project_id)
    try:
        _run(Project.objects.get(pk=project_id), turn)
    except Exception:
        if not Project.objects.filter(pk=project_id).exists():
            return  # it was deleted meanwhile
        turn.update(seconds=0, next_at=timezone.now())  # so that the job's own retry gets to run
        raise
    seconds = time.monotonic() - started
    turn.update(seconds=seconds, next_at=timezone.now() + timedelta(seconds=REST * seconds))


def _take_turn(project_id: int) -> QuerySet[Turn]:
    """Become the run that may write. The result is empty once another has taken over."""
    with writing():
        turn, _ = Turn.objects.select_for_update().get_or_create(project_id=project_id)
        # If this run dies or is slow, the next waits that long, and is then allowed longer still.
        turn.run, turn.seconds = turn.run + 1, 10 + 2 * turn.seconds
        turn.next_at = timezone.now() + timedelta(seconds=turn.seconds)
        turn.save()
    return Turn.objects.filter(pk=turn.pk, run=turn.run)


def _run(project: Project, turn: QuerySet[Turn]) -> None:
    tasks = inputs.task_states(project, "changes > 0")
    answers, known = inputs.answers_of(project), Knowledge.of(project, tasks)
    # A task first answered just now was not read above, and waits for the next run.
    answers = only(answers, np.isin(answers["task"], tasks["id"]))
    task, counted = inputs.places(tasks, answers["task"]), ~is_by(answers, known.set_aside)
    imported = counted & is_by(answers, inputs.imported_workers(project))
    given, got, brought = (
        np.bincount(some, minlength=len(tasks)) for some in (task, task[counted], task[imported])
    )
    fair = fair_counts(tasks, got, brought)
    checking = blind_answers(tasks, task, counted, fair)
    crowd = blind = inputs.crowd_of(project, only(answers, counted), known.gold, known.traits)
    if (checking != counted).any():
        blind = inputs.crowd_of(project, answers[checking], known.gold, known.traits)
    labels, seen, result = _fit(project, tasks, crowd, blind, known)

    run, caches = full_run(project, answers, known, result.fit)
    summary = summarise(project, labels, crowd, fair, known.choices)
    with writing():
        if not turn.select_for_update():
            return  # a later run has taken over
        run.save()
        fields = caches | {"run": run, "summary": summary}
        if not Latest.objects.filter(project=project).update(**fields):
            Latest.objects.create(project=project, **fields)
    write_labels(run, labels)

    update_standing(project, crowd, result, answers["ms"][counted])
    planning.plan(project, tasks, seen, given, fitted=True)
    allot(project)
    if project.edits_done < project.edits:
        with writing():
            Project.objects.filter(pk=project.pk).update(edits_done=project.edits)
    enqueue("score_workers", project.pk)


def _fit(
    project: Project,
    tasks: Records,
    crowd: aggregation.Crowd,
    blind: aggregation.Crowd,
    known: Knowledge,
) -> tuple[Labels, Records, aggregation.Result]:
    """Return every method's labels, the tasks' outlooks, and the calibrated result.

    Gold is labelled from `blind`, by fits that were not shown it.
    """
    labels = Labels.of(tasks)
    for name, method in aggregation.METHODS.items():
        if not (method.suits(crowd) and method.suits(blind)):
            continue
        result = held = aggregation.held_out(blind, name, **known.options(name))
        if blind is not crowd:
            result = aggregation.aggregate(crowd, name, **known.options(name))
        labels.take(result)
        labels.take(held, blind.is_gold)
        if name == "calibrated":
            calibrated, seen = result, _outlooks(project, tasks, result, held)
    return labels, seen, calibrated


def _outlooks(
    project: Project, tasks: Records, result: aggregation.Result, held: aggregation.Result
) -> Records:
    """Gold is judged as if it were not. Only hidden gold goes by its fair number of answers."""
    seen, blind = (planning.outlooks(project, tasks, one) for one in (result, held))
    gold = tasks["probe"] | (tasks["gold"] != "") & (seen["answers"] > 0)
    gold &= blind["answers"] > 0
    blind["answers"] = np.where(tasks["probe"], blind["answers"], seen["answers"])
    return np.where(gold, blind, seen)
