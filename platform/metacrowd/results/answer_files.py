"""What the columns of files of answers, of gold and of pre-test scores mean."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from metacrowd.projects.choices import label_key, match, not_a_choice
from metacrowd.tables.reading import Rows, Table, column_key, read_table

Scale = tuple[float, float]
SHARE = (0, 1)
MOST_ROWS = 20_000_000
# Where a file has several of a column's names, the earliest in the list is the one meant.
NAMES = {
    "task": ["task", "taskid", "item", "itemid", "id"],
    "worker": [
        "worker",
        "workerid",
        "annotator",
        "annotatorid",
        "participant",
        "subject",
        "subjidx",
    ],
    "label": ["label", "answer", "response"],
    "gold": ["gold", "goldlabel", "truth", "truelabel", "label", "answer"],
    "truth": ["gold", "goldlabel", "truth", "truelabel", "stimulus"],
}
TIMES = ["seconds", "ms", "rt"]
NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?)\s*(%?)")


def read(data: bytes, watch: Callable[[Rows], Rows] = iter) -> Table:
    known = {name for names in NAMES.values() for name in names}
    return read_table(data, known.__contains__, MOST_ROWS, watch)


def answer_columns(
    table: Table, choices: Sequence[str], scale: Scale | None
) -> dict[str, list[Any]]:
    """Return the columns that `aggregation` takes. Labels are still spelt as in the file."""
    labels = _labels(table, _require(table, "label"), choices)
    columns: dict[str, list[Any]] = {name: _ids(table, name, labels) for name in ("task", "worker")}
    columns["label"] = labels
    for name, ends in (("confidence", scale), ("prediction", SHARE)):
        if (place := table.find([name])) is not None:
            columns[name] = _numbers(table, place, ends)
    if (place := table.find(["topic"])) is not None:
        columns["topic"] = list(map(label_key, _texts(table, place)))
    return columns


def trial_columns(
    table: Table, own_truth: bool, by: str | None, scale: Scale | None
) -> dict[str, list[Any]]:
    """Return the columns that scoring takes: with `own_truth` a true label, or else a task."""
    labels = _texts(table, _require(table, "label"))
    columns: dict[str, list[Any]] = {"label": labels, "worker": _ids(table, "worker", labels)}
    if own_truth:
        shown = "“truth” or “stimulus”, unless --gold gives the true labels"
        columns["truth"] = _texts(table, _require(table, "truth", shown))
    else:
        columns["task"] = _ids(table, "task", labels)
    for name, names, ends in (
        ("confidence", ["confidence"], scale),
        ("seconds", TIMES, None),
        ("guess", ["guess"], SHARE),
    ):
        if (place := table.find(names)) is not None:
            columns[name] = _numbers(table, place, ends)
    if by:
        if (place := table.find([column_key(by)])) is None:
            raise table.lacks(f"“{by}”")
        columns["group"] = _texts(table, place)
    return columns


def gold_labels(table: Table, choices: Sequence[str]) -> dict[str, str]:
    labels = _labels(table, _require(table, "gold", "“label” or “gold”"), choices)
    gold: dict[str, str] = {}
    for task, label, (number, _) in zip(
        _ids(table, "task", labels), labels, table.rows, strict=True
    ):
        first = gold.setdefault(task, label) if label else label
        if first != label and label_key(first) != label_key(label):
            raise ValidationError(
                f"Row {number}: task “{task}” has the gold “{gold[task]}” already."
            )
    return gold


def pretest_columns(table: Table) -> dict[str, list[Any]]:
    places = {name: table.find([name]) for name in ("accuracy", "auroc2")}
    if not (
        scores := {
            name: _numbers(table, at, SHARE) for name, at in places.items() if at is not None
        }
    ):
        raise table.lacks("“accuracy” or “auroc2”")
    return {"worker": table.ids(_require(table, "worker")), **scores}


def spellings(counts: Mapping[str, int], choices: Sequence[str] = ()) -> dict[str, str]:
    """Map each label to the one spelling of it: that among the choices, or else the commonest."""
    usual = {label_key(choice): choice for choice in choices}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        usual.setdefault(label_key(label), label)
    return {label: usual[label_key(label)] for label in counts}


def _require(table: Table, name: str, shown: str = "") -> int:
    if (place := table.find(NAMES[name])) is None:
        raise table.lacks(shown or f"“{name}”")
    return place


def _texts(table: Table, place: int) -> list[str]:
    return [cells[place].strip() for _, cells in table.rows]


def _labels(table: Table, place: int, choices: Sequence[str]) -> list[str]:
    for cell in dict.fromkeys(cells[place] for _, cells in table.rows) if choices else ():
        if cell.strip() and not match(cell, choices):
            raise table.refuse(place, cell, not_a_choice(cell, choices))
    return _texts(table, place)


def _ids(table: Table, name: str, labels: list[str]) -> list[str]:
    ids = table.ids(_require(table, name))
    if "" in ids:
        for one, label, (number, _) in zip(ids, labels, table.rows, strict=True):
            if label and not one:
                raise ValidationError(f"Row {number} has a label but no {name}.")
    return ids


def _numbers(table: Table, place: int, scale: Scale | None) -> list[float | None]:
    """Read `4`, `4,0` and `80%`. A percentage is a fraction on a scale that ends at 1 or less."""
    cells = [cells[place] for _, cells in table.rows]
    parsed: dict[str, tuple[float, bool]] = {}
    for cell in dict.fromkeys(cells):
        if found := NUMBER.fullmatch(cell.strip()):
            parsed[cell] = float(found[1].replace(",", ".")), bool(found[2])
        elif cell.strip():
            raise table.refuse(
                place, cell, f"“{cell[:40]}” is not a number. Leave a missing one empty."
            )
    top = (
        scale[1]
        if scale
        else max((n for n, percent in parsed.values() if not percent), default=100)
    )
    values = {cell: n / 100 if percent and top <= 1 else n for cell, (n, percent) in parsed.items()}
    for cell, value in values.items():
        if scale and not min(scale) <= value <= max(scale):
            raise table.refuse(
                place, cell, f"{cell} is outside the scale {scale[0]:g} to {scale[1]:g}."
            )
    return list(map(values.get, cells))
