"""A worker's memory score, put into words that claim no more than its interval allows."""

from typing import Any

import metacog
from metacrowd.pretests.models import MemoryTest


def describe_memory(test: MemoryTest) -> dict[str, Any]:
    """`insight` is "clear", "reversed", "unclear" or, with too few errors to tell, "unknown"."""
    estimate = metacog.auroc2_estimate(test.right, test.wrong)
    if not test.shows_auroc2:
        insight = "unknown"
    else:
        insight = (
            "clear" if estimate.low > 0.5 else "reversed" if estimate.high < 0.5 else "unclear"
        )
    return {"right": sum(test.right), "trials": test.trials, "auroc2": estimate, "insight": insight}
