import pytest
from django.contrib.sessions.models import Session

from metacrowd.jobs.models import Job
from metacrowd.jobs.tasks import run_job, sweep
from tests import factories as make

pytestmark = pytest.mark.django_db


def test_sessions_go_with_their_workers_data_or_once_they_have_lapsed(
    django_capture_on_commit_callbacks, later
):
    def left_after(step):
        with django_capture_on_commit_callbacks(execute=True):
            step()
        for job in Job.objects.all():
            run_job(job.pk)
        return set(Session.objects.values_list("pk", flat=True))

    leaves = make.user("worker")
    make.pages(leaves)  # on another device
    others = {make.pages(make.user("worker")).session.session_key}
    assert left_after(lambda: make.api(leaves).delete("/api/v1/me/")) == others
    later(days=92)
    fresh = {make.pages(make.user("worker")).session.session_key}
    assert left_after(sweep) == fresh
