"""`metacrowd experiment`."""

from dataclasses import asdict
from pathlib import Path

import aggregation
from metacrowd.offline.crowds import Read, Source, read_crowd
from metacrowd.offline.files import (
    progress_bar,
    refuse_overwriting,
    refusing,
    save,
    say,
)
from metacrowd.studies import wording
from metacrowd.studies.experiment_rows import Rows, difficulty_rows, filter_rows
from metacrowd.tables.writing import columns_of


def run(
    source: Source, output: Path | None, *, by_difficulty: bool, samples: int, seed: int
) -> None:
    refuse_overwriting(source.paths, [output])
    with refusing():
        read = read_crowd(source, for_study=True)
        rows = _difficulty(read, seed) if by_difficulty else _filters(read, samples, seed)
        save(output, columns_of(rows))


def _filters(read: Read, samples: int, seed: int) -> Rows:
    with progress_bar("Sampling workers") as progress:
        found = asdict(
            aggregation.run_experiment(
                read.crowd,
                test=read.test,
                pretests=read.pretests,
                samples=samples,
                seed=seed,
                progress=progress,
            )
        )
    say(
        "Workers: {workers:,}, and {untested:,} left out for lack of answers. Gold tasks:"
        " {test_tasks:,} in the pre-test, {scored_tasks:,} scored.".format(**found)
    )
    say(f"AUROC2 is from {'--pretests' if found['memory'] else 'the pre-test'}.")
    for finding in wording.findings(found):
        say(finding)
    return filter_rows(found)


def _difficulty(read: Read, seed: int) -> Rows:
    with progress_bar("Scoring the methods"):
        found = aggregation.success_by_difficulty(read.crowd, read.difficulty, seed=seed)
    if found.measured:
        say("Half of each task's answers measure its difficulty, and the other half vote.")
    return difficulty_rows(asdict(found))
