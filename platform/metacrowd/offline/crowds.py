"""Reading a crowd from a command's files."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

import aggregation
from metacrowd.imports.lists import listed_choices
from metacrowd.offline import answer_files
from metacrowd.offline.columns import Columns
from metacrowd.offline.files import REPLACED, UNLABELLED, load, say, say_counts


@dataclass(frozen=True)
class Source:
    answers: Path
    gold: Path | None
    pretests: Path | None
    choices: list[str] | None
    scale: tuple[float, float] | None
    columns: list[str]
    sheet: str

    @property
    def paths(self) -> list[Path | None]:
        return [self.answers, self.gold, self.pretests]


class Read(NamedTuple):
    crowd: aggregation.Crowd
    pretests: dict[str, list[Any]] | None
    test: set[str]
    difficulty: dict[str, str]


def read_crowd(source: Source, *, for_study: bool = False) -> Read:
    """`for_study` takes a column of gold unasked, and those of the pre-test and the difficulty.

    It keeps rejected answers, since such workers would come again.
    """
    choices = source.choices or []
    test: set[str] = set()
    difficulty: dict[str, str] = {}
    own: dict[str, str] = {}
    chosen = answer_files.chosen_columns(source.columns)

    def read_traits(table: Columns) -> None:
        own.update(answer_files.by_task(table, "choices"))
        if for_study:
            test.update(answer_files.test_tasks(table))
            difficulty.update(answer_files.by_task(table, "difficulty"))

    def read_gold(table: Columns) -> dict[str, str]:
        read_traits(table)
        return answer_files.gold_labels(table, choices)

    def understand(table: Columns) -> tuple[dict[str, list[Any]], dict[str, str]]:
        has_gold = answer_files.make_plain(table, chosen, choices, keep_all=for_study)
        has_gold |= for_study and answer_files.has_truth(table)
        read_traits(table)
        gold = answer_files.gold_labels(table, choices) if has_gold and not source.gold else {}
        table.notes.extend([f"Tasks with gold of its own: {len(gold):,}."] * bool(gold))
        return answer_files.answer_columns(table, choices, source.scale), gold

    columns, gold = load(source.answers, understand, source.sheet)
    if source.gold:
        gold = load(source.gold, read_gold)
    lists = {cell: [one.strip() for one in listed_choices(cell)] for cell in set(own.values())}
    spelt = Counter(chain(columns["label"], gold.values(), *lists.values()))
    spelling = answer_files.spellings(spelt, choices)
    crowd = aggregation.Crowd.read(
        columns | {"label": list(map(spelling.get, columns["label"]))},
        gold={task: spelling[label] for task, label in gold.items()},
        choices=source.choices,
        scale=source.scale,
        task_choices={task: [spelling[one] for one in lists[cell]] for task, cell in own.items()},
    )
    if not len(crowd.task):
        raise ValidationError(f"{source.answers}: The file holds no answers.")
    if source.gold and not crowd.is_gold.any():
        raise ValidationError(f"{source.gold}: None of its tasks is in {source.answers}.")
    unanswered = set(crowd.choices[crowd.votes.sum(axis=0) == 0]) - set(choices)
    unanswered = set() if own else unanswered
    if unanswered and len(unanswered) >= len({spelling[label] for label in gold.values()}):
        raise ValidationError(
            f"{source.gold or source.answers}: No answer says {' or '.join(sorted(unanswered))}."
        )
    if for_study and not crowd.is_gold.any():
        raise ValidationError("This needs true labels. Give --gold, or a column named gold.")
    _describe(crowd, len(gold), unanswered)
    pretests = load(source.pretests, answer_files.pretest_columns) if source.pretests else None
    return Read(crowd, pretests, test, difficulty)


def _describe(crowd: aggregation.Crowd, gold: int, unanswered: set[str]) -> None:
    answers, tasks, workers = map(len, (crowd.task, crowd.tasks, crowd.workers))
    say(f"Answers: {answers:,}. Tasks: {tasks:,}. Workers: {workers:,}.")
    if not math.isnan(alpha := aggregation.krippendorff_alpha(crowd)):
        kappa = aggregation.fleiss_kappa(crowd)
        say(f"Agreement: Krippendorff's alpha {alpha:.3f}, Fleiss' kappa {kappa:.3f}.")
    say_counts(
        (crowd.repeated, REPLACED),
        (crowd.empty, UNLABELLED),
        (gold - crowd.is_gold.sum(), "Gold tasks with no answer, left out"),
    )
    if unanswered:
        say(f"Labels that only the gold uses: {', '.join(sorted(unanswered))}.")
