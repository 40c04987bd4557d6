"""The one call behind which every method stands."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aggregation.arrays import Floats
from aggregation.crowd import Crowd
from aggregation.menus import Own
from aggregation.methods import (
    calibrated,
    catd,
    confidence_weighted,
    crh,
    dawid_skene,
    dk,
    dk_fitted,
    majority,
    max_confidence,
    one_coin,
    surprisingly_popular,
)
from aggregation.methods.calibrated import Fit
from aggregation.result import Result, decide


@dataclass(frozen=True)
class Method:
    """`needs` names a column that it cannot do without. If it `learns`, gold moves other labels."""

    run: Callable[..., Floats | tuple[Floats, Fit]]
    needs: str | None = None
    learns: bool = False
    is_vote: bool = True

    def suits(self, crowd: Crowd) -> bool:
        given = {"confidence": crowd.rating, "prediction": crowd.prediction}
        return self.needs is None or given[self.needs] is not None


METHODS: Mapping[str, Method] = {
    "calibrated": Method(calibrated.learn, learns=True, is_vote=False),
    "majority": Method(majority.vote),
    "confidence_weighted": Method(confidence_weighted.vote, "confidence"),
    "max_confidence": Method(max_confidence.vote, "confidence"),
    "dk_low": Method(dk.vote_low, "confidence"),
    "dk_high": Method(dk.vote_high, "confidence"),
    "dk_fitted": Method(dk_fitted.vote, "confidence", learns=True),
    "surprisingly_popular": Method(surprisingly_popular.vote, "prediction"),
    "dawid_skene": Method(dawid_skene.infer, learns=True, is_vote=False),
    "one_coin": Method(one_coin.infer, learns=True, is_vote=False),
    "catd": Method(catd.vote, learns=True),
    "crh": Method(crh.vote, learns=True),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {name!r}")
    return METHODS[name]


def aggregate(
    answers: Any,
    method: str = "calibrated",
    *,
    gold: Mapping[Any, Hashable] | None = None,
    choices: Sequence[Hashable] | None = None,
    scale: tuple[float, float] | None = None,
    task_choices: Own | None = None,
    fit: Fit | None = None,
    **options: Any,
) -> Result:
    """Return a label for each task that has an answer.

    `answers` is a dict of columns, or a pandas or polars frame, with `task`, `worker`, `label` and
    perhaps `confidence`, `prediction` and `topic`. To run several methods on the same answers, read
    them once with `Crowd.read` and pass that instead. `gold` maps tasks to their true labels, which
    are kept. `choices` gives the labels and their order, and a tie goes to the later one. `scale`
    gives the lowest and highest confidence that a worker could have given. `task_choices` maps
    tasks to the labels that they have in place of `choices`. `fit`, from an earlier result of
    `calibrated`, scores these answers without learning from them. `options` are the method's own.

    >>> answers = {"task": [7, 7, 7], "worker": ["a", "b", "c"], "label": ["no", "no", "yes"]}
    >>> result = aggregate(answers | {"confidence": [1, 2, 5]}, "confidence_weighted")
    >>> result.tasks.tolist(), result.labels.tolist(), result.probability.tolist()
    ([7], ['yes'], [0.625])
    """
    chosen = method_named(method)
    _, *accepted = inspect.signature(chosen.run).parameters
    if unknown := [name for name in options if name not in accepted]:
        raise ValueError(
            f"{method} has no option {unknown[0]!r}; it has: {', '.join(accepted) or 'none'}"
        )
    if fit is not None and (not isinstance(fit, Fit) or method != "calibrated" or options):
        raise ValueError("fit must be an earlier result's `fit`, with no other method or option")
    given: dict[str, Any] = {"gold": gold, "scale": scale, "task_choices": task_choices}
    if fit:
        fit, crowd = fit.read(answers, choices, **given)
    else:
        crowd = Crowd.read(answers, choices=choices, **given)
    if not chosen.suits(crowd):
        raise ValueError(f"{method} needs a column {chosen.needs!r}, and the answers have none")
    if fit is None and (len(crowd.choices) < 2 or not len(crowd.task)):
        return decide(crowd, crowd.votes, method, chosen.is_vote)  # there is nothing to learn
    found = (fit.score(crowd), fit) if fit else chosen.run(crowd, **options)
    scores, fit = found if isinstance(found, tuple) else (found, None)
    return decide(crowd, scores, method, chosen.is_vote, fit)
