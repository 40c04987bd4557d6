"""How a worker's part ended, which decides their fixed pay. It is never taken back."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from metacrowd.database import writing
from metacrowd.pretests.models import MemoryTest, Phase
from metacrowd.projects.models import Project, Status
from metacrowd.recruitment.models import Admission, Outcome, State
from metacrowd.recruitment.places import share_size

BEGUN_TEST = Q(studied__gt=0) | Q(phase=Phase.DONE)


def settle_one(admission: Admission) -> None:
    """Settle an admission whose changes have been saved."""
    project, one = admission.project, Admission.objects.filter(pk=admission.pk)
    if project.status == Status.CLOSED and admission.state != State.SCREENED_OUT:
        settle_on_closing(project, one)
    else:
        _settle(project, one, _completed(project))
    admission.refresh_from_db(fields=["outcome"])


def settle_on_closing(project: Project, among: QuerySet[Admission] | None = None) -> None:
    """Settle all who had begun. Whether they ever come back makes no difference to their pay."""
    tests = MemoryTest.objects.filter(project=project, worker=OuterRef("worker"))
    tried = Exists(tests.filter(BEGUN_TEST))
    begun = Q(state=State.WAITING) | Q(answer_count__gt=0) | tried
    completed = _completed(project)
    if project.has_shares and not project.memory_only:
        cut_short = Q(reserved_until__gt=timezone.now()) | Q(state=State.PAUSED)
        completed &= cut_short | Q(work_count__gte=(share_size(project) + 1) // 2)
    rows = project.admissions.all() if among is None else among
    _settle(project, rows.filter(begun, worker__deleted=False), completed)


def _completed(project: Project) -> Q:
    """It takes a whole share, or else some work and no more skips than answers."""
    if project.memory_only:
        return Q(memory_accuracy__isnull=False)
    enough = Q(work_count__gte=F("skip_count"))
    if project.has_shares:
        enough |= Q(work_count__gte=share_size(project))
    return Q(work_count__gt=0) & enough


def _settle(project: Project, ended: QuerySet[Admission], completed: Q) -> None:
    """Whoever has not completed is paid as screened out."""
    ended = ended.exclude(state__in=[State.BLOCKED, State.IMPORTED])
    with writing():
        ended.filter(completed).exclude(outcome=Outcome.COMPLETED).update(outcome=Outcome.COMPLETED)
        ended.filter(outcome="").update(outcome=Outcome.SCREENED_OUT)
        give_codes(project, ended)


def give_codes(project: Project, admissions: QuerySet[Admission]) -> None:
    """Choose the way back to Prolific. It takes one code for a submission, so the first stays."""
    unsent = project.participants.filter(admission__in=admissions.exclude(outcome=""), sent_as="")
    out = Q(admission__outcome=Outcome.SCREENED_OUT)
    unsent.filter(out, project__prolific__screened_out_code__gt="").update(
        sent_as=Outcome.SCREENED_OUT
    )
    # The whole reward may stand in for a screen-out, but not for work that was skipped or left.
    met = Q(admission__work_count__gt=0) | Q(admission__skip_count__gt=0)
    unsent.filter(~out | ~met).update(sent_as=Outcome.COMPLETED)
