from datetime import timedelta

from metacrowd.accounts.forgetting import forget_sessions_of, prune_sessions, sessions_to_prune
from metacrowd.accounts.passwords import mail_reset_link
from metacrowd.jobs.registry import HANDLERS, Handler

HANDLERS["mail_reset_link"] = Handler(mail_reset_link, "prompt", timedelta(0))
HANDLERS["forget_sessions"] = Handler(forget_sessions_of, "long", timedelta(0))
HANDLERS["prune_sessions"] = Handler(prune_sessions, "long", timedelta(0), sessions_to_prune)
