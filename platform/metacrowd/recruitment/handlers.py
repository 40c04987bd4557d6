from datetime import timedelta

from metacrowd.jobs.registry import HANDLERS, Handler
from metacrowd.recruitment.ending import credit_everyone

HANDLERS["credit_time"] = Handler(credit_everyone, "long", delay=timedelta())
