"""Replay a real crowd through the REST API of a running server, and score each method.

The folder holds answers.csv (task, worker, label, confidence) and truth.csv (task, label). The
server is never told the truth. Without --url, a scratch server is started.
"""

import argparse
import os
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

import aggregation
from benchmarks.client import Client
from benchmarks.crowds import read_rows
from benchmarks.servers import scratch_site

Given = dict[str, dict[str, Any]]  # one person's answers, by task


@dataclass(frozen=True)
class Outcome:
    answers: int
    seconds: float
    accuracy: dict[str, float]
    mismatches: list[str]


def read_people(folder: Path) -> dict[str, Given]:
    """Read each person's answers, with confidence mapped linearly onto 1 to 5 and rounded."""
    rows = read_rows(folder / "answers.csv")
    rated = [float(row["confidence"]) for row in rows]
    low, span = min(rated), max(rated) - min(rated) or 1
    people: dict[str, Given] = defaultdict(dict)
    for row, rating in zip(rows, rated, strict=True):
        confidence = 1 + round(4 * (rating - low) / span)
        people[row["worker"]][row["task"]] = {"label": row["label"], "confidence": confidence}
    return people


def read_truth(folder: Path) -> dict[str, str]:
    return {row["task"]: row["label"] for row in read_rows(folder / "truth.csv")}


def answers_to(tasks: list[dict[str, Any]], given: Given) -> list[dict[str, Any]]:
    """Answer as this person did, skipping the tasks that they never saw."""
    return [{"lease": t["lease"]} | given.get(t["posts"][0], {"skip": True}) for t in tasks]


def answer_all(worker: Client, project: dict[str, Any], given: Given) -> None:
    answers: list[dict[str, Any]] = []
    while True:
        reply = worker.call(f"projects/{project['id']}/work/", {"answers": answers, "want": 20})
        if reply["refused"] or reply["state"] not in ("working", "waiting", "finished"):
            raise RuntimeError(f"The server did not take a person's answers: {reply}")
        if reply["state"] == "finished":
            return worker.connection.close()
        answers = answers_to(reply["tasks"], given)
        time.sleep(0 if answers else 0.05)


def replay(admin: Client, folder: Path) -> Outcome:
    people, truth = read_people(folder), read_truth(folder)
    rows = [
        {"task": task, "worker": name} | answer
        for name, given in people.items()
        for task, answer in given.items()
    ]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    choices = sorted(set(columns["label"]))
    project = admin.open_project(
        [{"task": task, "text": task} for task in dict.fromkeys(columns["task"])],
        name=f"Replay of {folder.resolve().name}",
        choices=choices,
        answers_per_task=len(people),
    )
    prefix = f"replayed-{project['id']}-"
    workers = [admin.recruit(project, prefix + name, simulated=False) for name in people]

    started = time.perf_counter()
    with ThreadPoolExecutor(4) as pool:
        done = pool.map(answer_all, workers, [project] * len(workers), people.values())
        list(track(done, "Replaying", len(workers), console=Console(stderr=True), transient=True))
    labels = {row["task"]: row["methods"] for row in admin.settled_labels(project)}
    seconds = time.perf_counter() - started

    stored = [
        (row["task"], row["worker"].removeprefix(prefix), row["label"], row["confidence"])
        for row in admin.rows(f"projects/{project['id']}/answers/")
    ]
    sent = sorted(tuple(row.values()) for row in rows)
    mismatches = [] if sorted(stored) == sent else ["the stored answers are not those sent"]
    accuracy = {}
    for method in next(iter(labels.values())):
        result = aggregation.aggregate(columns, method, choices=choices, scale=(1, 5))
        for task, label, share in zip(result.tasks, result.labels, result.probability, strict=True):
            vote = labels[task][method]
            if vote["label"] != label or abs(vote["probability"] - share) > 1e-9:
                mismatches.append(f"{method} differs on {task}")
        right = [labels[task][method]["label"] == truth[task] for task in labels if task in truth]
        accuracy[method] = sum(right) / len(right)
    return Outcome(len(stored), seconds, accuracy, mismatches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", help="your own server, with an admin's token in METACROWD_TOKEN")
    parser.add_argument("--production", action="store_true", help="use PostgreSQL and Celery")
    options = parser.parse_args()
    for name in ("answers.csv", "truth.csv"):
        if not (options.folder / name).is_file():
            parser.error(f"{options.folder} holds no {name}")
    if "confidence" not in read_rows(options.folder / "answers.csv")[0]:
        parser.error("answers.csv has no column 'confidence'")
    if options.url and "METACROWD_TOKEN" not in os.environ:
        parser.error("--url needs an admin's token in METACROWD_TOKEN")
    with ExitStack() as stack:
        if options.url:
            admin = Client(options.url, os.environ["METACROWD_TOKEN"])
        else:
            site = stack.enter_context(scratch_site(production=options.production))
            admin = Client(site.url, site.add_user("replay", "admin"))
        outcome = replay(admin, options.folder)
    print(f"{outcome.answers:,} answers replayed in {outcome.seconds:.0f} s")
    for method, accuracy in outcome.accuracy.items():
        print(f"{method:20} {accuracy:6.1%}")
    if outcome.mismatches:
        raise SystemExit(f"The server and the library disagree: {outcome.mismatches[:10]}")
    print("The server's labels equal the library's, for every method.")


if __name__ == "__main__":
    main()
