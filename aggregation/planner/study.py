"""What a requester wants done, and the workers' time that it takes."""

import math
from dataclasses import dataclass

from metacog.checks import between

SCREENINGS = "none", "performance", "metacognition", "both"
# The usual bars, here and in a project: an accuracy this far above chance, and an AUROC2 over this.
ABOVE_CHANCE, MIN_AUROC2 = 0.1, 0.55
# The lowest and highest value of each number in a study, and whether it is whole.
RANGES = {
    "wanted": (0.05, 1, False),
    "tasks": (1, 10**8, True),
    "tasks_per_worker": (1, 10**6, True),
    "seconds": (0.1, 3600, False),
    "test_length": (1, 500, True),
    "memory_minutes": (0, 600, False),
    "pay_per_hour": (0.01, 10**9, False),
}


@dataclass(frozen=True)
class Screen:
    """A way of screening. A minimum is None where its test is not taken."""

    min_accuracy: float | None = None
    min_auroc2: float | None = None

    @property
    def name(self) -> str:
        return SCREENINGS[(self.min_accuracy is not None) + 2 * (self.min_auroc2 is not None)]


@dataclass(frozen=True)
class Bill:
    """`volunteers` must take the tests for `workers` to pass. `test_hours` are among `hours`."""

    workers: int
    volunteers: int
    test_hours: float
    hours: float
    cost: float


@dataclass(frozen=True)
class Study:
    """`wanted` is the share of labels that should be right, and `seconds` an answer's time."""

    wanted: float = 0.9
    tasks: int = 1000
    tasks_per_worker: int = 200
    seconds: float = 10
    test_length: int = 30
    memory_minutes: float = 11
    pay_per_hour: float = 12
    screenings: tuple[str, ...] = SCREENINGS
    min_accuracy: float | None = None  # the mildest to try. Default: ABOVE_CHANCE over chance
    min_auroc2: float = MIN_AUROC2

    def __post_init__(self) -> None:
        for name, (low, high, whole) in RANGES.items():
            between(name, getattr(self, name), low, high, whole=whole)
        between("min_accuracy", self.min_accuracy or 0, 0, 1)
        between("min_auroc2", self.min_auroc2, 0, 1)
        if not self.screenings or not set(self.screenings) <= set(SCREENINGS):
            raise ValueError(f"screenings must be some of {', '.join(SCREENINGS)}")

    def bill(self, screen: Screen, answers: int, insightful: float, passing: float) -> Bill:
        """Pay everyone for their time. The memory test comes first, and `insightful` pass it."""
        workers = max(answers, math.ceil(self.tasks * answers / self.tasks_per_worker))
        volunteers = math.ceil(workers / passing - 1e-9)
        memory = 60 * self.memory_minutes * (screen.min_auroc2 is not None)
        test = insightful * self.test_length * self.seconds * (screen.min_accuracy is not None)
        test_hours = volunteers * (memory + test) / 3600
        hours = test_hours + self.tasks * answers * self.seconds / 3600
        return Bill(workers, volunteers, test_hours, hours, hours * self.pay_per_hour)
