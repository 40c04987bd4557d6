"""Making a project and changing its settings."""

from typing import Any

from django.core.exceptions import ValidationError

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.projects.choices import clean_choices, match
from metacrowd.projects.memory_setup import check_language
from metacrowd.projects.models import LARGEST_SHARE, Project

SETTINGS = [
    "name",
    "question",
    "instructions",
    "choices",
    "answers_per_task",
    "method",
    "screening",
    "test_length",
    "min_accuracy",
    "min_auroc2",
    "max_self_error",
    "language",
    "recruiting",
    "max_workers",
    "tasks_per_worker",
    "study",
    "paid",
    "entry",
    "consent",
    "ask_demographics",
]
FIXED_ONCE_OPEN = ["question", "choices", "screening", "test_length", "tasks_per_worker", "study"]


def create_project(owner: User, **settings: Any) -> Project:
    project = Project(owner=owner, **settings)
    _check(project)
    project.save()
    return project


def locked(project: Project) -> Project:
    """Read a project afresh, and hold it against other edits until the transaction ends."""
    return Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def locked_draft(project: Project, what: str) -> Project:
    project = locked(project)
    if not project.is_draft:
        raise ValidationError(f"{what} only before the project opens.")
    return project


def change_project(project: Project, **settings: Any) -> Project:
    with writing():
        project = locked(project)
        changed = [name for name, value in settings.items() if getattr(project, name) != value]
        if not project.is_draft and (fixed := set(changed) & set(FIXED_ONCE_OPEN)):
            why = "This is fixed once a project opens, so that all answers mean the same."
            raise ValidationError(dict.fromkeys(sorted(fixed), why))
        for name in changed:
            setattr(project, name, settings[name])
        _check(project)
        project.save(update_fields=changed)
        if "choices" in changed:
            _respell_gold(project)
        if "answers_per_task" in changed:
            tasks = project.tasks.filter(in_test=False)
            # In order of id, as workers lock the tasks that they answer.
            list(tasks.select_for_update(no_key=True).order_by("pk").values_list("pk"))
            tasks.update(wanted=project.answers_per_task)
    return project


def _check(project: Project) -> None:
    project.choices = clean_choices(project.choices)
    project.clean_fields()
    try:
        check_language(project.language)
    except ValidationError as error:
        raise ValidationError({"language": error}) from None
    if project.study and project.tasks_per_worker:
        why = "A study gives every worker every task. Leave this empty."
        raise ValidationError({"tasks_per_worker": why})
    check_size(project, project.task_count)


def check_size(project: Project, task_count: int) -> None:
    if project.study and task_count > LARGEST_SHARE:
        why = f"A study may have {LARGEST_SHARE:,} tasks, since every worker gets them all."
        raise ValidationError(why)


def _respell_gold(project: Project) -> None:
    for gold in set(project.tasks.exclude(gold="").values_list("gold", flat=True)):
        if not (choice := match(gold, project.choices)):
            why = f"Some tasks have “{gold}” as their gold. Keep it, or remove the tasks first."
            raise ValidationError({"choices": why})
        project.tasks.filter(gold=gold).update(gold=choice)
