"""Check `metacog` against reference values, real data and simulations, and time it.

DATA holds metacog_reference.json and memory/NAME/trials.csv. PEER is the Python of an environment
that has metadpy 0.1.2 and arviz.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import metacog
from benchmarks.libraries import simulate, timed
from metacog import Estimate, Observer

OBSERVERS = {
    "poor": Observer(d_prime=1.2, noise=1.5),
    "good": Observer(d_prime=1.5),
    "few errors, biased": Observer(d_prime=2.6, criterion=0.4),
}
TRIALS = 30, 100, 200


def answer(observer: Observer, shape: tuple[int, int], rng: np.random.Generator) -> dict[str, Any]:
    """Return the arguments of `metacog.score` for so many workers and trials."""
    worker = np.arange(shape[0]).repeat(shape[1])
    stimulus = np.tile(np.arange(shape[1]) < shape[1] / 2, shape[0])
    judged = observer.judge(stimulus, rng)
    return {
        "worker": worker,
        "correct": judged.second == stimulus,
        "confidence": judged.confidence,
        "stimulus": stimulus,
        "seconds": rng.lognormal(1 - 0.15 * judged.confidence, 0.5),
    }


def estimates(trials: dict[str, Any]) -> dict[str, Estimate]:
    scores = metacog.score(**trials, scale=(1, 5))
    assert scores.detection and scores.time_confidence
    right, size = np.bincount(trials["worker"], trials["correct"]), scores.accuracy.trials
    return {
        "accuracy": scores.accuracy,
        "auroc2": scores.auroc2,
        **scores.detection.estimates,
        "overconfidence": scores.overconfidence,
        "self_assessment": metacog.self_assessment(0.8, right, size),
        "time_confidence": scores.time_confidence,
    }


def covered(estimate: Estimate, truth: Any) -> float:
    """Return the percentage of defined intervals that hold the truth."""
    inside = (estimate.low <= truth) & (truth <= estimate.high)
    return float(100 * inside[~np.isnan(estimate.value)].mean())


def coverage(observer: Observer, workers: int, long_run: int) -> Iterator[dict[str, float]]:
    """For each length of test, count intervals that hold the value of one very long test."""
    rng = np.random.default_rng(0)
    truth = estimates(answer(observer, (1, long_run), rng))
    for trials in TRIALS:
        found = estimates(answer(observer, (workers, trials), rng))
        yield {name: covered(found[name], truth[name].value) for name in found}


def crowd_coverage(observer: Observer, trials: int, crowds: int) -> dict[str, float]:
    """Do so for crowds of 50, whose metacognitive noise varies round the observer's."""
    rng = np.random.default_rng(0)
    noises = observer.noise + rng.gamma(2, 0.4, 40) - min(observer.noise, 0.8)
    kinds = [Observer(observer.d_prime, observer.criterion, noise=noise) for noise in noises]
    chances = np.empty((len(kinds), 10))
    for row, kind in zip(chances, kinds, strict=True):
        run = answer(kind, (1, 100_000), rng)
        row[:] = np.bincount(5 * ~run["correct"] + run["confidence"] - 1, minlength=10) / 100_000

    def measure(counts: Any) -> Estimate:
        return metacog.auroc2_estimate(counts[:, :5], counts[:, 5:])

    def halves(kind: Any) -> Any:
        return rng.multinomial(trials // 2, chances[kind], (2, len(kind)))

    def reliability(pair: Any) -> Estimate:
        return metacog.split_half(*(measure(half).value for half in pair)).whole

    truth = measure(chances).value
    steady = reliability(halves(np.arange(100_000) % len(kinds))).value
    shares = []
    for kind in rng.integers(len(kinds), size=(crowds, 50)):
        area = measure((pair := halves(kind)).sum(axis=0))
        shrunk = metacog.shrink(area, metacog.fit_population(area.value, area.error))
        found = reliability(pair)
        shares.append((covered(shrunk, truth[kind]), 100 * (found.low <= steady <= found.high)))
    return dict(zip(("shrunk_auroc2", "reliability"), np.mean(shares, axis=0), strict=True))


def show_coverage() -> None:
    rows = {
        f"{name}, {trials}": found | crowd_coverage(observer, trials, 1000)
        for name, observer in OBSERVERS.items()
        for trials, found in zip(TRIALS, coverage(observer, 10_000, 4_000_000), strict=True)
    }
    print("Percent covered", *rows, sep=" | ")
    for measure in next(iter(rows.values())):
        print(measure, *(f"{row[measure]:.1f}" for row in rows.values()), sep=" | ")


def show_reference(path: Path) -> None:
    cases = json.loads(path.read_text())["cases"]
    gaps: dict[str, list[float]] = {}
    for case in cases:
        s1, s2, levels = np.array(case["nR_S1"]), np.array(case["nR_S2"]), case["nRatings"]
        counts = [s1[:levels][::-1] + s2[levels:], s2[:levels][::-1] + s1[levels:]]
        correct, confidence = np.divmod(np.arange(2 * levels).repeat(np.ravel(counts)), levels)
        fit = metacog.meta_d(s1, s2)
        ours = {"auroc2": metacog.auroc2(1 - correct, confidence), "dprime": fit.d_prime}
        ours |= {"criterion": fit.criterion, "meta_d": fit.meta_d, "m_ratio": fit.m_ratio}
        for name, value in ours.items():
            if case[name] is not None:
                gaps.setdefault(name, []).append(abs(value - case[name]))
            elif not np.isnan(value):
                print(f"{case['name']}: the reference gives no {name}, and we give {value:.4f}")
    for name, found in gaps.items():
        print(f"{name}: at most {np.max(found):.1e} off, in {len(found)} of {len(cases)} cases")


def beside_peer() -> None:
    peer = import_module("metadpy.mle")
    run = answer(Observer(d_prime=1.5, noise=0.5), (10_000, 200), np.random.default_rng(0))
    place = np.where(
        run["correct"] == run["stimulus"], 4 + run["confidence"], 5 - run["confidence"]
    )
    cell = (run["stimulus"] * 10_000 + run["worker"]) * 10 + place
    s1, s2 = np.bincount(cell, minlength=200_000).reshape(2, -1, 10)
    peer.metad(nR_S1=s1[-1], nR_S2=s2[-1], nRatings=5)  # it compiles on first use
    theirs, ours, gaps = [], [], []
    for first, second in zip(s1[:50], s2[:50], strict=True):
        with suppress(ValueError, ZeroDivisionError):
            started = time.perf_counter()
            expected = peer.metad(nR_S1=first, nR_S2=second, nRatings=5)["meta_d"].item()
            between = time.perf_counter()
            gaps.append(abs(metacog.meta_d(first, second).meta_d - expected))
            ours.append(time.perf_counter() - between)
            theirs.append(between - started)
    slow = np.median(theirs)
    print(f"metadpy: {1000 * slow:.0f} ms a worker. It fitted {len(gaps)} of 50.")
    print(f"The fits differ by at most {np.max(gaps):.1e}.")
    many = timed(metacog.meta_d, s1, s2)[0] / len(s1)
    for title, fast in (("One worker a call", np.median(ours)), ("10,000 a call", many)):
        print(f"{title}: {1000 * fast:.3f} ms a worker, {slow / fast:,.0f}×")


def command(*arguments: Any) -> str:
    """Run `metacrowd score`, and return its summary."""
    words = [sys.executable, "-m", "metacrowd", "score", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=True).stderr


def show_times() -> None:
    started = timed(subprocess.run, [sys.executable, "-c", "import metacog"], check=True)[0]
    print(f"Starting Python and importing metacog: {started:.2f} s")
    for size, workers in ((1000, 10), (10**6, 10_000)):
        frame = simulate(size, workers, 2, text=True)
        frame["seconds"] = np.random.default_rng(0).lognormal(1, 0.5, size).round(3)
        gold = frame.drop_duplicates("task")[["task", "label"]]
        truth = frame["task"].map(gold.set_index("task")["label"])
        columns = frame["worker"].tolist(), frame["label"] == truth, frame["confidence"]
        alone = timed(metacog.score, *columns, stimulus=truth == "label1", seconds=frame["seconds"])
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(answers := Path(folder, "answers.csv"), index=False)
            gold.to_csv(labels := Path(folder, "gold.csv"), index=False)
            whole = timed(command, answers, "--gold", labels)[0]
        print(f"{size:,} answers by {workers:,}: library {alone[0]:.3f} s, command {whole:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", metavar="DATA")
    parser.add_argument("--peer", help="time metadpy beside us")
    arguments = parser.parse_args()
    if arguments.data:
        show_reference(arguments.data / "metacog_reference.json")
        for path in sorted(arguments.data.glob("memory/*/trials.csv")):
            print(f"\n# {path.parent.name}{command(path, '--by', 'domain')}")
    show_coverage()
    show_times()
    if arguments.peer:
        sys.stdout.flush()
        call = "from benchmarks.measures import beside_peer; beside_peer()"
        subprocess.run([arguments.peer, "-W", "ignore", "-c", call], check=True)


if __name__ == "__main__":
    main()
