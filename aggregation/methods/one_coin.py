"""One chance of being right for each worker: the model of ZenCrowd (Demartini et al., 2012)."""

import numpy as np

from aggregation.arrays import Floats, softmax
from aggregation.crowd import Crowd
from aggregation.methods.iterating import ballots, settle


def infer(crowd: Crowd, iterations: int = 30, tolerance: float = 1e-3) -> Floats:
    """Return each task's posterior. A worker starts with two right answers and one wrong.

    >>> answers = {"task": [1, 1, 2, 2], "worker": [1, 2] * 2, "label": list("aabb")}
    >>> infer(Crowd.read(answers)).round(1).tolist()
    [[0.9, 0.1], [0.1, 0.9]]
    """
    given, wrong_choices = crowd.by_worker(), len(crowd.choices) - 1
    cast, start = ballots(crowd), None
    if crowd.menus:  # an answer says less in a task that has fewer wrong choices
        less = np.log((crowd.choice_counts - 1) / wrong_choices)
        start = crowd.rule_out(crowd.votes * less[:, None], -np.inf)

    def step(belief: Floats) -> Floats:
        right = (cast.T @ belief.ravel() + 2) / (given + 3)
        scores = (cast @ np.log(right / (1 - right) * wrong_choices)).reshape(belief.shape)
        return softmax(scores if start is None else scores + start)

    return settle(crowd, step, iterations, tolerance)
