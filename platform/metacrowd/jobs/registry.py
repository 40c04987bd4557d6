"""Where each app's `handlers` module says which jobs it runs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

Queue = Literal["prompt", "long"]
SITE = 0  # the subject of a job that has no other


@dataclass(frozen=True)
class Handler:
    """A kind of job. `run` takes the subject's id, and must be safe to run twice.

    `delay` lets one run cover a burst of requests. `overdue` finds subjects that still need the
    job, in case a process died between storing their data and queueing it.
    """

    run: Callable[[int], None]
    queue: Queue
    delay: timedelta
    overdue: Callable[[], Iterable[int]] = tuple


HANDLERS: dict[str, Handler] = {}
