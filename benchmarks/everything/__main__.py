"""Time every page, endpoint, command and public library call, and print the slowest first.

The large installation has a million tasks at work, five million answers and 10,000 workers.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks import servers
from benchmarks.everything.commands import time_commands
from benchmarks.everything.inputs import SIZES
from benchmarks.everything.library import time_library
from benchmarks.everything.timing import Timing
from benchmarks.tables import print_table

PARTS = ["routes", "commands", "library", "jobs"]
BAR = 0.3  # seconds, for a page or a call that reads
TITLES = {
    "read": "Pages and calls that read",
    "write": "Pages and calls that write",
    "download": "Downloads, to the first 256 kB",
    "job": "Jobs",
    "command": "Commands",
    "library": "Library calls",
}


def _inside(env: dict[str, str], *arguments: str) -> list[Timing]:
    command = [sys.executable, "-m", "benchmarks.everything.installation", *arguments]
    lines = subprocess.check_output(command, env=env, text=True).splitlines()
    return [Timing(*json.loads(line)) for line in lines]


def measure(size: str, kept: Path, options: argparse.Namespace) -> Iterator[Timing]:
    if "library" in options.parts:
        yield from time_library(SIZES[size], options.only)
    if options.parts == ["library"]:
        return
    (folder := kept / f"{options.database}-{size}").mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        url = ""
        if options.database == "postgres":
            (folder / "postgres").mkdir(exist_ok=True)
            url = stack.enter_context(servers.postgres(folder / "postgres"))
        env = servers.environment(folder / "home", DATABASE_URL=url, METACROWD_RATE_LIMITS="off")
        if not (filled := folder / "filled.json").exists():
            print(f"Filling {folder}", file=sys.stderr)
            filled.write_text(json.dumps(_inside(env, "fill", size, "")))
        if "routes" in options.parts:
            yield from _inside(env, "routes", size, options.only)
        if "jobs" in options.parts:
            yield from (Timing(*row) for row in json.loads(filled.read_text()))
            yield from _inside(env, "jobs", size, options.only)
        if "commands" in options.parts:
            yield from time_commands(SIZES[size], env, options.only, options.limit)


def report(found: dict[str, list[Timing]], top: int) -> None:
    """Print a table of each kind, in the order of the last size."""
    times = [{(t.kind, t.name): t.seconds for t in timings} for timings in found.values()]
    *_, last = found.values()
    for kind, title in TITLES.items():
        timed = [(t.seconds, t) for t in last if t.kind == kind and t.seconds is not None]
        rows = [
            [t.name, *(_ms(of_size.get((kind, t.name))) for of_size in times), t.note]
            for _, t in sorted(timed, reverse=True)[:top]
        ]
        title += f": {len(timed)} timed"
        if kind in ("read", "write"):
            title += f", {sum(seconds >= BAR for seconds, _ in timed)} at {_ms(BAR)} ms or more"
        if rows:
            print_table(title, ["What", *(f"{size}, ms" for size in found), "Note"], rows)
    missed = {(t.name, t.note) for timings in found.values() for t in timings if t.seconds is None}
    if missed:
        print_table("Not timed", ["What", "Why"], sorted(missed))
    if any(not t.kind for timings in found.values() for t in timings):
        raise SystemExit("Something was refused, or has no case in benchmarks/everything.")


def _ms(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", default="", help="a pattern for the names of what is timed")
    parser.add_argument("--keep", type=Path, help="a folder in which filled installations stay")
    parser.add_argument("--top", type=int, default=25, help="the rows of each table")
    parser.add_argument("--limit", type=float, default=600, help="seconds for one command")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)  # PostgreSQL may run as another user
        kept = (options.keep or Path(scratch)).resolve()
        found = {size: list(measure(size, kept, options)) for size in options.sizes}
    report(found, options.top)


if __name__ == "__main__":
    main()
