"""Making a project and changing its settings."""

from typing import Any

from django.core.exceptions import ValidationError

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.projects import chores
from metacrowd.projects.choices import clean_choices
from metacrowd.projects.commitments import bonus_pool, committed, newcomers_cost
from metacrowd.projects.memory_setup import check_language
from metacrowd.projects.models import LARGEST_SHARE, Project
from metacrowd.projects.models.project import MOST_ANSWERS
from metacrowd.projects.pay_terms import (
    OFFERS,
    complete_terms,
    follow_other_amounts,
    refuse_worse_terms,
    round_up,
)
from metacrowd.projects.respelling import RESPELLING, must_respell
from metacrowd.projects.templates import template_named
from metacrowd.projects.wanting import reset_wants
from metacrowd.web.templatetags import money

SETTINGS = [
    "name",
    "question",
    "instructions",
    "choices",
    "ask_prediction",
    "answers_per_task",
    "target_probability",
    "min_answers",
    "max_answers",
    "gold_rate",
    "budget_answers",
    "budget_money",
    *OFFERS,
    "currency",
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
SAME_MEANING = "Workers' answers mean what they do under it."
SAME_TESTS = "Workers have been admitted under it."
FIXED_ONCE_OPEN = {
    **dict.fromkeys(["question", "choices", "ask_prediction"], SAME_MEANING),
    **dict.fromkeys(["screening", "test_length", "tasks_per_worker", "study"], SAME_TESTS),
}
STOPPING = {"answers_per_task", "target_probability", "min_answers", "max_answers"}


def from_template(template: str = "", **settings: Any) -> Project:
    """Return an unsaved project with a template's settings, except those that are given."""
    return Project(template=template, **template_named(template).settings | settings)


def create_project(owner: User, **settings: Any) -> Project:
    project = from_template(owner=owner, **settings)
    _check(project)
    with writing():
        project.save()
    return project


def locked(project: Project) -> Project:
    """Read a project afresh, and hold it against other edits until the transaction ends."""
    return Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def refuse_while_busy(project: Project) -> None:
    if project.hidden_from is not None:
        raise ValidationError("An import is adding tasks to this project. Wait until it has ended.")
    chores.refuse_during_chore(project)


def locked_draft(project: Project, what: str) -> Project:
    project = locked(project)
    refuse_while_busy(project)
    if not project.is_draft:
        raise ValidationError(f"{what} only before the project opens.")
    return project


def change_project(project: Project, **settings: Any) -> Project:
    with writing():
        project = locked(project)
        before = {name: getattr(project, name) for name in [*SETTINGS, "answer_limit"]}
        _refuse_fixed(project, [name for name in settings if before[name] != settings[name]])
        for name, value in follow_other_amounts(project, settings).items():
            setattr(project, name, value)
        _check(project)
        refuse_worse_terms(project, before)
        changed = {name for name in before if getattr(project, name) != before[name]}
        if project.budget_money and changed & {*OFFERS}:
            _refuse_overspending(project)
        project.save(update_fields=changed)
        if changed & {*STOPPING, "gold_rate", "answer_limit", "budget_money", "choices", "study"}:
            refuse_while_busy(project)
        if "choices" in changed and must_respell(project, before["choices"]):
            chores.start(project, RESPELLING)
        elif changed & {*STOPPING, "gold_rate", "answer_limit", "budget_money"}:
            reset_wants(project, afresh=bool(changed & STOPPING))
    return project


def _refuse_overspending(project: Project) -> None:
    if (short := -committed(project).money_left) > 0:
        more = money(round_up(project, short), project.currency)
        why = f"At these amounts, those who have joined could earn {more} more than this."
        raise ValidationError({"budget_money": why})


def _refuse_fixed(project: Project, changed: list[str]) -> None:
    advice = "Copy the project to change it."
    fixed = {
        name: f"This is fixed once a project opens. {FIXED_ONCE_OPEN[name]} {advice}"
        for name in changed
        if name in FIXED_ONCE_OPEN and not project.is_draft
    }
    if fixed:
        raise ValidationError(dict(sorted(fixed.items())))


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
    if project.min_answers > project.max_answers:
        raise ValidationError({"min_answers": f"This is above the most, {project.max_answers}."})
    if project.method not in project.methods:
        raise ValidationError({"method": "This needs workers to be asked how many will agree."})
    check_size(project, project.task_count)
    complete_terms(project)
    project.answer_limit = _answer_limit(project)


def _answer_limit(project: Project) -> int | None:
    limits = [project.budget_answers] if project.budget_answers else []
    if project.budget_money:
        if not project.offers_pay:
            raise ValidationError({"budget_money": "Give what workers are paid too."})
        price, spare = project.pay_per_answer, project.budget_money - bonus_pool(project)
        if spare < newcomers_cost(project) + (price or 0):
            why = "This does not pay for one answer, with its worker's other pay and the bonus."
            raise ValidationError({"budget_money": why})
        if price:
            limits.append(min(int(spare // price), MOST_ANSWERS))
    return min(limits, default=None)


def check_size(project: Project, task_count: int) -> None:
    if project.memory_only and task_count:
        raise ValidationError("A memory study has no tasks. Add them to the main project.")
    if project.study and task_count > LARGEST_SHARE:
        why = f"A study may have {LARGEST_SHARE:,} tasks, since every worker gets them all."
        raise ValidationError(why)
