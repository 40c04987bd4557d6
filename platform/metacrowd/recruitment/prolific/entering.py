"""Who comes in from Prolific: checking their ids, and finding the worker that they are."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from metacrowd.accounts.models import User
from metacrowd.database import writing
from metacrowd.projects.models import Project
from metacrowd.recruitment.models import (
    PROLIFIC_ID,
    Admission,
    Participant,
    ProlificStudy,
    Verification,
)
from metacrowd.recruitment.pay.ledger import line_of
from metacrowd.recruitment.pay.outcomes import give_codes
from metacrowd.recruitment.places import hold_intake, within_budget
from metacrowd.recruitment.prolific import service
from metacrowd.recruitment.prolific.ids import mark_of
from metacrowd.recruitment.prolific.service import Ids, UnavailableError, UnconfirmedError

TAKEN_PART = gettext_noop("This Prolific id has taken part already.")


@dataclass(frozen=True)
class Claim:
    participant_id: str
    verified: bool


def is_preview(ids: Ids) -> bool:
    return not all(re.match(PROLIFIC_ID, one) for one in vars(ids).values())


def check(study: ProlificStudy, ids: Ids, signature: str, address: str) -> Claim:
    """Verify ids in the study's way. A failure is noted for the researcher, and raised."""
    try:
        if study.verification == Verification.SIGNED:
            studies = service.check_signature(ids, signature, address)
        elif study.verification == Verification.TOKEN:
            studies = service.check_submission(ids, study.sealed_token)
        else:
            studies = [ids.study]
        if study.study_id and study.study_id not in studies:
            raise UnconfirmedError(gettext_noop("The address was another study's."))
    except (UnconfirmedError, UnavailableError) as error:
        with writing():
            noted = ProlificStudy.objects.filter(pk=study.pk)
            noted.update(trouble=str(error), trouble_at=timezone.now())
        raise
    return Claim(ids.participant, study.verification != Verification.NONE)


def kept_from(project: Project) -> QuerySet[Participant]:
    """Return the participants to whose workers another owner's entry addresses lead.

    That owner sees the ids that verify their studies, so such a worker works for nobody else.
    """
    proofs = Participant.objects.filter(verified=True, admission__isnull=False)
    return proofs.exclude(project__owner=project.owner_id)


def is_kept_from(project: Project, worker: User) -> bool:
    return kept_from(project).filter(admission__worker=worker).exists()


def find_worker(project: Project, claim: Claim, signed_in: User | None) -> User | None:
    """Return the worker that a claim may act as, or None for a newcomer.

    A verified claim leads only to a worker that was made by one, for the same owner. The browser's
    own worker is never taken for it: that may be an account made otherwise, or a stranger's.
    """
    claimed = Admission.objects.filter(participant__participant_id=claim.participant_id)
    if claim.verified:
        proven = claimed.filter(project__owner=project.owner_id, participant__verified=True)
        found = proven.filter(project=project).first() or proven.order_by("pk").last()
        return found.worker if found else None
    # Or whoever sent their own link to a worker would get that worker's pay.
    if signed_in and claimed.filter(worker=signed_in).exists():
        return None if is_kept_from(project, signed_in) else signed_in
    return None


def resume(project: Project, claim: Claim, signed_in: User | None) -> Admission | None:
    """Return the admission of one who has joined already, and note the id that they bring."""
    with writing():
        hold_intake(project)
        worker = find_worker(project, claim, signed_in)
        if not (admission := project.admissions.filter(worker=worker).first()):
            return None
        if not (tied := project.participants.filter(admission=admission)).exists():
            # They joined by a link. From here on it is Prolific that pays the fixed amount.
            if (line := line_of(admission)) and line.paid:
                raise ValidationError(
                    gettext_noop("You have taken part already, and have been paid directly.")
                )
            with within_budget(project, TAKEN_PART):
                enrol(admission, claim)
                give_codes(project, project.admissions.filter(pk=admission.pk))
        elif claim.verified:
            tied.update(verified=True)
    return admission


def enrol(admission: Admission, claim: Claim) -> None:
    """Tie an admission to its participant id. The caller holds the intake."""
    project = admission.project
    mark = mark_of(project, claim.participant_id)
    if project.remnants.filter(participant_mark=mark, verified=True).exists():
        raise ValidationError(TAKEN_PART)
    project.participants.create(admission=admission, **vars(claim))
