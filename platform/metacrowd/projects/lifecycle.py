"""Opening, pausing and closing a project."""

from django.core.exceptions import ValidationError

from metacrowd.database import writing
from metacrowd.jobs.queue import enqueue
from metacrowd.projects import chores
from metacrowd.projects.commitments import least_cost
from metacrowd.projects.drawing import plan_test
from metacrowd.projects.editing import locked, refuse_while_busy
from metacrowd.projects.models import Chore, ChoreKind, Project, Status, Task
from metacrowd.projects.models.task import BLANK
from metacrowd.projects.wanting import hide_gold, plan_again, reset_wants
from metacrowd.web.templatetags import money

SHORTEST_TEST = 5
KEEP_CLOSED = ChoreKind.DELETE, ChoreKind.BONUS
ACTIONS = {"open": Status.OPEN, "pause": Status.PAUSED, "close": Status.CLOSED}


def set_status(project: Project, status: Status) -> Project:
    with writing():
        project = locked(project)
        if chore := Chore.objects.filter(project=project, kind__in=KEEP_CLOSED).first():
            raise chores.under_way(chore)
        chores.note_error(project, "")
        if project.is_draft:
            if status != Status.OPEN:
                raise ValidationError({"status": "This project has not been opened yet."})
            refuse_while_busy(project)
            test = plan_test(project)
            if obstacle := obstacle_to_opening(project):
                raise obstacle
            Task.objects.filter(pk__in=test).update(in_test=True, wanted=0, need=0)
        opening, project.status = project.is_draft, status
        project.archived &= status == Status.CLOSED
        project.save(
            update_fields=["status", "archived", "test_size", "one_key_score", "own_chance"]
        )
        if opening:
            much = project.hides_gold and project.loose_gold[chores.BATCH :].exists()
            (reset_wants if much or project.answer_limit is not None else hide_gold)(project)
            plan_again(project.pk)  # for any imported answers
        if status == Status.CLOSED:
            enqueue("credit_time", project.pk)
    return project


def obstacle_to_opening(project: Project) -> ValidationError | None:
    """Say why a draft cannot open, once `plan_test` has sized its test."""
    if not project.task_count:
        return ValidationError({"tasks": "Add some tasks first."})
    imported = project.answers.exists()
    if imported and (blank := project.tasks.filter(BLANK).first()):
        why = (
            f"Some tasks, such as “{blank.name}”, have answers but no text. Upload a file with "
            "their ids and text."
        )
        return ValidationError({"tasks": why})
    if (project.answer_limit is not None or project.budget_money) and not project.study:
        tasks = project.task_count - project.loose_gold.count()
        if imported:
            tasks = project.tasks.filter(gold="", answer_count=0).count()
        if project.answer_limit is not None and project.answer_limit < tasks + project.test_size:
            why = (
                f"The budget buys {project.answer_limit:,} answers. It takes {tasks:,} to answer "
                "each task once"
            )
            test = f", and {project.test_size} for each worker's test" * bool(project.test_size)
            return ValidationError({"budget_answers": f"{why}{test}. Raise the budget."})
        if project.budget_money and project.budget_money < (least := least_cost(project, tasks)):
            why = (
                f"One answer to each task costs {money(least, project.currency)}, with the tests, "
                "fixed pay and bonus. Raise the budget."
            )
            return ValidationError({"budget_money": why})
    if not project.has_performance_test:
        return None
    size, needed = project.test_size, min(SHORTEST_TEST, project.test_length)
    if size < needed:
        why = (
            f"The performance test needs at least {needed} gold tasks, and there are {size}. "
            "Label a sample, upload gold, or screen by the memory test alone."
        )
        return ValidationError({"screening": why})
    if size == project.task_count:
        why = (
            f"All {size} tasks are gold and would go to the performance test, leaving no work. "
            "Add tasks, or shorten the test."
        )
        return ValidationError({"test_length": why})
    return None
