"""A file's answers whose true label is known, in groups that are scored apart."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

from aggregation.arrays import Codes, Floats
from aggregation.columns import MISSING, Objects, factorize, places, recode
from metacrowd.offline import answer_files
from metacrowd.offline.columns import Columns
from metacrowd.offline.files import REPLACED, UNLABELLED, load, say, say_counts
from metacrowd.projects.choices import label_key


@dataclass(frozen=True)
class Trials:
    """`label` and `truth` hold places in `choices`, or MISSING for a skip.

    `guesses` gives each worker's last.
    """

    name: str | None
    choices: list[str]
    worker: Objects
    label: Codes
    truth: Codes
    confidence: Floats
    seconds: Floats | None
    guesses: dict[str, float] | None


def read(
    answers: Path,
    gold: Path | None,
    by: str | None,
    scale: tuple[float, float] | None,
    columns: list[str],
    sheet: str,
) -> list[Trials]:
    def understand(table: Columns) -> dict[str, list[Any]]:
        answer_files.make_plain(table, answer_files.chosen_columns(columns), [])
        return answer_files.trial_columns(table, own_truth=not gold, by=by, scale=scale)

    given = load(answers, understand, sheet)
    size = len(given["label"])
    if gold:
        truths = load(gold, partial(answer_files.gold_labels, choices=()))
        tasks, task = factorize(given["task"], "task")
        given["truth"] = [truths.get(one, "") for one in tasks]
    choices, both = _spelt_once(given["label"] + given["truth"])
    label, truth = both[:size], recode(task, both[size:]) if gold else both[size:]
    names, group = _spelt_once(given["group"]) if by else ([], np.full(size, MISSING))
    workers, worker = factorize(given["worker"], "worker")
    skipped = np.array(given.get("skipped", False)) & (label == MISSING) & (worker != MISSING)
    rows = np.flatnonzero((label != MISSING) | skipped)
    if not (labelled := len(rows)):
        raise ValidationError(f"{answers}: The file holds no answers.")
    if gold:
        keys = ((group + 1) * len(workers) + worker) * len(tasks) + task
        rows = np.sort(rows[::-1][np.unique(keys[rows[::-1]], return_index=True)[1]])
    kept = rows[truth[rows] != MISSING]
    if not len(kept):
        cause = f"None of its tasks is in {answers}" if gold else "No answer has a true label"
        raise ValidationError(f"{gold or answers}: {cause}.")
    said, true = ({choices[at] for at in _used(codes)} for codes in (label[rows], truth[kept]))
    if said.isdisjoint(true):
        raise ValidationError(f"{gold or answers}: No answer says {_some(true, ' or ')}.")
    if true - said:
        say(f"True labels that no answer gives: {_some(true - said)}.")
    if said - true:
        say(f"Labels that are never the true one: {_some(said - true)}.")
    confidence = np.array(given.get("confidence", [None] * size), np.float64)
    seconds = np.array(given["seconds"], np.float64) if "seconds" in given else None
    say_counts(
        (labelled - len(rows), REPLACED),
        (size - labelled, UNLABELLED),
        (len(rows) - len(kept), "Answers with no true label, left out"),
        (len(np.setdiff1d(worker[rows], worker[kept])), "Workers who gave only those, left out"),
        (skipped[kept].sum(), "Skipped trials, counted as wrong"),
        (np.isnan(confidence[kept[~skipped[kept]]]).sum(), "Trials with no confidence"),
    )
    kept = kept[np.argsort(group[kept], kind="stable")]
    guesses, groups = _guesses(given, group), []
    for part in np.split(kept, np.flatnonzero(np.diff(group[kept])) + 1):
        place = group[part[0]]
        used = _used(np.append(label[part], truth[part]))
        groups.append(
            Trials(
                name=[*names, ""][place] if by else None,
                choices=[choices[choice] for choice in used],
                worker=workers[worker[part]],
                label=np.where(skipped[part], MISSING, np.searchsorted(used, label[part])),
                truth=np.searchsorted(used, truth[part]),
                confidence=confidence[part],
                seconds=None if seconds is None else seconds[part],
                guesses=guesses.get(place, {}) if "guess" in given else None,
            )
        )
    return groups


def _used(codes: Codes) -> Codes:
    return np.unique(codes[codes != MISSING])


def _spelt_once(texts: list[str]) -> tuple[list[str], Codes]:
    """Return the sorted texts, whatever their case and spacing, and each one's place or MISSING."""
    seen, codes = factorize(texts, "label")
    spelling = answer_files.spellings(
        dict(zip(seen, np.bincount(codes[codes != MISSING]), strict=True))
    )
    known = sorted({spelling[text] for text in seen}, key=label_key)
    return known, recode(codes, places([spelling[text] for text in seen], known))


def _some(labels: set[str], between: str = ", ") -> str:
    shown = [f"“{label[:40]}”" for label in sorted(labels)]
    return between.join(shown if len(shown) <= 5 else [*shown[:4], f"{len(shown) - 4:,} more"])


def _guesses(given: dict[str, list[Any]], group: Codes) -> dict[int, dict[str, float]]:
    guesses: dict[int, dict[str, float]] = {}
    for place, worker, guess in zip(group, given["worker"], given.get("guess", ()), strict=False):
        if guess is not None:
            guesses.setdefault(place, {})[worker] = guess
    return guesses
