"""Measures as people read them: their names, their meanings, and when to hold a number back."""

from typing import Any

from metacrowd.dashboards.charts import TOO_FEW

CLEARLY_OVERCONFIDENT = 0.2  # for the low end of the interval
MEANINGS = {
    "accuracy": ("Accuracy", "The share of their answers that are right."),
    "auroc2": (
        "AUROC2",
        "The chance that they are surer of a right answer than of a wrong one. 0.5 is no insight.",
    ),
    "shrunk_auroc2": (
        "AUROC2, shrunk",
        "The best guess at their true AUROC2: pulled toward what is usual, to allow for luck.",
    ),
    "overconfidence": (
        "Over-confidence",
        "How sure they say they are, less how often they are right. 1 means chance, 5 means 100%.",
    ),
    "self_assessment": (
        "Self-assessment error",
        "Their guess of their score, less the score. Above 0, they think too well of their work.",
    ),
    "d_prime": ("d′", "How well they tell the two choices apart. 0 is guessing, and 2 is good."),
    "criterion": ("Criterion", "Their lean to one choice. 0 is even-handed."),
    "meta_d": ("meta-d′", "How much their confidence knows, in the units of d′."),
    "m_ratio": ("M-ratio", "meta-d′ over d′. At 1, their confidence uses all that they know."),
    "time_confidence": (
        "Time and confidence",
        "Their rank correlation. Below 0, surer answers come sooner.",
    ),
}
FORMATS = {"accuracy": ".0%", "memory_accuracy": ".0%"}
FORMATS |= {"overconfidence": "+z.0%", "self_assessment": "+z.0%"}


def written(name: str, found: dict[str, Any] | None) -> dict[str, Any]:
    """Return a measure's `value` and `interval` as text or, in their place, a `note`."""
    if not found:
        return {"note": "–"}
    trials = {"trials": f"{found['trials']:,}"}
    if found.get("reason"):
        return trials | {"note": f"undefined: {found['reason']}"}
    if not found["enough"]:
        return trials | {"note": TOO_FEW}
    value, low, high = (
        format(found[part], FORMATS.get(name, "z.2f")).replace("-", "−")
        for part in ("value", "low", "high")
    )
    marked = name == "overconfidence" and found["low"] > CLEARLY_OVERCONFIDENT
    return trials | {"value": value, "interval": f"{low} to {high}", "marked": marked}


def explained(measures: dict[str, Any], favoured: str) -> list[dict[str, Any]]:
    """`favoured` is the choice that a criterion above 0 leans to."""
    return [
        written(name, measures[name])
        | {"title": title, "meaning": meaning, "favoured": favoured * (name == "criterion")}
        for name, (title, meaning) in MEANINGS.items()
    ]


def chance(share: float | None) -> str:
    """Write a chance without rounding it to certainty."""
    if share is None:
        return "off"
    return "under 1%" if share < 0.005 else "over 99%" if share > 0.995 else f"{share:.0%}"
