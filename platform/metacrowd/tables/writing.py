"""Writing a table as CSV, a workbook or JSON Lines, a few rows at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from metacrowd.database import batches
from metacrowd.tables.cells import BATCH, as_json, as_text, converted, is_missing
from metacrowd.tables.cells import Row as Row
from metacrowd.tables.formulas import guard
from metacrowd.tables.workbook_writing import MEDIA_TYPE, workbook_chunks


def csv_chunks(header: Row, rows: Iterable[Row], line_end: str = "\r\n") -> Iterator[str]:
    for batch in chain([[header]], batches(rows, BATCH)):
        text = io.StringIO()
        csv.writer(text, lineterminator=line_end).writerows(converted(batch, _csv_cell))
        yield text.getvalue()


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return guard(value)
    if is_missing(value):
        return ""
    return repr(value) if type(value) in (int, float) else as_text(value)


def _csv(header: Row, rows: Iterable[Row]) -> Iterator[bytes]:
    marked = chain("\ufeff", csv_chunks(header, rows))  # the mark by which Excel knows UTF-8
    return map(_encoded, marked)


def _json_lines(header: Row, rows: Iterable[Row]) -> Iterator[bytes]:
    keys = (as_json(str(name)).replace("%", "%%") for name in header)
    line = "{" + ",".join(f"{key}:%s" for key in keys) + "}\n"
    for batch in batches(rows, BATCH):
        yield _encoded("".join(map(line.__mod__, converted(batch, _json_cell))))


def _json_cell(value: object) -> str:
    if is_missing(value):
        return "null"
    return repr(value) if type(value) in (int, float) else as_json(value)


def _encoded(text: str) -> bytes:
    """Half of a surrogate pair, which UTF-8 cannot hold, is written as its JSON escape."""
    return text.encode(errors="backslashreplace")


@dataclass(frozen=True)
class Format:
    title: str
    media_type: str
    write: Callable[[Row, Iterable[Row]], Iterator[bytes]]


FORMATS = {
    "csv": Format("CSV", "text/csv", _csv),
    "xlsx": Format("Excel", MEDIA_TYPE, workbook_chunks),
    "jsonl": Format("JSON Lines", "application/jsonl", _json_lines),
}


def format_of(name: str | PurePath) -> str:
    """Return the format that a file's name asks for: CSV, unless it ends like another."""
    ending = PurePath(name).suffix.lower().removeprefix(".")
    return ending if ending in FORMATS else "csv"


def chunks(format: str, header: Row, rows: Iterable[Row]) -> Iterator[bytes]:
    """Yield a file in one of `FORMATS`. Every row is as long as the header, whose names differ.

    None and NaN are empty. A list is JSON text, except in JSON Lines, where it stays a list.
    """
    return FORMATS[format].write(header, rows)


def columns_of(rows: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    rows = list(rows)
    return {name: [row.get(name) for row in rows] for name in max(rows, key=len)}


def download(name: str, header: Row, rows: Iterable[Row]) -> StreamingHttpResponse:
    """Stream a file in the format that its name asks for."""
    format = format_of(name)
    return _attachment(name, FORMATS[format].media_type, chunks(format, header, rows))


def download_json(name: str, value: object) -> StreamingHttpResponse:
    """Stream one JSON value, in which each long list is given as an iterator."""
    pieces = map("".join, batches(_json_pieces(value), 100))
    return _attachment(name, "application/json", map(_encoded, pieces))


def _json_pieces(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for place, (key, part) in enumerate(value.items()):
            yield f"{',' * bool(place)}{as_json(key)}:"
            yield from _json_pieces(part)
        yield "}"
    elif isinstance(value, list):
        yield "["
        for place, part in enumerate(value):
            yield "," * bool(place)
            yield from _json_pieces(part)
        yield "]"
    elif isinstance(value, Iterator):
        yield "["
        for place, batch in enumerate(batches(value, BATCH)):
            yield "," * bool(place) + as_json(batch)[1:-1]
        yield "]"
    else:
        yield as_json(value)


def _attachment(name: str, media_type: str, content: Iterator[bytes]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        content,
        content_type=media_type + "; charset=utf-8" * media_type.startswith("text/"),
        headers={
            "Content-Disposition": content_disposition_header(True, name),
            "Cache-Control": "private, no-store",
        },
    )
