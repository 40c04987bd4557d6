"""Time the dashboards and their jobs, with 100 answers and a memory test from each worker."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import httpx

from benchmarks import servers

REPEATS = 7
FILTERS = "filters/?min_accuracy=0.7&min_auroc2=0.6&max_self_error=0.2"
PATHS = {
    "admin": ["/workers/", "/workers/?sort=-overconfidence", "/api/v1/workers/"],
    "requester": [
        "/workers/",
        "/workers/?search=99&sort=auroc2",
        "/workers/?page=200",
        "/workers/{worker}/",
        "/workers/{worker}/?project={project}",
        "/",
        *(
            "/projects/{project}/" + page
            for page in ("", "results/", "workers/", "workers/?sort=accuracy", "filters/", FILTERS)
        ),
        "/api/v1/workers/?sort=-auroc2",
        "/api/v1/workers/{worker}/",
        "/api/v1/workers.csv",
        *("/api/v1/projects/{project}/" + call for call in ("workers/", "filters/", "workers.csv")),
    ],
}


def measure(folder: Path, workers: int, database: str) -> None:
    env = servers.environment(
        folder / "home", DATABASE_URL=database, DJANGO_SETTINGS_MODULE="metacrowd.settings"
    )
    command = [sys.executable, "-m", "benchmarks.large_crowd", str(workers)]
    made = json.loads(subprocess.check_output(command, env=env))
    print(f"\n{'PostgreSQL' if database else 'SQLite'}: {workers:,} workers,", end=" ")
    print(f"{made['answers']:,} answers")
    for job, seconds in made["jobs"].items():
        print(f"{job:48}{seconds:8.1f} s")
    print(f"{'Milliseconds. No page or chart is cached.':48}{'first':>8}{'median':>8}{'worst':>8}")
    with servers.site(folder, DATABASE_URL=database) as site:
        for role, paths in PATHS.items():
            with httpx.Client(base_url=site.url, cookies=made[role], trust_env=False) as browser:
                for path in (path.format(**made) for path in paths):
                    first, *later = (
                        1000 * browser.get(path).raise_for_status().elapsed.total_seconds()
                        for _ in range(1 + REPEATS)
                    )
                    times = first, statistics.median(later), max(later)
                    print(f"{role:10}{path:38.38}", *(f"{ms:7.0f}" for ms in times), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=10_000)
    parser.add_argument("--only", choices=["sqlite", "postgres"])
    options = parser.parse_args()
    for kind in [options.only] if options.only else ["sqlite", "postgres"]:
        server = servers.postgres() if kind == "postgres" else nullcontext("")
        with tempfile.TemporaryDirectory() as folder, server as database:
            measure(Path(folder), options.workers, database)


if __name__ == "__main__":
    main()
