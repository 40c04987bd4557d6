"""A large project's tasks are changed by a job, which must end where a small one's request does."""

import pytest

from metacrowd.audit.models import Entry
from metacrowd.jobs.registry import HANDLERS
from metacrowd.projects import chores
from metacrowd.projects.handlers import STEPS
from metacrowd.projects.models import Chore, Project
from metacrowd.results.aggregating import aggregate_project
from metacrowd.results.webhooks.finishing import announce_finished
from metacrowd.results.webhooks.managing import add_webhook
from tests import factories as make
from tests.factories import Worker
from tests.projects.scenes import rows, worked
from tests.recruitment.pay.scenes import paid
from tests.results.scenes import call

pytestmark = pytest.mark.django_db
STATE = "name", "posts", "gold", "need", "wanted", "probe", "in_test", "stop"


@pytest.fixture
def enlarge(monkeypatch):
    """Return a function after which ten tasks are many, and each run of the job does one batch."""

    def shrink_limits():
        for name, value in {"AT_ONCE": 3, "BATCH": 4, "SECONDS": -1}.items():
            monkeypatch.setattr(chores, name, value)

    return shrink_limits


def finish(project_id):
    while chore := Chore.objects.filter(pk=project_id).first():
        name = "chore" if chore.kind in STEPS else chore.kind
        assert project_id in HANDLERS[name].overdue()
        HANDLERS[name].run(project_id)


def state(project):
    project = Project.objects.get(pk=project.pk)
    tasks = list(project.tasks.order_by("pk").values_list(*STATE))
    return tasks, project.task_count, project.probe_count, project.has_topics


def patch(project, **settings):
    return make.api(project.owner).patch(f"/api/v1/projects/{project.pk}/", settings).json()


def test_a_copy_shows_its_progress_and_holds_both_projects_until_it_is_whole(enlarge):
    project = worked()
    call(project, "tasks/", [{"text": "One more", "topic": "Sport"}])
    whole = state(Project(pk=call(project, "copy/", {})["id"]))
    enlarge()
    copy = Project.objects.get(pk=call(project, "copy/", {})["id"])
    chores.carry_on(STEPS, copy.pk)
    assert call(copy, "")["chore"] == {"kind": "copy", "progress": 4 / 11}
    assert "4 of 11 tasks" in make.pages(copy.owner).get(f"/projects/{copy.pk}/").text
    for refused in (call(copy, "open/", {}), call(project, "delete/", {"name": project.name})):
        assert "Copying the tasks is under way" in refused["detail"]
    finish(copy.pk)
    assert (state(copy), call(copy, "")["chore"]) == (whole, None)


def test_opening_and_changed_settings_reach_every_task_even_if_they_overlap(enlarge):
    def change(project):
        call(project, "open/", {})
        chores.carry_on(STEPS, project.pk)
        patch(project, min_answers=4)
        chores.carry_on(STEPS, project.pk)
        return patch(project, budget_answers=500)["chore"]

    small, large = (make.draft(tasks=9, gold=6, answers_per_task=None) for _ in range(2))
    assert change(small) is None
    enlarge()
    assert change(large) == {"kind": "apply_afresh", "progress": 0}
    finish(large.pk)
    assert state(large) == state(small)
    assert (state(large)[2], set(large.tasks.values_list("need", flat=True))) == (6, {4})


def test_removing_tasks_leaves_an_empty_draft(enlarge):
    project = make.draft(tasks=9)
    enlarge()
    reply = make.api(project.owner).delete(f"/api/v1/projects/{project.pk}/tasks/")
    assert (reply.status_code, reply.json()["chore"]["kind"]) == (202, "clear")
    assert "under way" in call(project, "tasks/", [{"text": "Too soon"}])["detail"]
    finish(project.pk)
    assert state(project) == ([], 0, 0, False)


def test_a_deleted_project_cannot_be_reopened_and_leaves_nothing(enlarge):
    worked()
    before, project = rows(), worked(tasks_per_worker=9)
    Worker(project).do(6)
    enlarge()
    assert call(project, "delete/", {"name": project.name})["chore"]["kind"] == "delete"
    chores.carry_on(STEPS, project.pk)
    assert "Deleting this project is under way" in call(project, "open/", {})["detail"]
    finish(project.pk)
    assert rows() == before


@pytest.mark.django_db(transaction=True)
def test_a_deletion_from_the_page_is_logged_as_one_before_it_has_ended(enlarge):
    project = make.project()
    enlarge()
    form = {"form": "delete", "delete-name": project.name}
    make.pages(project.owner).post(f"/projects/{project.pk}/manage/", form)
    assert (chores.unfinished(STEPS), Entry.objects.get().action) == (
        [project.pk],
        "Deleted the project",
    )


def test_a_copy_that_has_no_tasks_yet_cannot_be_copied(enlarge):
    project = worked()
    enlarge()
    copy = Project.objects.get(pk=call(project, "copy/", {})["id"])
    assert "Copying the tasks is under way" in call(copy, "copy/", {})["detail"]


def test_a_project_is_not_announced_as_finished_while_it_is_being_deleted(enlarge):
    project = make.project(answers_per_task=1)
    Worker(project).answer_all()
    aggregate_project(project.pk)
    hook = add_webhook(project, project.owner, "https://receiver.invalid/", ["project.finished"])
    announce_finished(project.pk)
    sent = hook.deliveries.count()
    enlarge()
    call(project, "delete/", {"name": project.name})
    chores.carry_on(STEPS, project.pk)
    announce_finished(project.pk)
    assert (hook.deliveries.count(), project.tasks.count() in range(1, 10)) == (sent, True)


def test_respelling_reaches_all_gold_and_applies_the_settings_that_came_with_it(enlarge):
    small, large = (make.draft(tasks=3, gold=7) for _ in range(2))
    change = {"choices": ["YES", "No", "Maybe"], "answers_per_task": 7}
    assert patch(small, **change)["chore"] is None
    enlarge()
    assert patch(large, choices=["yes", "no", "maybe"])["chore"] is None
    assert "“no” as their gold" in patch(large, choices=["yes", "maybe"])["detail"]
    assert patch(large, **change)["chore"]["kind"] == "respell"
    chores.carry_on(STEPS, large.pk)
    for refused in (call(large, "open/", {}), patch(large, answers_per_task=2)):
        assert "Respelling the gold is under way" in refused["detail"]
    finish(large.pk)
    assert state(large) == state(small)
    assert set(large.tasks.values_list("gold", "need")) == {("", 7), ("YES", 7), ("No", 7)}


def test_difficulty_comes_from_a_large_pilot_or_the_job_says_why_not(enlarge):
    pilot = make.project(0, gold=6, answers_per_task=3)
    empty = make.project(owner=pilot.owner)
    for _ in range(3):
        Worker(pilot).answer_all(lambda post: "yes")
    small, large = (make.draft(gold=6, owner=pilot.owner) for _ in range(2))
    assert call(small, "difficulty/", {"pilot": pilot.pk}) == {"easy": 3, "hard": 3}
    enlarge()
    assert call(large, "difficulty/", {"pilot": empty.pk})["chore"]["kind"] == "difficulty"
    finish(large.pk)
    assert (
        "No gold task has the same text"
        in make.pages(large.owner).get(f"/projects/{large.pk}/").text
    )
    assert call(large, "difficulty/", {"pilot": pilot.pk})["chore_error"] == ""
    for refused in (call(large, "open/", {}), call(pilot, "delete/", {"name": pilot.name})):
        assert "Taking difficulty from the pilot is under way" in refused["detail"]
    finish(large.pk)
    levels = [list(p.tasks.order_by("pk").values_list("difficulty")) for p in (small, large)]
    assert (levels[0], call(large, "")["chore_error"]) == (levels[1], "")


def test_a_large_projects_bonus_is_awarded_once_by_a_job_while_it_stays_closed(
    enlarge, monkeypatch
):
    project = paid(1, 10, bonus_amount="10", bonus_count=1)
    (best := Worker(project)).answer_all(), Worker(project).answer_all(make.lie)
    call(project, "close/", {})
    enlarge()
    reply = make.call(project, "post", "bonuses/")
    assert (reply.status_code, reply.json()["chore"]) == (202, {"kind": "bonus", "progress": 0})
    page = make.pages(project.owner).get(f"/projects/{project.pk}/pay/").text
    assert ("0 of 10 tasks" in page, "Award the bonus" in page) == (True, False)
    for refused in (call(project, "open/", {}), call(project, "bonuses/", {})):
        assert "Awarding the bonus is under way" in refused["detail"]
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        dying.setattr(chores, "note_error", lambda *_: 1 / 0)
        HANDLERS["bonus"].run(project.pk)
    assert call(project, "")["chore"] == {"kind": "bonus", "progress": 1}
    finish(project.pk)
    won = {"code": best.admission.completion_code, "rank": 1, "amount": "10.00"}
    assert (call(project, "bonuses/")["results"], call(project, "")["chore_error"]) == ([won], "")
