"""A bar for whoever waits at a terminal, and a line for each tenth in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

Advance = Callable[[int], None]
QUIET_BELOW = 10_000


@contextmanager
def progress(what: str, total: int) -> Iterator[Advance]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task, done = bar.add_task(what, total=total), 0

        def advance(count: int) -> None:
            nonlocal done
            before, done = done, done + count
            bar.update(task, completed=done)
            logged = not console.is_terminal and total >= QUIET_BELOW
            if logged and 10 * done // total > 10 * before // total:
                console.print(f"{what}: {100 * done // total}%")

        yield advance
