"""Finding tasks by their text or id, and by where they stand."""

import json

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from metacrowd.projects.models import Stop, Task

FILTERS = {
    "collecting": ("Still collecting answers", Q(answer_count__lt=F("need"), probe=False)),
    **{stop.value: (stop.label, Q(stop=stop)) for stop in Stop},
    "reported": ("Reported as broken", Q(reports__gt=0)),
    "gold": ("Gold", ~Q(gold="")),
    "test": ("In the performance test", Q(in_test=True)),
}
SHOW = [(name, label) for name, (label, _) in FILTERS.items()]


def find_tasks(tasks: QuerySet[Task], search: str = "", show: str = "") -> QuerySet[Task]:
    if show:
        tasks = tasks.filter(FILTERS[show][1])
    if search:
        as_stored = json.dumps(search, ensure_ascii=False)[1:-1]
        tasks = tasks.alias(text=Cast("posts", TextField()))
        tasks = tasks.filter(Q(name__icontains=search) | Q(text__icontains=as_stored))
    return tasks
