"""A crowd's answers, checked and encoded once for any method."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from aggregation import columns
from aggregation.arrays import Codes, Flags, Floats, row_sum
from aggregation.columns import MISSING, Objects
from aggregation.menus import Menus, Own, own_choices, padded
from aggregation.reading import (
    check_width,
    checked_scale,
    in_use,
    last_answers,
    place_gold,
    read_choices,
    read_ids,
    read_numbers,
    read_truths,
)


@dataclass(frozen=True)
class Crowd:
    """`task`, `worker`, `label` and `topic` hold, for each answer, a place in their plurals.

    `rating` is the confidence as it was given, and NaN where it was not. `gold` holds, for each
    task, the place of its true label, or -1. `repeated` counts the answers that a later one by the
    same worker replaced, and `empty` those that had no label. `menus` is set if any task has
    choices of its own.
    """

    tasks: Objects
    workers: Objects
    choices: Objects
    topics: Objects
    task: Codes
    worker: Codes
    label: Codes
    topic: Codes | None
    rating: Floats | None
    prediction: Floats | None
    scale: tuple[float, float] | None
    gold: Codes
    repeated: int
    empty: int
    menus: Menus | None = None

    @classmethod
    def read(
        cls,
        answers: Any,
        *,
        gold: Mapping[Any, Hashable] | None = None,
        choices: Sequence[Hashable] | None = None,
        scale: tuple[float, float] | None = None,
        task_choices: Own | None = None,
    ) -> Self:
        """Read answers. The arguments are those of `aggregate`."""
        if isinstance(answers, cls):
            if any(option is not None for option in (gold, choices, scale, task_choices)):
                raise ValueError("pass gold, choices and scale to Crowd.read, with the answers")
            return answers.answered()
        table = columns.pick(
            answers, ["task", "worker", "label"], ["confidence", "prediction", "topic"]
        )
        truths, own = read_truths(gold), own_choices(task_choices)
        seen, label = columns.factorize(table["label"], "label")
        labelled = label != MISSING
        tasks, task = read_ids(table, "task", labelled)
        usual = seen
        if own:
            has_own = np.isin(task, columns.match(list(own), tasks, "task_choices", "task"))
            usual = seen[np.unique(label[labelled & ~has_own])]
        known = read_choices(
            usual, {t: truth for t, truth in truths.items() if t not in own}, choices
        )
        workers, worker = read_ids(table, "worker", labelled)
        rows = last_answers(task * len(workers) + worker, labelled)
        if not isinstance(rows, slice):
            (tasks, task), (workers, worker) = (
                in_use(tasks, task[rows]),
                in_use(workers, worker[rows]),
            )
        topics, topic = columns.factorize(table.get("topic", ()), "topic")
        menus = None
        if own and any(lists := [own.get(one) for one in tasks]):
            check_width(max(len(one or ()) for one in lists), "task_choices")
            menus = Menus.of(lists, known)
            placed = menus.place(tasks, task, seen, label[rows], "label")
        else:
            placed = columns.places(seen, known)[label[rows]]
        return cls(
            tasks=tasks,
            workers=workers,
            choices=padded(known, menus.names.shape[1] if menus else 0),
            topics=topics,
            task=task,
            worker=worker,
            label=placed,
            topic=topic[rows] if len(topics) else None,
            rating=read_numbers(table, "confidence", rows, checked_scale(scale)),
            prediction=read_numbers(table, "prediction", rows, (0, 1)),
            scale=scale,
            gold=place_gold(tasks, truths, known, menus),
            repeated=int(labelled.sum()) - len(task),
            empty=len(label) - int(labelled.sum()),
            menus=menus,
        )

    @cached_property
    def confidence(self) -> Floats:
        """Confidence mapped linearly onto 1 to 5. An answer that gave none counts as 3."""
        if self.rating is None:
            raise ValueError("this method needs a column 'confidence', and the answers have none")
        given = self.rating[~np.isnan(self.rating)]
        if self.scale is not None:
            low, high = self.scale
        elif ((given >= 1) & (given <= 5) & (given == given.round())).all():
            low, high = 1, 5
        elif (low := given.min()) == (high := given.max()):
            return np.full_like(self.rating, 3)
        return np.nan_to_num(1 + 4 * (self.rating - low) / (high - low), nan=3)

    @cached_property
    def votes(self) -> Floats:
        """The number of answers for each task and choice."""
        return self.tally()

    @cached_property
    def answer_counts(self) -> Codes:
        return np.bincount(self.task, minlength=len(self.tasks))

    @cached_property
    def is_gold(self) -> Flags:
        return self.gold != MISSING

    @property
    def offered(self) -> Flags | None:
        """Which columns each task has, or None if every task has them all."""
        return self.menus.offered if self.menus else None

    @cached_property
    def choice_counts(self) -> Codes:
        if self.offered is None:
            return np.broadcast_to(len(self.choices), len(self.tasks))
        return np.asarray(self.offered.sum(axis=1))

    @cached_property
    def even(self) -> Floats:
        """Each task's distribution with no answers to go by."""
        shape = len(self.tasks), len(self.choices)
        return self.rule_out(np.broadcast_to(1 / self.choice_counts[:, None], shape))

    def rule_out(self, table: Floats, value: float = 0) -> Floats:
        """Return a table of tasks by choices, with `value` wherever the task lacks the choice."""
        return table if self.offered is None else np.where(self.offered, table, value)

    def named(self, places: Codes) -> Objects:
        """Return the label that stands at each task's place."""
        return self.menus.names[self.menus.menu, places] if self.menus else self.choices[places]

    def widened(self, width: int) -> Self:
        """Return the crowd with this many columns. No task has the new ones."""
        if width <= len(self.choices):
            return self
        menus = self.menus or Menus.of([None] * len(self.tasks), self.choices.tolist())
        return replace(self, choices=padded(self.choices, width), menus=menus.widened(width))

    def tally(self, weights: Floats | None = None) -> Floats:
        """Sum the answers' weights, 1 each by default, into a table of tasks by choices."""
        shape = len(self.tasks), len(self.choices)
        sums = np.bincount(self.task * shape[1] + self.label, weights, shape[0] * shape[1])
        return sums.reshape(shape).astype(np.float64, copy=False)

    def weighted(self, weights: Floats) -> Floats:
        """Tally weights, but count heads in a task whose weights are all 0."""
        return self.or_votes(self.tally(weights))

    def or_votes(self, scores: Floats) -> Floats:
        """Put the votes, in place, in each row that has no weight."""
        empty = np.flatnonzero(row_sum(scores) == 0)
        scores[empty] = self.votes[empty]
        return scores

    def by_worker(self, values: Floats | Flags | None = None) -> Floats:
        """Sum a value of each answer, 1 by default, for each worker."""
        return np.bincount(self.worker, values, len(self.workers)).astype(np.float64)

    def labels_by_worker(self) -> Codes:
        """Count how often each worker gave each choice."""
        shape = len(self.workers), len(self.choices)
        place = self.worker * shape[1] + self.label
        return np.bincount(place, minlength=shape[0] * shape[1]).reshape(shape)

    def without(self, workers: Flags) -> Self:
        """Return the crowd less these workers' answers. Every task and worker keeps its place."""
        return self.only(~workers[self.worker]) if workers.any() else self

    def only(self, rows: Flags | Codes) -> Self:
        """Return the crowd with these answers alone."""
        names = "task", "worker", "label", "topic", "rating", "prediction"
        given = {name: values for name in names if (values := getattr(self, name)) is not None}
        return replace(self, **{name: values[rows] for name, values in given.items()})

    def answered(self) -> Self:
        """Return the crowd less the tasks and workers that `only` has left with no answer."""
        tasks, workers = np.flatnonzero(self.answer_counts), np.flatnonzero(self.by_worker())
        if (len(tasks), len(workers)) == (len(self.tasks), len(self.workers)):
            return self
        return self.renumbered(tasks, workers)

    def renumbered(self, tasks: Codes, workers: Codes) -> Self:
        """Keep these tasks and workers, in this order. They must cover all the answers."""

        def places(kept: Codes, count: int) -> Codes:
            found = np.empty(count, np.intp)
            found[kept] = np.arange(len(kept))
            return found

        return replace(
            self,
            tasks=self.tasks[tasks],
            workers=self.workers[workers],
            task=places(tasks, len(self.tasks))[self.task],
            worker=places(workers, len(self.workers))[self.worker],
            gold=self.gold[tasks],
            menus=self.menus and replace(self.menus, menu=self.menus.menu[tasks]),
        )

    def keep_gold(self, distribution: Floats) -> Floats:
        """Make each gold task's row certain of its label, in place."""
        tasks = np.flatnonzero(self.is_gold)
        distribution[tasks] = 0
        distribution[tasks, self.gold[tasks]] = 1
        return distribution
