from benchmarks.decisions import Load, measure
from metacrowd.jobs.registry import HANDLERS


def test_the_wait_for_a_decision_includes_the_jobs_delay():
    rate, waits = measure(Load(tasks=30, workers=3, pause=0.1), seconds=1.5)
    assert 0 < rate < 30
    assert max(waits) > HANDLERS["decide"].delay.total_seconds()
