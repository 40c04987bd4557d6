"""The accuracy on a project's tasks, from gold that has another mix of labels.

Gold shows how often each truth gets each label. The project's own mix of truths is the one that
would give the labels it really got (Saerens, Latinne and Decaestecker, 2002). Both are uncertain,
so the estimate is repeated over draws of the gold's confusion matrix.
"""

import numpy as np
from numpy.typing import ArrayLike

DRAWS, STEPS = 1000, 40


def weighted_accuracy(confusion: ArrayLike, given: ArrayLike) -> tuple[float, float, float]:
    """Return the accuracy with the ends of its 95% interval.

    `confusion` counts the gold by truth (row) and label (column). `given` counts the other tasks
    by label. Here the gold is 85% right, but most tasks are of the kind that is often missed:

    >>> [round(x, 1) for x in weighted_accuracy([[100, 0], [30, 70]], given=[370, 630])]
    [0.7, 0.6, 0.8]
    """
    counts, labels = np.asarray(confusion, float), np.asarray(given, float)
    classes = len(labels)
    if counts.shape != (classes, classes) or classes < 2 or not labels.any():
        raise ValueError("confusion must be square, with a count in `given` for each of its labels")
    rng = np.random.default_rng(0)
    # Two imagined tasks in all, half of them right. A truth with no gold can then go either way.
    prior = np.where(np.eye(classes), 1, 1 / (classes - 1)) / classes
    chances = np.stack([rng.dirichlet(row, DRAWS) for row in counts + prior], axis=1) + 1e-12
    seen = rng.dirichlet(labels + 1 / classes, DRAWS)
    mix = (seen + 1 / classes) / 2
    for _ in range(STEPS):
        joint = mix[:, :, None] * chances
        joint *= (seen / joint.sum(axis=1))[:, None, :]
        mix = joint.sum(axis=2)
    right = np.trace(joint, axis1=1, axis2=2)
    low, high = np.quantile(right, [0.025, 0.975])
    return float(right.mean()), float(low), float(high)
