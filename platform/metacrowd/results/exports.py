"""A project's labels and answers as tables, read in short queries.

So a slow download holds no cursor open. It has the rows that were there when it began.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from operator import add
from typing import Any

from django.db import connection
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from metacrowd.database import MAX_ID, sql
from metacrowd.projects.images import UPLOADED_AS, is_address
from metacrowd.projects.models import Answer, Method, Project, Task
from metacrowd.results import labels
from metacrowd.results.inputs import set_aside
from metacrowd.tables.cells import Row, columns
from metacrowd.tables.table import column_key

Table = tuple[list[str], Iterator[Row]]
PAGE, PAGE_CHARACTERS = 2000, 2**21
ABOUT = ["image", "topic", "difficulty", "choices"]
POST = re.compile(r"text|post\d+")

PAGE_END = (
    "SELECT max(id) FROM (SELECT id FROM projects_task"
    " WHERE project_id = %s AND id > %s AND id <= %s ORDER BY id LIMIT %s) page"
)
# `labels.FACTS`, then the rest. Each join repeats the range, or PostgreSQL would merge from the
# table's first row for every page.
TASKS = (
    "SELECT t.name, t.gold, t.stop, c.answers, r.verdict, r.label, k.label,"
    " {votes}, t.image, t.topic, t.difficulty, t.choices, t.posts, t.extra FROM projects_task t"
    " LEFT JOIN results_crowdlabel c ON c.task_id = t.id AND c.task_id {range}"
    " LEFT JOIN results_review r ON r.task_id = t.id AND r.task_id {range}"
    " LEFT JOIN results_check k ON k.task_id = t.id AND k.task_id {range}"
    " WHERE t.project_id = %s AND t.id {range} ORDER BY t.id"
)


def answers_table(project: Project, *, with_set_aside: bool = False) -> Table:
    """One row for each answer, in the order given. Another tool would count every one."""
    project, _, last = _now(project)
    more = {"topic": "task__topic"} if project.has_topics else {}
    fields = labels.ANSWER_FIELDS | more
    left_out = set() if with_set_aside else set_aside(project)
    wanted = labels.answer_rows(project).exclude(worker__in=left_out)
    rows = wanted.values_list(*fields.values(), "pk")

    def pages(after: int = 0) -> Iterator[list[Row]]:
        while page := list(rows.filter(pk__gt=after, pk__lte=last)[:PAGE]):
            after = page[-1][-1]
            yield [row[:-1] for row in page]

    return list(fields), chain.from_iterable(pages())


def labels_table(project: Project) -> Table:
    """One row for each task, in the order of upload, with all that was uploaded for it."""
    project, last, _ = _now(project)
    width, methods = project.most_posts, [method.value for method in project.methods]
    posts = ["text"] if width == 1 else [f"post{n + 1}" for n in range(width)]
    graded = project.tasks.exclude(difficulty="").exists()
    used = [project.has_images, project.has_topics, graded, project.most_choices]
    about = [name for name, is_used in zip(ABOUT, used, strict=True) if is_used]
    theirs = _set_apart(project.extra_columns, [*labels.COLUMNS, *methods, *ABOUT])
    pages = (_label_rows(page, project, about) for page in _task_pages(project, last))
    return [*labels.COLUMNS, *methods, *posts, *about, *theirs], chain.from_iterable(pages)


def _now(project: Project) -> tuple[Project, int, int]:
    """Return the project with its last task and answer, all from one moment.

    Read apart, they could take in the first rows of an import that began in between.
    """
    mine = {"project": OuterRef("pk")}
    tasks = Task.objects.filter(pk__lt=Coalesce(OuterRef("hidden_from"), MAX_ID), **mine)
    last = {
        name: Coalesce(Subquery(rows.order_by("-pk").values("pk")[:1]), 0)
        for name, rows in (("last_task", tasks), ("last_answer", Answer.objects.filter(**mine)))
    }
    found: Any = get_object_or_404(Project.objects.annotate(**last), pk=project.pk)
    return found, found.last_task, found.last_answer


def _set_apart(theirs: list[str], ours: list[str]) -> list[str]:
    """Rename the requester's columns that a reader would take for ours."""
    reserved, taken, names = set(map(column_key, ours)), set(map(column_key, theirs)), []
    for name in theirs:
        if (key := column_key(name)) in reserved or POST.fullmatch(key):
            tries = chain([f"{name} (yours)"], (f"{name} (yours {n})" for n in count(2)))
            name = next(one for one in tries if column_key(one) not in taken)
            taken.add(column_key(name))
        names.append(name)
    return names


def _votes(project: Project) -> str:
    """Return SQL for two JSON lists: the vote of the project's method, and each method's label."""
    own, names = Method(project.method).value, [method.value for method in project.methods]
    if connection.vendor == "sqlite":
        paths = ", ".join(f"'$.{name}[0]'" for name in names)
        return f"json_extract(c.votes, '$.{own}'), json_extract(c.votes, {paths})"
    paths = ", ".join(f"c.votes #>> '{{{name},0}}'" for name in names)
    return f"c.votes ->> '{own}', CAST(array_to_json(ARRAY[{paths}]) AS text)"


def _task_pages(project: Project, last: int) -> Iterator[list[Any]]:
    """Yield `TASKS` as columns. A page has fewer rows where they are long."""
    query = TASKS.format(votes=_votes(project), range="BETWEEN %s AND %s")
    after, size = 0, 50
    while end := sql(PAGE_END, project.pk, after, last, size)[0][0]:
        ends, after = (after + 1, end), end
        if page := columns(sql(query, *ends * 3, project.pk, *ends)):
            yield page
            *_, posts, extras = page
            characters = sum(map(len, filter(None, posts + extras)))
            size = max(1, min(PAGE, 2 * size, size * PAGE_CHARACTERS // characters))


def _label_rows(page: list[Any], project: Project, about: list[str]) -> Iterator[Row]:
    """Work on whole columns, and make few lists: the garbage collector would take half the time."""
    *facts, votes, methods, images, topics, difficulties, choices, posts, extras = page
    flat = iter(_parsed(vote[1:-1] if vote else "null,null,false" for vote in votes))
    outcomes = map(labels.outcome, zip(flat, flat, flat, strict=True), *facts)
    unlabelled = [None] * len(project.methods)
    said = {text: tuple(json.loads(text) if text else unlabelled) for text in set(methods)}
    lists, others = _parsed(posts), _parsed(extras)
    given: list[Iterable[object]] = [
        [found[n] if n < len(found) else None for found in lists] for n in range(project.most_posts)
    ]
    known: dict[str, Iterable[object]] = {
        "image": map(_image, images, others),
        "topic": (topic or None for topic in topics),
        "difficulty": (difficulty or None for difficulty in difficulties),
        "choices": _parsed(choices),
    }
    given += [known[name] for name in about]
    given += [[found.get(n) if found else None for found in others] for n in project.extra_columns]
    ours = map(add, outcomes, map(said.__getitem__, methods))
    return map(add, ours, zip(*given, strict=True))


def _image(stored: str, extra: dict[str, str] | None) -> str | None:
    """Return an image as its row gave it, so that the file can be imported again."""
    if not stored or is_address(stored):
        return stored or None
    return next((extra[name] for name in UPLOADED_AS if extra and name in extra), None)


def _parsed(texts: Iterable[str | None]) -> list[Any]:
    return json.loads(f"[{','.join([text or 'null' for text in texts])}]")
