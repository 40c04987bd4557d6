"""How hard each gold task is, from a pilot project, by the 60% rule of Nili Ahmadabadi et al.

A post is easy if more than 60% of the pilot's answers to it give the true label. A task of
several posts is easy if most of them are. One with an image or its own choices is easy or hard as
a whole, and the pilot must have the same ones.
"""

from collections import Counter, defaultdict
from typing import NamedTuple, Self

from django.core.exceptions import ValidationError

from metacrowd.database import batches, rows_with, update, writing, writing_one_of_many
from metacrowd.projects.choices import label_key
from metacrowd.projects.chores import BATCH, refuse_during_chore
from metacrowd.projects.editing import locked_draft
from metacrowd.projects.long_chores import LongChore, Report
from metacrowd.projects.models import ChoreKind, Project

EASY, HARD = "easy", "hard"
FEWEST_ANSWERS = 3
CONTENT = "posts", "image", "choices"


class Content(NamedTuple):
    posts: tuple[str, ...]
    image: str = ""
    choices: frozenset[str] = frozenset()

    @classmethod
    def of(cls, posts: list[str], image: str, choices: list[str] | None) -> Self:
        return cls(tuple(posts), image, frozenset(map(label_key, choices or [])))

    @property
    def parts(self) -> list["Content"]:
        return [] if self.image or self.choices else [Content((post,)) for post in self.posts]


Votes = dict[Content, Counter[str]]


def take_difficulty(project: Project, pilot: Project) -> dict[str, int] | None:
    """Mark the gold tasks whose text the pilot has answers to, and count each kind.

    Where there is much to read, a job does it, and nothing is returned.
    """
    if missing := [c for c in project.choices if label_key(c) not in map(label_key, pilot.choices)]:
        raise ValidationError({"pilot": f"The pilot does not have the choice “{missing[0]}”."})
    with writing():
        project = locked_draft(project, "Difficulty can be set")
        refuse_during_chore(pilot)
        return GRADING.start(project, pilot, project.loose_gold.count() + pilot.task_count)


def _grade(project: Project, pilot: Project, report: Report) -> dict[str, int]:
    rows = project.loose_gold.values_list("pk", "gold", *CONTENT)
    gold = [(pk, label_key(label), Content.of(*content)) for pk, label, *content in rows]
    report(len(gold))
    votes = _votes(pilot, {text for *_, task in gold for text in (task, *task.parts)}, report)
    found: dict[str, list[int]] = {EASY: [], HARD: []}
    for pk, label, task in gold:
        if difficulty := _difficulty(task, label, votes):
            found[difficulty].append(pk)
    if not any(found.values()):
        why = f"No gold task has the same text as one with {FEWEST_ANSWERS} answers in the pilot."
        raise ValidationError({"pilot": why})
    for difficulty, tasks in found.items():
        for batch in batches(tasks):
            with writing_one_of_many():
                update("projects_task", batch, "difficulty = %s", difficulty)
    return {difficulty: len(tasks) for difficulty, tasks in found.items()}


def _votes(pilot: Project, wanted: set[Content], report: Report) -> Votes:
    votes: Votes = defaultdict(Counter)
    tasks, after = pilot.tasks.order_by("pk").values_list("pk", *CONTENT), 0
    while batch := list(tasks.filter(pk__gt=after)[:BATCH]):
        same = {pk: text for pk, *content in batch if (text := Content.of(*content)) in wanted}
        answers = rows_with("projects_answer", ["task_id", "label"], "task_id", list(same))
        for (task, label), count in Counter(answers).items():
            votes[same[task]][label_key(label)] += count
        report(len(batch))
        after = batch[-1][0]
    return {text: tally for text, tally in votes.items() if tally.total() >= FEWEST_ANSWERS}


def _difficulty(task: Content, truth: str, votes: Votes) -> str | None:
    texts = [task] if task in votes else task.parts
    easy = [5 * votes[text][truth] > 3 * votes[text].total() for text in texts if text in votes]
    return (EASY if 2 * sum(easy) > len(easy) else HARD) if easy else None


GRADING = LongChore(ChoreKind.DIFFICULTY, _grade)
