"""Drawing the performance test from a draft's gold."""

from collections import Counter, deque
from statistics import quantiles

from metacrowd.projects.choices import label_key
from metacrowd.projects.models import Project

MOST_LEVELS = 5


def plan_test(project: Project) -> list[int]:
    """Return a draft's performance test, and note its size and balance on the unsaved project.

    It is the first gold of each label and difficulty in turn. Taken straight from a file sorted
    by label, it could be passed with one key.
    """
    if not project.has_performance_test:
        return []
    gold = list(
        project.tasks.exclude(gold="").order_by("pk").values_list("pk", "gold", "difficulty")
    )
    level_of = _levels([difficulty for _, _, difficulty in gold])
    groups: dict[tuple[str, str], deque[int]] = {}
    for pk, label, difficulty in gold:
        groups.setdefault((label, level_of[difficulty]), deque()).append(pk)
    test: list[int] = []
    labels: Counter[str] = Counter()
    levels: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()
    while groups and len(test) < project.test_length:
        pair = min(groups, key=lambda p: (labels[p[0]], pairs[p], levels[p[1]]))
        test.append(groups[pair].popleft())
        labels[pair[0]] += 1
        levels[pair[1]] += 1
        pairs[pair] += 1
        if not groups[pair]:
            del groups[pair]
    project.test_size = len(test)
    project.one_key_score = max(labels.values()) / len(test) if test else 0
    return test


def _levels(difficulties: list[str]) -> dict[str, str]:
    """Map each difficulty to its level: itself, or its third of a scale with many numbers."""
    levels = {text: label_key(text) for text in difficulties}
    try:
        numbers = {text: float(text.replace(",", ".").rstrip("% ")) for text in levels if text}
    except ValueError:
        return levels
    if len(set(numbers.values())) <= MOST_LEVELS:
        return levels | {text: str(number) for text, number in numbers.items()}
    cuts = quantiles([numbers[text] for text in difficulties if text], n=3)
    return levels | {text: str(sum(n > cut for cut in cuts)) for text, n in numbers.items()}
