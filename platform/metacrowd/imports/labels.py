"""Taking a project's choices from the labels in its first file."""

import unicodedata
from collections.abc import Iterable

from django.core.exceptions import ValidationError

from metacrowd.imports.rows import Given
from metacrowd.projects.choices import FEWEST, MOST, clean_choices, label_key
from metacrowd.projects.models import Project
from metacrowd.projects.new_tasks import NewTask


def may_take_choices(project: Project) -> bool:
    return project.is_draft and not project.task_count


def refuse_to_take_choices(project: Project) -> None:
    if not may_take_choices(project):
        raise ValidationError("Choices can be taken from a file only while there are no tasks.")


def labels_in(rows: Iterable[tuple[NewTask, Given | None]]) -> list[str]:
    """Return the gold and the answers, each as first spelt, sorted. It stops at one too many."""
    found: dict[str, str] = {}
    seen = {""}
    for task, answer in rows:
        for label in () if task.choices else (task.gold, answer.label if answer else ""):
            if label not in seen:
                seen.add(label)
                found.setdefault(label_key(label), label)
        if len(found) > MOST:
            break
    # By length among numbers, so that 10 follows 9.
    return [found[key] for key in sorted(found, key=lambda k: (len(k) * k.isdigit(), k))]


def as_choices(labels: list[str]) -> list[str]:
    if not FEWEST <= len(labels) <= MOST:
        count = f"over {MOST} labels" if labels[1:] else "one label" if labels else "no labels"
        raise ValidationError(
            f"The file has {count}, and a project needs {FEWEST} to {MOST} choices."
        )
    seen: dict[str, str] = {}
    for label in labels:
        bare = label_key(unicodedata.normalize("NFKC", label)).rstrip(".!,;:")
        if seen.setdefault(bare, label) != label:
            raise ValidationError(
                f"The file has both “{seen[bare]}” and “{label}”. If they mean the same, spell them"
                " alike. If not, type the choices in the settings."
            )
    try:
        return clean_choices(labels)
    except ValidationError as error:
        raise ValidationError(f"Its labels cannot be the choices. {error.messages[0]}") from None
