"""What the columns of files of answers, of gold and of pre-test scores mean."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from metacrowd.imports import roles as known
from metacrowd.imports.columns import by_own_names, guess
from metacrowd.imports.roles import Kind, Role
from metacrowd.imports.tools import tool_of
from metacrowd.offline.columns import Columns
from metacrowd.projects.choices import label_key, match, not_a_choice
from metacrowd.tables.numbers import SHARE, Scale, read_numbers
from metacrowd.tables.table import column_key

NAMES = {role.value: known.NAMES[role] for role in (Role.TASK, Role.WORKER, Role.LABEL)}
NAMES["gold"] = [*known.NAMES[Role.GOLD], "label", "answer"]
NAMES["truth"] = [*known.NAMES[Role.GOLD], "stimulus"]
TIMES = ["seconds", "ms", "rt"]
YES, NO = ("true", "yes", "1"), ("false", "no", "0")
ROLES = [Role.TASK, Role.GOLD, Role.TOPIC, *known.OF_ANSWERS]


def chosen_columns(pairs: Sequence[str]) -> dict[str, str]:
    """Read options such as `label=Answer.sentiment`."""
    chosen = {name: role for pair in pairs for role, _, name in [pair.partition("=")]}
    if "" in chosen or not {*chosen.values()} <= {*ROLES}:
        raise ValidationError(f"--column takes ROLE=NAME. The roles are: {', '.join(ROLES)}.")
    return chosen


def make_plain(
    table: Columns, chosen: Mapping[str, str], choices: Sequence[str], *, keep_all: bool = False
) -> bool:
    """Give another tool's columns, and any that are chosen, our names. Say if it brings gold.

    Answers that were rejected or set aside lose their label, unless `keep_all`.
    """
    if not (chosen or tool_of(table.header).roles):
        return False
    chosen = by_own_names(table, chosen)
    layout = guess(table, table.rows, chosen, kind=Kind.ANSWERS, choices=choices)
    if layout.doubts:
        raise ValidationError(f"{layout.doubts[0]} Name it as in --column label=NAME.")
    tool, roles = layout.tool, list(layout.roles.values())
    table.notes.extend([f"It was read as results from {tool.name}."] * bool(tool.name))
    table.notes.extend(note for note in layout.notes if "“text”" not in note)
    for place, (name, role) in enumerate(layout.roles.items()):
        if role in ROLES:
            table.header[place] = role.value
        elif column_key(name) in ROLES:
            table.header[place] = f"other {name}"
    if Role.TASK not in roles and (shown := [n for n, r in enumerate(roles) if r in known.SHOWN]):
        table.header[shown[0]] = Role.TASK.value
    label, sure, status = (
        table.find([role]) for role in (Role.LABEL, Role.CONFIDENCE, Role.STATUS)
    )
    counts = [True] * len(table.numbers)
    if status is not None and not keep_all:
        counts = table.column(status, tool.counts)
    for place in (place for place in (label, sure) if place is not None):
        given = zip(table.column(place, tool.label), counts, strict=True)
        table.put(place, (cell if counted else "" for cell, counted in given))
    return bool(tool.name and layout.named(Role.GOLD)) or Role.GOLD in chosen.values()


def answer_columns(
    table: Columns, choices: Sequence[str], scale: Scale | None
) -> dict[str, list[Any]]:
    """Return the columns that `aggregation` takes. Labels are still spelt as in the file."""
    labels = _labels(table, _require(table, "label"), choices)
    columns: dict[str, list[Any]] = {name: _ids(table, name, labels) for name in ("task", "worker")}
    columns["label"] = labels
    for name, ends in (("confidence", scale), ("prediction", SHARE)):
        if (place := table.find([name])) is not None:
            columns[name] = _numbers(table, place, ends)
    if (place := table.find(["topic"])) is not None:
        columns["topic"] = table.column(place, lambda cell: label_key(cell.strip()))
    return columns


def trial_columns(
    table: Columns, own_truth: bool, by: str | None, scale: Scale | None
) -> dict[str, list[Any]]:
    """Return the columns that scoring takes: with `own_truth` a true label, or else a task."""
    labels = table.column(_require(table, "label"))
    columns: dict[str, list[Any]] = {"label": labels, "worker": _ids(table, "worker", labels)}
    if own_truth:
        shown = "“truth” or “stimulus”, unless --gold gives the true labels"
        columns["truth"] = table.column(_require(table, "truth", shown))
    else:
        columns["task"] = _ids(table, "task", labels)
    for name, names, ends in (
        ("confidence", ["confidence"], scale),
        ("seconds", TIMES, None),
        ("guess", ["guess"], SHARE),
    ):
        if (place := table.find(names)) is not None:
            columns[name] = _numbers(table, place, ends)
    if (place := table.find(["flag"])) is not None:
        columns["skipped"] = table.column(place, lambda flag: flag.strip() == "skipped")
    if by:
        columns["group"] = table.column(table.place_of(by))
    return columns


def gold_labels(table: Columns, choices: Sequence[str]) -> dict[str, str]:
    labels = _labels(table, _require(table, "gold", "“label” or “gold”"), choices)
    gold: dict[str, str] = {}
    for task, label, number in zip(_ids(table, "task", labels), labels, table.numbers, strict=True):
        first = gold.setdefault(task, label) if label else label
        if first != label and label_key(first) != label_key(label):
            raise ValidationError(
                f"Row {number}: task “{task}” has the gold “{gold[task]}” already."
            )
    return gold


def has_truth(table: Columns) -> bool:
    return table.find(known.NAMES[Role.GOLD]) is not None


def by_task(table: Columns, name: str) -> dict[str, str]:
    """Return a column that says something of each task, if the table has it."""
    if (place := table.find([name])) is None:
        return {}
    pairs = zip(table.ids(_require(table, "task")), table.column(place), strict=True)
    return {task: text for task, text in pairs if text}


def test_tasks(table: Columns) -> set[str]:
    """Return the tasks that a column `test` marks, as in a download of answers."""
    marks = {task: text.casefold() for task, text in by_task(table, "test").items()}
    if strange := set(marks.values()) - {*YES, *NO}:
        raise ValidationError(f"The column “test” must hold true or false, not “{min(strange)}”.")
    return {task for task, mark in marks.items() if mark in YES}


def pretest_columns(table: Columns) -> dict[str, list[Any]]:
    places = {name: table.find([name]) for name in ("accuracy", "auroc2")}
    if not (
        scores := {
            name: _numbers(table, at, SHARE) for name, at in places.items() if at is not None
        }
    ):
        raise table.lacks("“accuracy” or “auroc2”")
    if (flag := table.find(["memoryflag"])) is None:
        return {"worker": table.ids(_require(table, "worker")), **scores}
    # A download of workers, in which a flagged memory test says nothing.
    if areas := scores.get("auroc2"):
        scores["auroc2"] = [
            None if f else a for f, a in zip(table.column(flag), areas, strict=True)
        ]
    return {"worker": table.ids(table.place_of("name")), **scores}


def spellings(counts: Mapping[str, int], choices: Sequence[str] = ()) -> dict[str, str]:
    """Map each label to the one spelling of it: that among the choices, or else the commonest."""
    usual = {label_key(choice): choice for choice in choices}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        usual.setdefault(label_key(label), label)
    return {label: usual[label_key(label)] for label in counts}


def _require(table: Columns, name: str, shown: str = "") -> int:
    if (place := table.find(NAMES[name])) is None:
        raise table.lacks(shown or f"“{name}”")
    return place


def _labels(table: Columns, place: int, choices: Sequence[str]) -> list[str]:
    for cell in table.distinct(place) if choices else ():
        if cell.strip() and not match(cell, choices):
            raise table.refuse(place, cell, not_a_choice(cell, choices))
    return table.column(place)


def _ids(table: Columns, name: str, labels: list[str]) -> list[str]:
    ids = table.ids(_require(table, name))
    if "" in ids:
        for one, label, number in zip(ids, labels, table.numbers, strict=True):
            if label and not one:
                raise ValidationError(f"Row {number} has a label but no {name}.")
    return ids


def _numbers(table: Columns, place: int, scale: Scale | None) -> list[float | None]:
    def refuse(cell: str, cause: str) -> None:
        raise table.refuse(place, cell, cause)

    return table.column(place, read_numbers(table.distinct(place), scale, refuse).get)
