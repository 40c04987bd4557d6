from datetime import timedelta

from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.recruitment.budget import projects_to_reclaim, reclaim
from metacrowd.recruitment.ending import credit_everyone
from metacrowd.recruitment.no_shows import drop_no_shows, projects_held_up
from metacrowd.recruitment.pay.bonus import AWARDING

HANDLERS["credit_time"] = Handler(credit_everyone, "long", delay=timedelta())
HANDLERS["reclaim"] = Handler(reclaim, "long", delay=timedelta(), overdue=projects_to_reclaim)
HANDLERS["drop_no_shows"] = Handler(
    drop_no_shows, "long", delay=timedelta(), overdue=projects_held_up
)
AWARDING.register()
