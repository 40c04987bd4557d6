"""How a run's inputs are stored, and reading them back to make its labels again."""

import json
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aggregation.columns import factorize
from metacrowd.accounts.models import User
from metacrowd.database import batches, rows_with
from metacrowd.projects.models import Project
from metacrowd.results.inputs import COLUMNS, Records, as_pretests
from metacrowd.results.models import Run

# A memory test is kept by its id and not its score, which must go when its worker deletes it.
PARTS = ["gold", "memory_tests", "set_aside", "choices", "topics"]
# A stored answer. `label` is a place in the run's `labels`, and a missing number is NaN.
ANSWER = np.dtype([*zip([*COLUMNS, "id"], ["<i8", "<i8", "<i4", "<f4", "<f8", "<i8"], strict=True)])
Answers = NDArray[np.void]
PIECE = 10_000


def record(run: Run, parts: dict[str, Any], rows: Records) -> Run:
    """Give a run its answers, and those of `PARTS` that it has, each as pairs of key and value."""
    answers = np.empty(len(rows), ANSWER)
    labels, places = factorize(rows["label"], "label")
    for name in (*COLUMNS, "id"):
        answers[name] = places if name == "label" else rows[name]
    run.inputs = zlib.compress(json.dumps(parts | {"labels": list(labels)}).encode(), 1)
    run.given = zlib.compress(answers.data, 1)
    return run


def inputs_of(run: Run) -> dict[str, Any]:
    """Return what a run gave to `aggregation.aggregate`, with tasks and workers by their names.

    Each column of the answers is an iterator, since there may be millions.
    """
    state, answers, labels = _replay(run)
    answers = answers[~np.isin(answers["worker"], list(state["set_aside"]))]
    ids = sorted({*np.unique(answers["task"]).tolist(), *state["gold"], *state["choices"]})
    tasks: dict[int, str] = {}
    for some in batches(ids, PIECE):
        tasks.update(rows_with("projects_task", ["id", "name"], "id", some))
    workers = _names(run.project)

    def column(name: str, spell: Callable[[Any], Any]) -> Iterator[Any]:
        for start in range(0, len(answers), PIECE):
            yield from map(spell, answers[name][start : start + PIECE].tolist())

    table = {
        "task": column("task", tasks.__getitem__),
        "worker": column("worker", workers.__getitem__),
        "label": column("label", labels.__getitem__),
        "confidence": column("confidence", lambda sure: int(sure) if sure > 0 else None),
    }
    if run.project.ask_prediction:
        table["prediction"] = column("prediction", lambda share: share if share >= 0 else None)
    if state["topics"]:
        table["topic"] = column("task", state["topics"].get)
    gold, own = (
        {tasks[task]: value for task, value in state[part].items() if task in tasks}
        for part in ("gold", "choices")
    )
    tests = list(state["memory_tests"].values())
    scores = rows_with("pretests_memorytest", ["worker_id", "auroc2"], "id", tests)
    pretests = as_pretests({workers[pk]: auroc2 for pk, auroc2 in scores}) if scores else None
    return {"answers": table, "gold": gold, "task_choices": own, "pretests": pretests}


def _replay(run: Run) -> tuple[dict[str, dict[int, Any]], Answers, list[str]]:
    """Apply the changes that each full run up to this one stored, or else this quick run's."""
    chain = run.project.runs.filter(basis=None, pk__lte=run.pk).order_by("pk")
    stored = Run.objects.filter(pk=run.pk) if run.basis else chain
    state: dict[str, dict[int, Any]] = {part: {} for part in PARTS}
    pieces: list[Answers] = []
    labels: dict[str, int] = {}
    for packed, given in stored.values_list("inputs", "given").iterator(20):
        inputs = json.loads(zlib.decompress(packed))
        if inputs.get("whole"):
            state, pieces = {part: {} for part in PARTS}, []
        for part, found in state.items():
            for key, value in inputs.get(part, []):
                found[key] = value
                if value is None:
                    del found[key]
        piece = np.frombuffer(zlib.decompress(given), ANSWER).copy()
        places = [labels.setdefault(label, len(labels)) for label in inputs["labels"]]
        piece["label"] = np.array(places)[piece["label"]]
        pieces.append(piece)
    newest_first = np.concatenate(pieces)[::-1]
    _, latest = np.unique(newest_first["id"], return_index=True)
    return state, newest_first[latest], list(labels)


def _names(project: Project) -> dict[int, str]:
    """An imported worker may have a namesake, and the two must not count as one."""
    people = User.objects.filter(admissions__project=project).order_by("imported", "pk")
    names: dict[str, int] = {}
    for pk, name in people.values_list("pk", "name"):
        while name in names:
            name += " (imported)"
        names[name] = pk
    return {pk: name for name, pk in names.items()}
