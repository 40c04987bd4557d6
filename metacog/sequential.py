"""A test, made after every answer, of whether someone's accuracy is below a bar.

It is a mixture of Wald's (1945) likelihood ratios. For anyone at or above the bar, the chance that
it ever reaches 1 / risk is at most `risk`, however long they go on (Ville's inequality).
"""

import math

# The accuracies that are weighed against the bar, as shares of it.
ALTERNATIVES = (0.85, 0.7, 0.45, 0.15)


def clearly_below(right: int, wrong: int, bar: float, risk: float = 0.05) -> bool:
    """Say whether these counts show an accuracy below `bar`. It may be asked after each answer.

    >>> clearly_below(right=0, wrong=5, bar=0.6), clearly_below(right=10, wrong=10, bar=0.6)
    (True, False)
    """
    if min(right, wrong) < 0 or not 0 <= bar <= 1 or not 0 < risk < 1:
        raise ValueError("counts must be 0 or more, and bar and risk must be from 0 to 1")
    if bar in (0, 1):
        return wrong * bar > 0
    logs = (
        right * math.log(share) + wrong * math.log((1 - share * bar) / (1 - bar))
        for share in ALTERNATIVES
    )
    return sum(math.exp(min(log, 700)) for log in logs) * risk >= len(ALTERNATIVES)
