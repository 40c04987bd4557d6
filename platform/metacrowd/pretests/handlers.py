from datetime import timedelta

from metacrowd.jobs.registry import HANDLERS, SITE, Handler
from metacrowd.pretests.pooling import pool_scores
from metacrowd.pretests.scores import (
    score_memory_tests,
    score_workers,
    unscored_projects,
    unscored_tests,
)

HANDLERS["pool_scores"] = Handler(pool_scores, "long", delay=timedelta())
HANDLERS["score_workers"] = Handler(
    score_workers, "long", delay=timedelta(seconds=1), overdue=unscored_projects
)
HANDLERS["score_memory_tests"] = Handler(
    lambda _: score_memory_tests(),
    "long",
    delay=timedelta(seconds=1),
    overdue=lambda: [SITE] if unscored_tests().exists() else [],
)
