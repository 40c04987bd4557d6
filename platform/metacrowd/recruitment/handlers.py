from datetime import timedelta

from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.recruitment.budget import projects_to_reclaim, reclaim
from metacrowd.recruitment.ending import credit_everyone
from metacrowd.recruitment.pay.bonus import AWARDING

HANDLERS["credit_time"] = Handler(credit_everyone, "long", delay=timedelta())
HANDLERS["reclaim"] = Handler(reclaim, "long", delay=timedelta(), overdue=projects_to_reclaim)
AWARDING.register()
