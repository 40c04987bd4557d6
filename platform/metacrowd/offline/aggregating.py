"""`metacrowd aggregate`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError

import aggregation
from aggregation.dispatch import method_named
from metacrowd.offline.crowds import Source, read_crowd
from metacrowd.offline.files import progress_bar, refuse_overwriting, refusing, save
from metacrowd.tables.writing import columns_of


@dataclass(frozen=True)
class Request:
    source: Source
    output: Path | None
    workers: Path | None
    method: str
    target: float
    max_answers: int
    compare: bool


def run(request: Request) -> None:
    refuse_overwriting(request.source.paths, [request.output, request.workers])
    with refusing():
        method_named(request.method)
        crowd, pretests, *_ = read_crowd(request.source)
        if request.compare and not crowd.is_gold.any():
            raise ValidationError("--compare needs --gold.")
        if request.workers or not request.compare:
            options: dict[str, Any] = {"pretests": pretests} if pretests else {}
            with progress_bar("Aggregating"):
                result = aggregation.aggregate(crowd, request.method, **options)
                more = aggregation.needs_more(result, request.target, request.max_answers)
        if request.compare:
            with progress_bar("Comparing the methods") as progress:
                found = aggregation.compare(crowd, pretests=pretests, progress=progress)
            columns = columns_of(map(asdict, found))
        else:
            columns = result.task_columns() | {"needs_more": more.tolist()}
    if request.workers:
        save(request.workers, result.worker_columns())
    save(request.output, columns)
