"""The quick job: a task whose wanted answers are in is scored with the latest fit."""

import numpy as np
from django.db.models import F

import aggregation
from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects.models import Project, Task
from metacrowd.results import inputs, planning
from metacrowd.results.aggregating import aggregate_when_due
from metacrowd.results.allotting import allot_if_short
from metacrowd.results.runs import latest_fit, quick_run
from metacrowd.results.writing import Labels, write_labels

MOST = 2000
FEW = 2000  # answers: a first fit to more would hold up the other prompt jobs
UNDECIDED = "decided < changes AND answer_count >= wanted AND gold = ''"


def undecided_projects() -> list[int]:
    tasks = Task.objects.filter(decided__lt=F("changes"), answer_count__gte=F("wanted"), gold="")
    return list(tasks.values_list("project_id", flat=True).distinct())


def decide(project_id: int) -> None:
    """Gold is left to the full runs: this fit has seen its label, and would stop it too soon."""
    if not (project := Project.objects.filter(pk=project_id).first()):
        return None
    if not (latest := latest_fit(project)):
        is_small = not project.answers.order_by("pk")[FEW : FEW + 1].exists()
        return aggregate_when_due(project_id) if is_small else enqueue("aggregate", project_id)
    if len(tasks := inputs.task_states(project, UNDECIDED, MOST)):
        _score(project, tasks, *latest)
    allot_if_short(project)
    enqueue("aggregate", project_id)
    if len(tasks) == MOST:
        enqueue("decide", project_id)
    return None


def _score(project: Project, tasks: inputs.Records, basis: int, fit: aggregation.Fit) -> None:
    ids = tasks["id"].tolist()
    answers, traits = inputs.answers_of(project, ids), inputs.Traits.of(project, ids)
    counted = answers[~inputs.is_by(answers, inputs.set_aside(project))]
    crowd, labels = inputs.crowd_of(project, counted, None, traits), Labels.of(tasks)
    labels.take(result := aggregation.aggregate(crowd, fit=fit))
    for name, method in aggregation.METHODS.items():
        if not method.learns and method.suits(crowd):
            labels.take(aggregation.aggregate(crowd, name))
    if len(counted) and project.method in labels.votes:  # the others have nothing to score with
        with writing():
            (run := quick_run(project, counted, traits, basis)).save()
        write_labels(run, labels)
    given = np.bincount(inputs.places(tasks, answers["task"]), minlength=len(tasks))
    planning.plan(project, tasks, planning.outlooks(project, tasks, result), given, fitted=False)
