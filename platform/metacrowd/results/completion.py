"""Whether a project will get any more answers."""

from django.db.models import F

from metacrowd.projects.models import Project, Status
from metacrowd.recruitment.budget import budget_left, live_leases


def why_finished(project: Project) -> str:
    """Say why a project will get no more answers, if that is so."""
    work = project.tasks.filter(in_test=False, probe=False)
    if project.is_draft:
        return ""
    if project.study:
        done = project.max_workers and not work.filter(answer_count__lt=project.max_workers)[:1]
    else:
        aim = "wanted" if project.answer_limit is None else "need"  # `wanted` has an index
        done = not project.tasks.filter(answer_count__lt=F(aim), probe=False).exists()
    if done:
        return "complete"
    if project.status == Status.CLOSED:
        return "closed"
    live = live_leases(project)
    spent = project.answer_limit is not None and not budget_left(project) and not live.exists()
    return "budget" if spent else ""
