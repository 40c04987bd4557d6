"""The data folder, and the secret key that is kept in it."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

KEY_VARIABLE, KEY_FILE, SHORTEST_KEY = "METACROWD_SECRET_KEY", "secret_key", 32


class StartError(Exception):
    """A command cannot start, for a reason that its operator can mend."""


def data_folder() -> Path:
    return Path(os.environ.get("METACROWD_HOME") or "~/.metacrowd").expanduser().resolve()


def given_key() -> str:
    """Return the key from the environment, if there is one."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if 0 < len(key) < SHORTEST_KEY:
        raise StartError(
            f"{KEY_VARIABLE} needs at least {SHORTEST_KEY} characters."
            " `openssl rand -hex 32` makes a good one."
        )
    return key


def secret_key(home: Path) -> str:
    """Return this machine's key, making it and the folder on the first start."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if key := given_key():
        return key
    path = home / KEY_FILE
    if not path.exists():
        # Processes that start together must agree on one key.
        with suppress(FileExistsError), whole_file(path, replace=False) as draft:
            draft.write(secrets.token_urlsafe(48).encode())
    return path.read_text().strip()


@contextmanager
def whole_file(path: Path, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """Write a file that only its owner can read, and that appears whole or not at all."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    os.close(handle)
    try:
        with Path(name).open("wb") as draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        (os.replace if replace else os.link)(name, path)
    finally:
        Path(name).unlink(missing_ok=True)
