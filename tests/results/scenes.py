"""Running a project to its end with simulated workers."""

import random

import aggregation
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make


def call(project, path, body=None, by=None):
    client, url = make.api(by or project.owner), f"/api/v1/projects/{project.pk}/{path}"
    return (client.get(url) if body is None else client.post(url, body)).json()


def run_inputs(project, run_id):
    return make.downloaded(make.call(project, "get", f"runs/{run_id}/inputs.json"))


def reproduce(project, run_id):
    """Make a run's labels again, as the manual says."""
    run, inputs = call(project, f"runs/{run_id}/"), run_inputs(project, run_id)
    usual = {name: run["settings"][name] for name in ("choices", "scale")}
    usual |= {name: inputs[name] for name in ("gold", "task_choices")}
    if run["basis"]:
        usual["fit"] = reproduce(project, run["basis"]).fit
    else:
        usual["pretests"] = inputs["pretests"]
    return aggregation.aggregate(inputs["answers"], **usual)


def labels(project, query=""):
    return {row["task"]: row for row in call(project, f"labels/{query}")["results"]}


def counts(project):
    return dict(project.tasks.filter(gold="").values_list("name", "answer_count"))


def noisy(accuracy, seed):
    rng = random.Random(seed)
    return lambda post: (make.truth if rng.random() < accuracy else make.lie)(post)


def run_out(project, judges, confidence=lambda post: 4):
    """Let one worker for each judge answer in turn, with a full run after each, until none can."""
    workers = [make.Worker(project) for _ in judges]
    busy = True
    while busy:
        busy = False
        for worker, judge in zip(workers, judges, strict=True):
            if worker.answer_all(judge, confidence)[0]:
                busy = True
                aggregate_project(project.pk)
    return workers
