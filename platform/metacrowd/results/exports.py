"""Labels and answers as CSV downloads."""

from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.text import slugify

from metacrowd.projects.models import Project
from metacrowd.results import labels
from metacrowd.tables.writing import Row, csv_download

LABEL_COLUMNS = ["task", "label", "probability", "answers", "tied", "gold", "review", "stopped"]


def labels_file(project: Project) -> StreamingHttpResponse:
    """One row for each task, in the order of upload, with every method's label and the text."""
    width, names = project.most_posts, [method.value for method in project.methods]
    posts = ["text"] if width == 1 else [f"post{n + 1}" for n in range(width)]
    header = [*LABEL_COLUMNS, *names, *posts]

    def cells(row: Any) -> Row:
        found = labels.label(row, project.method)
        methods = [found["methods"].get(method, {}).get("label") for method in names]
        padding = [""] * (width - len(row.posts))
        return [found[name] for name in LABEL_COLUMNS] + methods + row.posts + padding

    rows = map(cells, _in_pages(labels.label_rows(project.tasks.all(), "posts")))
    return csv_download(_name(project, "labels"), header, rows)


def answers_file(project: Project) -> StreamingHttpResponse:
    rows = (list(labels.answer(row).values()) for row in _in_pages(labels.answer_rows(project)))
    return csv_download(_name(project, "answers"), list(labels.ANSWER_FIELDS), rows)


FILES = {"labels": labels_file, "answers": answers_file}


def _in_pages(rows: labels.Rows) -> Iterator[Any]:
    """Read in short queries, so that a slow download holds no cursor open."""
    last = 0
    while page := list(rows.filter(pk__gt=last)[:5000]):
        yield from page
        last = page[-1].pk


def _name(project: Project, kind: str) -> str:
    return f"{slugify(project.name, allow_unicode=True)[:60] or 'project'}-{kind}.csv"
