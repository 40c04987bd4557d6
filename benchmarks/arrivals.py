"""Real people arrive at an adaptive project and take turns, until none of them can add to it."""

import time
from collections import Counter, deque
from dataclasses import dataclass
from typing import Any

from benchmarks.client import Client
from benchmarks.replay import Given, answers_to

AT_ONCE, TURN = 9, 5  # people at work together; answers that one gives before the next has a turn
LOOK_EVERY, PATIENCE = 2.0, 120  # seconds


@dataclass(eq=False)
class Person:
    name: str
    left: Given  # what they have not yet been asked
    client: Client | None = None


class Arrivals:
    """A newcomer arrives whenever too few of those who came before can answer an open task."""

    def __init__(self, admin: Client, project: dict[str, Any], people: dict[str, Given]) -> None:
        """`people` are in order of arrival."""
        self.admin, self.project, self.path = admin, project, f"projects/{project['id']}/"
        self.outside = [Person(name, dict(given)) for name, given in people.items()]
        self.inside: deque[Person] = deque()
        self.missing: Counter[str] = Counter()  # the answers that each open task wants
        self.sent = 0

    def run(self) -> int:
        """Return how many answers were given."""
        looked, answered = -LOOK_EVERY, time.monotonic()
        while time.monotonic() < answered + PATIENCE:
            if time.monotonic() > looked + LOOK_EVERY:
                self._look()
                looked = time.monotonic()
            if person := self._next():
                if self._take_turn(person):
                    answered = time.monotonic()
            elif self._is_over():
                return self.sent
        raise TimeoutError(f"Project {self.project['id']} took no answer for {PATIENCE} s")

    def _look(self) -> None:
        rows = self.admin.rows(f"{self.path}tasks/?show=collecting")
        self.missing = +Counter({row["task"]: row["wanted"] - row["answers"] for row in rows})

    def _is_over(self) -> bool:
        """A full run may reopen any task, so only a look after the last one counts."""
        if self.admin.call(f"{self.path}labels/?limit=1")["stale"]:
            time.sleep(0.3)
            return False
        self._look()
        return not any(map(self._can_help, [*self.inside, *self.outside]))

    def _can_help(self, person: Person) -> bool:
        return not self.missing.keys().isdisjoint(person.left.keys())

    def _next(self) -> Person | None:
        able = list(filter(self._can_help, self.inside))
        short = len(able) < min(AT_ONCE, self.missing.total())
        if short and (person := next(filter(self._can_help, self.outside), None)):
            self.outside.remove(person)
        elif able:
            self.inside.remove(person := able[0])
        else:
            return None
        self.inside.append(person)
        return person

    def _take_turn(self, person: Person) -> int:
        name = f"replayed-{self.project['id']}-{person.name}"
        person.client = person.client or self.admin.recruit(self.project, name, simulated=False)
        before = self.sent
        answers: list[dict[str, Any]] = []
        while True:
            goes_on = self.sent < before + TURN and self._can_help(person)
            # Asked for more than a fiftieth of the open tasks, the server hands out far fewer.
            want = min(20, max(2, len(self.missing) // 50)) if goes_on else 0
            reply = person.client.call(f"{self.path}work/", {"answers": answers, "want": want})
            if reply["refused"]:
                raise RuntimeError(f"The server did not take a person's answers: {reply}")
            if reply["state"] in ("paused", "screened_out"):
                self.inside.remove(person)
            if not reply["tasks"]:
                person.client.connection.close()
                return self.sent - before
            answers = answers_to(reply["tasks"], person.left)
            for task in (task["posts"][0] for task in reply["tasks"]):
                if person.left.pop(task, None):
                    self.sent += 1
                    self.missing[task] -= 1
                    if self.missing[task] <= 0:
                        del self.missing[task]
