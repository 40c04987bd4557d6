"""Joining a project, by its open link or by a personal invitation."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_noop

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.pretests.memory import prepare_test
from metacrowd.projects.models import Project, Screening, Status
from metacrowd.recruitment.admission import screen
from metacrowd.recruitment.consent import Terms, record_version, terms_of
from metacrowd.recruitment.marks import Marks, is_blocked
from metacrowd.recruitment.models import Admission, Invite
from metacrowd.recruitment.places import (
    can_pay_a_newcomer,
    has_work_to_give,
    hold_intake,
    places_left,
)
from metacrowd.recruitment.prolific.entering import Claim, enrol, is_kept_from

NOT_OPEN: dict[str, str] = {
    Status.DRAFT: gettext_noop("This project has not opened yet."),
    Status.PAUSED: gettext_noop("This project is paused. Try again later."),
    Status.CLOSED: gettext_noop("This project has closed."),
}
FULL = gettext_noop("This project has all the people that it needs. Thank you for coming.")
NO_WORK = gettext_noop("This project has all the answers that it needs. Thank you for coming.")
USED = gettext_noop(
    "This invitation has been used. If that was you, come back by your private link."
)
KNOWN_ONLY = gettext_noop(
    "This invitation is for a known worker. Open your private link first, then this."
)
KEPT_APART = gettext_noop(
    "You are signed in by another researcher's Prolific study, and that account stays with them. "
    "Open this link in a private window, or save your private link and sign out."
)


@dataclass(frozen=True)
class Door:
    """What a code leads to: a project, with the invitation or the id from Prolific, if any."""

    project: Project
    invite: Invite | None = None
    claim: Claim | None = None


def find_door(code: str) -> Door | None:
    if invite := Invite.objects.select_related("project").filter(code=code).first():
        return Door(invite.project, invite)
    project = Project.objects.filter(join_code=code).first()
    return Door(project) if project else None


def why_not_join(door: Door, worker: User | None, marks: Marks) -> str | None:
    """Say why a newcomer should not begin: nobody should sit a test for work that is gone."""
    project, invite = door.project, door.invite
    if project.status in NOT_OPEN:
        return NOT_OPEN[project.status]
    if not (invite or door.claim) and project.by_invitation:
        return gettext_noop("This project is by invitation. Ask its owner for a personal link.")
    if invite and invite.used_at:
        return USED
    if invite and invite.worker_id and not (worker and worker.pk == invite.worker_id):
        return KNOWN_ONLY
    if is_blocked(project, worker, marks):
        return gettext_noop("This project is not open to you.")
    if worker and is_kept_from(project, worker):
        return KEPT_APART
    if places_left(project) == 0 or not can_pay_a_newcomer(project):
        return FULL
    return None if project.memory_only or has_work_to_give(project) else NO_WORK


def join(
    project: Project,
    worker: User,
    invite: Invite | None = None,
    marks: Marks | None = None,
    claim: Claim | None = None,
    shown: Terms | None = None,
    **demographics: Any,
) -> Admission:
    """Record a worker's consent, and start their tests. Joining again changes nothing."""
    marks, now = marks or Marks(), timezone.now()
    with writing():
        hold_intake(project)
        if admission := project.admissions.filter(worker=worker).first():
            return admission
        why = why_not_join(Door(project, invite, claim), worker, marks)
        # With no test to sit, a latecomer loses nothing, and is there if work comes free.
        if why and (why != NO_WORK or project.screening != Screening.NONE or project.has_shares):
            raise ValidationError(why)
        unused = project.invites.filter(used_at=None)
        if invite and not unused.filter(pk=invite.pk).update(worker=worker, used_at=now):
            raise ValidationError(USED)
        unused.filter(worker=worker).update(used_at=now)
        admission = project.admissions.create(
            worker=worker,
            consent=record_version(project, shown or terms_of(project)),
            browser=marks.browser,
            network=marks.network,
            seen_at=now,
            **(demographics if project.ask_demographics else {}),
        )
        if claim:
            enrol(admission, claim)
        if project.has_memory_test:
            prepare_test(worker.pk, project)
        screen(admission, project)
    return admission
