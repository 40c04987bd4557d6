"""Keeping a draft's gold in step with a change to its choices."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from metacrowd.projects import chores
from metacrowd.projects.choices import match
from metacrowd.projects.models import ChoreKind, Project, Task
from metacrowd.projects.wanting import APPLYING_AFRESH


def must_respell(project: Project, before: Sequence[str]) -> bool:
    """Refuse new choices that strand any gold or answer, and say whether some gold is misspelt."""
    if project.answers.exists():
        why = "Imported answers use these choices. Remove the tasks first, or copy the project."
        raise ValidationError({"choices": why})
    gold = project.loose_gold.filter(choices__isnull=True).values_list("gold", flat=True)
    gone = [choice for choice in before if choice not in project.choices]
    for lost in gold.filter(gold__in=[c for c in gone if not match(c, project.choices)])[:1]:
        why = f"Some tasks have “{lost}” as their gold. Keep it, or remove the tasks first."
        raise ValidationError({"choices": why})
    return gold.filter(gold__in=[c for c in gone if match(c, project.choices)]).exists()


def _respell(project: Project, some: QuerySet[Task]) -> None:
    """This applies the other settings too, since it takes the place of a chore that would."""
    tasks = some.filter(choices__isnull=True).exclude(gold__in=["", *project.choices])
    for gold in set(tasks.values_list("gold", flat=True)):
        tasks.filter(gold=gold).update(gold=match(gold, project.choices))
    APPLYING_AFRESH.each(project, some)


RESPELLING = chores.Steps(ChoreKind.RESPELL, _respell, APPLYING_AFRESH.last)
