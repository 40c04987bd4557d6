"""Keeping the demo away from a real installation."""

import os
import shutil

from metacrowd.home import data_folder


def isolate(*, fresh: bool) -> None:
    """Point this process and its children at the demo's own folder, before Django starts."""
    home = data_folder() / "demo"
    if fresh and home.exists():
        shutil.rmtree(home)
    for name in ("DATABASE_URL", "REDIS_URL", "METACROWD_URL"):
        os.environ.pop(name, None)
    os.environ.update(METACROWD_HOME=str(home), METACROWD_DEMO="1")
