"""Finding tasks by their text, id, topic or image's address, and by where they stand."""

from django.db.models import F, Q, QuerySet

from metacrowd.database import any_item_contains, contains
from metacrowd.projects.models import Stop, Task
from metacrowd.projects.showing import ELSEWHERE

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
        in_text = any_item_contains("projects_task.posts", search)
        found = contains("name", search) | Q(in_text) | contains("topic", search)
        # A stored image has a name of our own making, which would match by accident.
        tasks = tasks.filter(found | (ELSEWHERE & contains("image", search)))
    return tasks
