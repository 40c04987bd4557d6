"""Timing each `metacrowd` command once, as a process of its own."""

import csv
import re
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from typer.main import get_group

from benchmarks import servers
from benchmarks.everything.inputs import CHOICES, Crowd, Size
from benchmarks.everything.timing import Timing, stopwatch
from metacrowd.cli import app

SERVERS = ["serve", "demo"]  # timed until they listen
ON_THE_COPY = ["restore", "demo"]
FILES = "answers.csv --gold gold.csv"
COMMANDS = {
    "serve": "--no-jobs",
    "add-user": f"timed-{secrets.token_hex(4)} --role requester",
    "backup": "backup.zip",
    "restore": "backup.zip",
    "resume-webhooks": "",
    "replace-key": "--yes",  # by the key that it has already
    "demo": "",
    "aggregate": f"{FILES} --output labels.csv",
    "score": f"{FILES} --output scores.csv",
    "plan": FILES,
    "experiment": FILES,
    "reproduce": "figures",
}


def time_commands(size: Size, env: dict[str, str], only: str, limit: float) -> Iterator[Timing]:
    """A command that is still running after `limit` seconds is stopped."""
    for name in get_group(app).commands.keys() - COMMANDS.keys():
        yield Timing("", name, None, "It has no arguments here.")
    chosen = [name for name in COMMANDS if re.search(only, name)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        copy = env | {"METACROWD_HOME": str(folder / "copy")}
        if env["DATABASE_URL"]:
            copy["DATABASE_URL"] = stack.enter_context(servers.postgres())
        if any(FILES in COMMANDS[name] for name in chosen):
            _write(folder, Crowd.of(size))
        for name in chosen:
            command = [*servers.METACROWD, name, *COMMANDS[name].split()]
            where = copy if name in ON_THE_COPY else env
            if name in SERVERS:
                yield Timing("command", name, _start(command, folder, where), "Until it listens")
            elif name == "restore" and not (folder / "backup.zip").exists():
                yield Timing("command", name, None, "It needs a backup that ended within --limit.")
            else:
                yield _run(name, command, folder, where, limit)


def _run(name: str, command: list[str], folder: Path, env: dict[str, str], limit: float) -> Timing:
    run = partial(subprocess.run, command, env=env, cwd=folder, check=True, timeout=limit)
    try:
        return Timing("command", name, stopwatch(partial(run, capture_output=True, text=True)))
    except subprocess.CalledProcessError as error:
        return Timing("", name, None, error.stderr.strip().rpartition("\n")[2])
    except subprocess.TimeoutExpired:
        return Timing("command", name, limit, "Stopped at --limit, so it takes longer")


def _start(command: list[str], folder: Path, env: dict[str, str]) -> float:
    ours = {name: env[name] for name in ("METACROWD_HOME", "DATABASE_URL")}
    with ExitStack() as stack:
        return stopwatch(lambda: stack.enter_context(servers.site(folder, command, **ours)))


def _write(folder: Path, crowd: Crowd) -> None:
    columns = crowd.columns()
    with (folder / "answers.csv").open("w") as file:
        (writer := csv.writer(file)).writerow(columns)
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        writer.writerows((f"t{t}", f"w{w}", CHOICES[label], sure) for t, w, label, sure in rows)
    gold = [(f"t{task}", CHOICES[label]) for task, label in crowd.gold().items()]
    with (folder / "gold.csv").open("w") as file:
        csv.writer(file).writerows([("task", "label"), *gold])
