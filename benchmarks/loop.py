"""Answers a second in the worker's loop, with workers who never pause. Potato can run beside us."""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import potato
from benchmarks.client import Client
from benchmarks.servers import scratch_site

Step = Callable[[], int]  # gives some answers, gets the next tasks, and says how many it gave
WORKERS = 32


def texts(count: int) -> list[str]:
    return [
        f"Post {n}: the train was late again, and I could not be happier." for n in range(count)
    ]


def step_of(worker: Client, project: dict[str, Any], batch: int) -> Step:
    path = f"projects/{project['id']}/work/"
    tasks = worker.call(path, {"want": batch})["tasks"]

    def step() -> int:
        answers = [
            {"lease": lease, "label": "yes" if lease % 3 else "no", "confidence": 1 + lease % 5}
            for lease in (task["lease"] for task in tasks)
        ]
        reply = worker.call(path, {"answers": answers, "want": batch})
        tasks[:] = reply["tasks"]
        return len(answers) - len(reply["refused"])

    return step


def drive(steps: Sequence[Step], seconds: float, most: int) -> tuple[int, str]:
    """Work until the time is up or `most` answers are in. Return the count and the figures."""
    started = time.perf_counter()

    def work(step: Step) -> list[tuple[int, float]]:
        done, total = [], 0
        while (before := time.perf_counter()) < started + seconds and total < most / len(steps):
            total += (given := step())
            done.append((given, time.perf_counter() - before))
        return done

    with ThreadPoolExecutor(len(steps)) as pool:
        done = [one for many in pool.map(work, steps) for one in many]
    total = sum(given for given, _ in done)
    slow = statistics.quantiles([wait for _, wait in done], n=100, method="inclusive")[98]
    rate = total / (time.perf_counter() - started)
    return total, f"{rate:8,.0f} answers/s, 99th percentile {1000 * slow:6,.0f} ms"


def ours(tasks: int, seconds: float, batch: int, production: bool) -> str:
    with scratch_site(production=production) as site:
        admin = Client(site.url, site.add_user("admin", "admin"))
        project = admin.open_project([{"text": text} for text in texts(tasks)], answers_per_task=3)
        workers = [admin.recruit(project, f"simulated-{n}") for n in range(WORKERS)]
        total, figures = drive([step_of(w, project, batch) for w in workers], seconds, 2 * tasks)
        if sum(row["answers"] for row in admin.settled_labels(project)) != total:
            raise SystemExit("The labels do not hold every answer that was acknowledged.")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument(
        "--potato", type=Path, help="a virtual environment with Potato and gunicorn"
    )
    options = parser.parse_args()
    for tasks in options.tasks:
        print(f"{tasks:,} tasks, {WORKERS} workers", flush=True)
        for production, name in ((False, "SQLite"), (True, "PostgreSQL")):
            for batch in (1, 10):
                figures = ours(tasks, options.seconds, batch, production)
                print(f"  {f'{name}, {batch} a request':26}{figures}", flush=True)
        if options.potato:
            with potato.potato(options.potato, texts(tasks)) as port:
                steps = [potato.worker(port, f"simulated-{n}") for n in range(WORKERS)]
                print(f"  {'Potato':26}{drive(steps, options.seconds, 2 * tasks)[1]}", flush=True)


if __name__ == "__main__":
    main()
