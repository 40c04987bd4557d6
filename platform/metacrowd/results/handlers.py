from datetime import timedelta

from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.results.aggregating import aggregate_when_due, stale_projects
from metacrowd.results.deciding import decide, undecided_projects

HANDLERS["decide"] = Handler(
    decide, "prompt", delay=timedelta(seconds=0.25), overdue=undecided_projects
)
HANDLERS["aggregate"] = Handler(
    aggregate_when_due, "long", delay=timedelta(seconds=0.25), overdue=stale_projects
)
