from datetime import timedelta

from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.recruitment.budget import projects_to_reclaim, reclaim

HANDLERS["reclaim"] = Handler(reclaim, "long", delay=timedelta(), overdue=projects_to_reclaim)
