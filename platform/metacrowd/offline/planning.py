"""`metacrowd plan`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from rich import box
from rich.console import Console
from rich.table import Column, Table

from aggregation.planner import Guess, Plan, Study, plan
from metacrowd.offline.crowds import Source, read_crowd
from metacrowd.offline.files import progress_bar, refuse_overwriting, refusing, save
from metacrowd.studies import wording
from metacrowd.tables.writing import columns_of


def run(
    source: Source | None,
    guess: dict[str, Any],
    study: dict[str, Any],
    output: Path | None,
    seed: int,
) -> None:
    """`guess` and `study` hold None for what was not given."""
    guess, study = ({k: v for k, v in one.items() if v is not None} for one in (guess, study))
    if source and guess:
        raise ValidationError(f"--{min(guess)} is for a guess. Give that or a pilot, not both.")
    if not source and "accuracy" not in guess:
        raise ValidationError("Give a pilot's answers, or a guess such as --accuracy 0.7.")
    refuse_overwriting(source.paths if source else [], [output])
    with refusing():
        wanted = Study(**study)
        if source:
            crowd, pretests, test, _ = read_crowd(source, for_study=True)
        else:
            crowd, pretests, test = Guess(**guess).pilot(seed), None, set()
        with progress_bar("Rehearsing the study") as progress:
            found = plan(crowd, wanted, pretests=pretests, test=test, seed=seed, progress=progress)
    if output:
        save(output, columns_of(map(asdict, found.options)))
    _report(found, guessed=not source)


def _report(found: Plan, *, guessed: bool) -> None:
    console, pick = Console(markup=False, highlight=False), found.cheapest or found.nearest
    figures = "Answers", "Right (90% interval)", "Volunteers", "Cost"
    columns = (Column(name, justify="right", no_wrap=True) for name in figures)
    table = Table("", "Screening and method", *columns, box=box.SIMPLE_HEAD, show_edge=False)
    for option in found.shortlist:
        table.add_row(
            "→" * (option == pick),
            f"{wording.screening(option)}\n{wording.METHODS[option.method]}",
            *(
                f"{option.answers:,}",
                wording.reach(option),
                f"{option.volunteers:,}",
                f"{option.cost:,.0f}",
            ),
        )
    console.print(wording.verdict(found), soft_wrap=True)
    console.print(table)
    for line in wording.basis(found, guessed=guessed), wording.value_of_confidence(found):
        console.print(line, soft_wrap=True)
    console.print(wording.terms(found), soft_wrap=True)
