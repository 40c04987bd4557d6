import pytest

from metacrowd.pretests.pooling import pool_scores
from metacrowd.projects.editing import SETTINGS
from metacrowd.projects.models import Project
from tests import factories as make
from tests.factories import Worker
from tests.projects.scenes import rows, worked
from tests.results.scenes import call

pytestmark = pytest.mark.django_db


def test_a_copy_is_a_draft_with_the_settings_and_tasks_but_nothing_that_was_done():
    project = worked(consent="Mine", answers_per_task=None)
    copy = Project.objects.get(pk=call(project, "copy/", {})["id"])
    assert [n for n in SETTINGS if getattr(copy, n) != getattr(project, n)] == ["name"]
    rows = [
        list(p.tasks.order_by("pk").values_list("name", "posts", "gold")) for p in (project, copy)
    ]
    assert (rows[0], copy.status, copy.answers.count()) == (rows[1], "draft", 0)
    assert copy.join_code != project.join_code
    assert call(project, "copy/", {"tasks": False})["task_count"] == 0


def test_sharing_gives_all_but_sharing_and_deleting_and_ends_when_it_is_withdrawn():
    project, other, friend = worked(), worked(), make.user()
    other.owner = project.owner
    other.save()
    assert "No requester" in call(project, "members/", {"name": make.user("worker").name})["detail"]
    call(project, "members/", {"name": friend.name})
    pool_scores(friend.pk)
    client = make.api(friend)
    assert [row["id"] for row in client.get("/api/v1/projects/").json()["results"]] == [project.pk]
    assert [row["accuracy"] for row in client.get("/api/v1/workers/").json()["results"]] == [1]
    assert call(project, "pause/", {}, friend)["status"] == "paused"
    for path, name in (("members/", make.user().name), ("delete/", project.name)):
        assert "Only the project's owner" in call(project, path, {"name": name}, friend)["detail"]
    make.api(project.owner).delete(f"/api/v1/projects/{project.pk}/members/{friend.pk}/")
    assert client.get(f"/api/v1/projects/{project.pk}/labels/").status_code == 404
    assert client.get("/api/v1/workers/").json()["results"] == []


def test_archiving_closes_and_hides_a_project_and_keeps_its_data():
    project = worked(name="Put away")
    home = make.pages(project.owner)
    assert call(project, "archive/", {})["status"] == "closed"
    assert ["Put away" in home.get(path).text for path in ("/", "/?archived=1")] == [False, True]
    assert len(call(project, "labels/")["results"]) == 10
    assert call(project, "open/", {})["archived"] is False


@pytest.mark.parametrize("through", ["api", "page"])
def test_deleting_takes_the_name_and_leaves_nothing_but_other_projects(through):
    worked()
    before, project = rows(), worked(name="Doomed  one", tasks_per_worker=9)
    Worker(project).do(6)
    call(project, "review/", {"task": "t1", "label": "no"})
    call(project, "check/draw/", {})
    call(project, "invitations/", {"count": 1})

    def delete(name):
        if through == "api":
            url = f"/api/v1/projects/{project.pk}/delete/"
            return make.api(project.owner).post(url, {"name": name})
        form = {"form": "delete", "delete-name": name}
        return make.pages(project.owner).post(f"/projects/{project.pk}/manage/", form)

    assert "so nothing was deleted" in delete("Doomed").text
    assert Project.objects.get(pk=project.pk).status == "open"
    worker = project.admissions.earliest("pk").worker
    delete("Doomed one")
    assert rows() == before
    pool_scores(project.owner_id)
    worker.refresh_from_db()
    assert worker.overall_score.trials == 0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"choices": ["no", "yes"]}, "answers mean what they do under it"),
        ({"ask_prediction": True}, "answers mean what they do under it"),
        ({"test_length": 6}, "have been admitted under it"),
        ({"pay_per_answer": "0.01"}, "what workers have earned"),
    ],
)
def test_an_edit_that_would_change_what_is_stored_is_refused_with_the_reason(change, reason):
    project = worked()
    reply = make.api(project.owner).patch(f"/api/v1/projects/{project.pk}/", change)
    assert (reply.status_code, reason in reply.json()["detail"]) == (400, True)
