"""What a project needs to know of the site's memory test: its languages, and the time it takes."""

import math

from django.core.exceptions import ValidationError

from metacrowd.projects.models import MemorySetup, WordList

BUILT_IN = {"en": "English", "fa": "Persian"}
SECONDS_A_WORD, SECONDS_A_TASK = 2.5, 10  # assumed, not measured


def memory_setup() -> MemorySetup:
    return MemorySetup.objects.first() or MemorySetup()


def languages() -> dict[str, str]:
    """Map the code of each language that has a word list to its name."""
    return BUILT_IN | dict(WordList.objects.order_by("name").values_list("language", "name"))


def check_language(code: str) -> None:
    if code not in (known := languages()):
        raise ValidationError(f"There is no such word list. There are: {', '.join(known)}.")


def screening_minutes(test_length: int) -> dict[str, int]:
    setup = memory_setup()
    study = setup.length / 2 * setup.word_ms / 1000
    return {
        "memory": math.ceil((study + setup.length * SECONDS_A_WORD) / 60),
        "performance": math.ceil(test_length * SECONDS_A_TASK / 60),
    }
