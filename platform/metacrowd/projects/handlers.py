from datetime import timedelta
from functools import partial

from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.projects import chores
from metacrowd.projects.difficulty import GRADING
from metacrowd.projects.importing import CLEARING
from metacrowd.projects.managing import COPYING, DELETING
from metacrowd.projects.respelling import RESPELLING
from metacrowd.projects.wanting import APPLYING, APPLYING_AFRESH

STEPS = {
    s.kind.value: s for s in (COPYING, APPLYING, APPLYING_AFRESH, RESPELLING, CLEARING, DELETING)
}
HANDLERS["chore"] = Handler(
    partial(chores.carry_on, STEPS),
    "prompt",
    delay=timedelta(),
    overdue=partial(chores.unfinished, STEPS),
)
GRADING.register()
