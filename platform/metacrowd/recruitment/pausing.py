"""Pausing a worker in all of one's projects at once."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.projects.models import Project, Status
from metacrowd.recruitment.admission import decide_by_hand
from metacrowd.recruitment.models import Admission, State


def pausable(viewer: User) -> QuerySet[Admission]:
    rows = Admission.objects.filter(
        project__in=Project.objects.managed_by(viewer), state__in=[State.ADMITTED, State.FINISHED]
    )
    return rows.filter(worker__deleted=False).exclude(project__status=Status.CLOSED)


def pause_everywhere(worker: User, by: User, note: str = "") -> list[int]:
    """Pause a worker wherever `by` manages work that they could do, and return those projects."""
    with writing():
        if not (admissions := list(pausable(by).filter(worker=worker).order_by("project"))):
            raise ValidationError("This worker is not at work in any of your projects.")
        return [decide_by_hand(one, State.PAUSED, by, note).project_id for one in admissions]
