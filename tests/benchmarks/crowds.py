import csv
import random


def write_crowd(folder, accuracies, tasks, seen=None):
    """Write simulated workers, who are surer when right. Each answers `seen` tasks, or all."""
    rng, rows = random.Random(1), [["task", "worker", "label", "confidence"]]
    for worker, accuracy in enumerate(accuracies):
        for task in rng.sample(range(tasks), seen or tasks):
            right = rng.random() < accuracy
            label = "ab"[(task + (not right)) % 2]
            rows.append([f"t{task}", f"simulated-{worker}", label, rng.randint(1, 3) + 2 * right])
    truth = [["task", "label"], *([f"t{task}", "ab"[task % 2]] for task in range(tasks))]
    folder.mkdir(parents=True)
    for name, table in (("answers.csv", rows), ("truth.csv", truth)):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(table)
