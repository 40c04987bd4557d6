"""Adding tasks to a project: all of them, or none."""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db.models import Q

from metacrowd.database import analyze, batches, insert, sql, writing
from metacrowd.projects.choices import match, not_a_choice
from metacrowd.projects.editing import check_size, locked, locked_draft
from metacrowd.projects.models import Project
from metacrowd.projects.wanting import first_wants, hide_gold, plan_again

MOST_POSTS, LONGEST_TASK, LONGEST_NAME, LONGEST_DIFFICULTY = 20, 100_000, 200, 50
MOST_PROBLEMS = 20


@dataclass(frozen=True)
class NewTask:
    """`where` names the row for messages. A task with no `name` is named after its text."""

    where: str
    name: str
    posts: list[str]
    gold: str = ""
    difficulty: str = ""


@dataclass(frozen=True)
class Added:
    created: int
    updated: int
    unchanged: int


def add_tasks(project: Project, tasks: Sequence[NewTask]) -> Added:
    """Store tasks. One that is there already takes only a difficulty or, in a draft, gold."""
    checked = _check_all(tasks, project.choices)
    with writing():
        current = locked(project)
        if current.choices != project.choices:
            raise ValidationError("The project's choices have just changed. Try again.")
        regilded = _sort_out_known(current, checked)
        check_size(current, current.task_count + len(checked))
        for (gold, difficulty), ids in regilded.items():
            for batch in batches(ids):
                current.tasks.filter(pk__in=batch).update(
                    gold=gold,
                    difficulty=difficulty,
                    sampled=Q(sampled=True, gold=gold),  # a file's gold is no part of a sample
                )
        for new in batches(checked.values()):
            insert("projects_task", [_row(current, task) for task in new])
        project.task_count = current.task_count + len(checked)
        project.most_posts = max([current.most_posts, *(len(t.posts) for t in checked.values())])
        project.save(update_fields=["task_count", "most_posts"])
        if checked and not current.is_draft:
            _fit_in(current, any(task.gold for task in checked.values()))
    if len(checked) >= 1000:
        analyze("projects_task")
    updated = sum(map(len, regilded.values()))
    return Added(len(checked), updated, len(tasks) - len(checked) - updated)


def _fit_in(project: Project, has_gold: bool) -> None:
    """Give tasks added to an open project their place among its gold, and in its budget."""
    if project.hides_gold and (has_gold or not project.probe_count):
        hide_gold(project)
    if project.answer_limit is not None:
        plan_again(project.pk)


def remove_tasks(project: Project) -> None:
    with writing():
        project = locked_draft(project, "Tasks can be removed")
        # Nothing refers to a draft's tasks, and the ORM would load each one to find that out.
        sql("DELETE FROM projects_task WHERE project_id = %s", project.pk)
        project.task_count, project.most_posts = 0, 1
        project.save(update_fields=["task_count", "most_posts"])


def _check_all(tasks: Sequence[NewTask], choices: list[str]) -> dict[str, NewTask]:
    if not tasks:
        raise ValidationError("There are no tasks to add.")
    checked: dict[str, NewTask] = {}
    problems = []
    for given in tasks:
        try:
            task = _check(given, choices)
            first = checked.setdefault(task.name, task)
            if first.posts != task.posts:
                raise ValueError(f"the id “{task.name}” is also on {first.where}, with other text.")
            if first.gold and task.gold and first.gold != task.gold:
                raise ValueError(f"the same task is on {first.where}, with other gold.")
            if first is not task:
                gold, difficulty = task.gold or first.gold, task.difficulty or first.difficulty
                checked[task.name] = replace(first, gold=gold, difficulty=difficulty)
        except ValueError as problem:
            problems.append((given, str(problem)))
    _refuse(problems)
    return checked


def _check(task: NewTask, choices: list[str]) -> NewTask:
    posts = [post.replace("\r\n", "\n").strip() for post in task.posts if post.strip()]
    name, gold, text = task.name.strip(), task.gold.strip(), "".join(posts)
    if "\0" in (whole := name + gold + task.difficulty + text):
        raise ValueError("it holds a NUL character, which is not text.")
    try:
        whole.encode()
    except UnicodeEncodeError:
        raise ValueError("it holds half of a character (a lone surrogate).") from None
    if not posts:
        raise ValueError("it has no text.")
    if len(posts) > MOST_POSTS:
        raise ValueError(f"it has {len(posts)} posts, and the limit is {MOST_POSTS}.")
    if len(text) > LONGEST_TASK:
        raise ValueError(f"it has {len(text):,} characters, and the limit is {LONGEST_TASK:,}.")
    if len(name) > LONGEST_NAME:
        raise ValueError(f"its id has {len(name):,} characters, and the limit is {LONGEST_NAME}.")
    if len(difficulty := task.difficulty.strip()) > LONGEST_DIFFICULTY:
        raise ValueError(f"its difficulty has more than {LONGEST_DIFFICULTY} characters.")
    if (choice := match(gold, choices) if gold else "") is None:
        raise ValueError(f"the gold {not_a_choice(gold, choices)}")
    name = name or "t" + hashlib.sha256("\0".join(posts).encode()).hexdigest()[:16]
    return replace(task, name=name, posts=posts, gold=choice, difficulty=difficulty)


def _sort_out_known(
    project: Project, tasks: dict[str, NewTask]
) -> dict[tuple[str, str], list[int]]:
    """Take the stored tasks out of `tasks`. Return the ids that change, by gold and difficulty."""
    regilded: dict[tuple[str, str], list[int]] = {}
    problems = []
    for names in batches(list(tasks) if project.task_count else []):
        known = project.tasks.filter(name__in=names).order_by("pk")
        for pk, name, posts, *old in known.values_list("pk", "name", "posts", "gold", "difficulty"):
            task = tasks.pop(name)
            new = task.gold or old[0], task.difficulty or old[1]
            if task.posts != posts:
                problems.append((task, f"the project has a task “{name}” with other text."))
            elif new[0] != old[0] and not project.is_draft:
                problems.append((task, f"the gold of “{name}” is fixed, as work has begun."))
            elif new != tuple(old):
                regilded.setdefault(new, []).append(pk)
    _refuse(problems)
    return regilded


def _refuse(problems: list[tuple[NewTask, str]]) -> None:
    messages = [f"{task.where.capitalize()}: {cause}" for task, cause in problems[:MOST_PROBLEMS]]
    if len(problems) > MOST_PROBLEMS:
        messages.append(f"{len(problems) - MOST_PROBLEMS:,} more tasks have problems.")
    if messages:
        raise ValidationError(messages)


def _row(project: Project, task: NewTask) -> dict[str, object]:
    return {
        "project_id": project.pk,
        "name": task.name,
        "posts": json.dumps(task.posts, ensure_ascii=False),
        "gold": task.gold,
        "difficulty": task.difficulty,
        "position": random.getrandbits(62),
    } | first_wants(project)
