"""Workers with their stored scores, as far as the viewer may see them."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, FilteredRelation, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from metacrowd.accounts.models import Role, User
from metacrowd.pretests.memory import finished_test
from metacrowd.pretests.models import MemoryTest, ProjectScore
from metacrowd.projects.models import Project
from metacrowd.recruitment.models import Admission

Workers = QuerySet[Any, Any]


def all_workers() -> Workers:
    theirs = Admission.objects.filter(worker=OuterRef("pk")).values("worker")
    answers = Subquery(theirs.annotate(total=Sum("answer_count")).values("total"))
    return _with_scores(User.objects.filter(role=Role.WORKER), "overall_score").annotate(
        answer_count=Coalesce(answers, 0)
    )


def project_workers(project: Project) -> Workers:
    workers = User.objects.annotate(
        here=FilteredRelation("admissions", condition=Q(admissions__project=project)),
        score=FilteredRelation("project_scores", condition=Q(project_scores__project=project)),
    )
    return (
        _with_scores(workers, "score")
        .annotate(
            answer_count=F("here__answer_count"), state=F("here__state"), reason=F("here__reason")
        )
        .filter(state__isnull=False)
    )


def _with_scores(workers: Workers, score: str) -> Workers:
    return workers.annotate(
        memory_test=FilteredRelation("memory_tests", condition=Q(memory_tests__current=True)),
        gold_answers=Coalesce(f"{score}__trials", 0),
        accuracy=F(f"{score}__accuracy"),
        gold_auroc2=F(f"{score}__auroc2"),
        memory_accuracy=F("memory_test__accuracy"),
        auroc2=F("memory_test__auroc2"),
    )


@dataclass(frozen=True)
class Profile:
    worker: User
    memory: MemoryTest | None
    projects: list[tuple[Admission, ProjectScore | None]]


def profile(viewer: User, worker_id: int) -> Profile:
    """Return one worker. A requester sees only their own workers, in their own projects."""
    admissions = Admission.objects.filter(project__in=Project.objects.managed_by(viewer))
    workers = User.objects.filter(role=Role.WORKER)
    if not viewer.is_admin:
        workers = workers.filter(pk__in=admissions.values("worker"))
    worker = get_object_or_404(workers, pk=worker_id)
    scores = {score.project_id: score for score in worker.project_scores.all()}
    theirs = admissions.filter(worker=worker).select_related("project").order_by("-pk")
    return Profile(
        worker, finished_test(worker.pk), [(a, scores.get(a.project_id)) for a in theirs]
    )
