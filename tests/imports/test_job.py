"""A large import, in batches of three, watched and disturbed between them."""

import pytest
from django.core.files.storage import default_storage

from metacrowd.imports import answers, running, uploads
from metacrowd.imports.running import run_import
from metacrowd.jobs.models import Job
from metacrowd.jobs.tasks import run_job, sweep
from metacrowd.projects import importing
from tests import factories as make
from tests.factories import call
from tests.imports.files import post, problems, send, stored

pytestmark = pytest.mark.django_db
FILE = "task,text,gold\nt0,t0,\n" + "".join(f"t{n},t{n},\n" for n in range(10, 20))


class DeathError(BaseException):
    pass


def die():
    raise DeathError


@pytest.fixture(autouse=True)
def between(monkeypatch):
    """Return a list of functions, of which one is called after each batch."""
    monkeypatch.setattr(importing, "BATCH", 3)
    monkeypatch.setattr(running, "BATCH", 3)
    monkeypatch.setattr(uploads, "SMALL", 0)
    calls = []

    def watched(tasks):
        for batch in importing.in_batches(tasks):
            yield batch
            if calls:
                calls.pop(0)()

    monkeypatch.setattr(running, "in_batches", watched)
    return calls


def test_nobody_sees_or_gets_a_task_until_all_have_landed(between):
    project, seen = make.project(tasks=1), []
    worker = make.Worker(project)

    def look():
        listed = [task["task"] for task in call(project, "get", "tasks/").json()["results"]]
        lines = b"".join(call(project, "get", "labels.csv").streaming_content).splitlines()
        seen.extend([project.all_tasks.count(), listed, len(lines), worker.answer_all()[0]])
        seen.append(0 < project.imports.get().progress < 1)

    between.extend([list, look])
    assert send(project, FILE).counts == {"tasks_created": 10, "tasks_unchanged": 1}
    assert seen == [6, ["t0"], 2, ["t0"], True]
    assert sorted(worker.answer_all()[0]) == [f"t{n}" for n in range(10, 20)]
    assert set(stored(project, "need", "wanted")) == {(3, 3)}


def test_gold_that_lands_in_an_adaptive_project_is_hidden():
    project = make.adaptive(tasks=2)
    send(project, FILE + "g1,g1,no\n")
    assert stored(project, "probe", "need", "wanted")[-2:] == [(False, 2, 2), (True, 2, 0)]


def test_what_would_disturb_it_waits(between):
    project, replies = make.draft(tasks=1), []

    def meddle():
        replies.extend(
            [
                call(project, "post", "tasks/", [{"text": "x"}]),
                call(project, "delete", "tasks/"),
                call(project, "post", "open/"),
                call(project, "patch", "", {"answers_per_task": 5}),
                call(project, "post", "delete/", {"name": project.name}),
                post(project, "text\nx"),
            ]
        )

    between.append(meddle)
    assert send(project, FILE).state == "done"
    assert ["Wait until it has ended" in reply.json()["detail"] for reply in replies] == [True] * 6
    assert (project.task_count, project.answers_per_task) == (11, 3)


def test_a_problem_in_the_last_row_takes_back_all_and_changes_nothing():
    project = make.draft(tasks=1)
    upload = send(project, FILE.replace("t0,t0,", "t0,t0,no") + "t11,other,\nt0,t0,yes")
    assert [row for row, _ in problems(upload)] == [13, 14]
    assert (stored(project), project.task_count) == ([("t0", ["t0"], "")], 1)


def test_it_can_be_stopped(between):
    project = make.draft()
    between.append(lambda: call(project, "post", f"imports/{project.imports.get().pk}/stop/"))
    assert (send(project, FILE).error, stored(project)) == ("The import was stopped.", [])


def test_a_run_that_died_is_found_and_done_again(
    between, later, django_capture_on_commit_callbacks
):
    project = make.project(tasks=1)
    between.extend([list, die])
    with pytest.raises(DeathError):
        send(project, FILE)
    later(minutes=3)
    with django_capture_on_commit_callbacks(execute=True):
        sweep()
    run_job(Job.objects.get(name="import").pk)
    project.refresh_from_db()
    assert (project.imports.get().state, len(stored(project)), project.task_count) == (
        "done",
        11,
        11,
    )


def test_a_run_that_died_after_publishing_is_finished(monkeypatch):
    project, release, calls = make.project(tasks=1), running.release, iter([list, die])
    monkeypatch.setattr(running, "release", lambda *given: (next(calls, list)(), release(*given)))
    with pytest.raises(DeathError):
        send(project, FILE)
    assert stored(project, "wanted").count((0,)) == 7
    run_import(project.imports.get().pk)
    assert (project.imports.get().counts["tasks_created"], stored(project, "wanted")) == (
        10,
        [(3,)] * 11,
    )


ANSWERS = "task,text,worker,label\n" + "".join(
    f"a{n // 2},Post {n // 2},w{n % 3},yes\n" for n in range(8)
)


def die_among_answers(monkeypatch, project, after):
    store, calls = answers.Answers.store, iter([*[list] * after, die])
    monkeypatch.setattr(answers, "BATCH", 3)
    monkeypatch.setattr(answers.Answers, "store", lambda *a: (store(*a), next(calls, list)()))
    with pytest.raises(DeathError):
        send(project, ANSWERS)
    assert project.answers.count() == 3 * after
    return project.imports.get()


@pytest.mark.parametrize(("new_project", "after"), [(make.draft, 0), (make.project, 2)])
def test_answers_land_in_batches_and_a_run_that_died_among_them_is_finished(
    monkeypatch, new_project, after
):
    upload = die_among_answers(monkeypatch, project := new_project(tasks=1), after)
    call(project, "post", f"imports/{upload.pk}/stop/")
    assert "Wait until it has ended" in call(project, "delete", "tasks/").json()["detail"]
    run_import(upload.pk)
    upload.refresh_from_db(), project.refresh_from_db()
    counts = {"tasks_created": 4, "workers_added": 3, "answers_added": 8}
    assert (upload.state, upload.counts, project.hidden_from) == ("done", counts, None)
    assert stored(project, "answer_count", "wanted") == [(0, 3), *[(2, 3)] * 4]
    assert sorted(project.admissions.values_list("answer_count", flat=True)) == [2, 3, 3]


def test_an_import_that_gives_up_among_its_answers_says_so_and_can_be_finished(monkeypatch):
    upload = die_among_answers(monkeypatch, project := make.project(tasks=1), 1)
    project.imports.update(attempts=running.MOST_ATTEMPTS)
    run_import(upload.pk)
    assert "Only a part has landed" in make.pages(project.owner).get(upload.get_absolute_url()).text
    assert stored(project, "wanted") == [(3,)] * 5
    call(project, "post", f"imports/{upload.pk}/start/", {})
    run_import(upload.pk)
    counts = {"answers_added": 5, "answers_unchanged": 3, "workers_added": 1}
    assert project.imports.get().counts == counts


def test_a_run_that_is_overtaken_writes_no_more(between):
    project = make.draft()
    between.append(lambda: run_import(project.imports.get().pk))
    assert (send(project, FILE).counts, len(stored(project))) == ({"tasks_created": 11}, 11)


def test_an_import_that_keeps_dying_gives_up_cleanly(between):
    project = make.draft()
    pk = post(project, FILE).json()["id"]
    between.extend([die] * 3)
    for _ in range(3):
        with pytest.raises(DeathError):
            run_import(pk)
    run_import(pk)
    project.refresh_from_db()
    assert (project.imports.get().state, stored(project), project.hidden_from) == (
        "failed",
        [],
        None,
    )


def test_a_file_is_kept_only_while_it_may_be_needed(later):
    project = make.draft()
    done, failed = send(project, FILE), send(project, "text,gold\nx,maybe")
    assert {done.pk, failed.pk} & uploads.spent_files() == {done.pk}
    later(days=8)
    assert failed.pk in uploads.spent_files()
    uploads.delete_file(failed.pk)
    assert not default_storage.exists(failed.path)
    reply = call(project, "post", f"imports/{failed.pk}/start/", {})
    assert reply.json()["detail"] == "The file is no longer kept. Upload it again."


def test_its_end_is_announced():
    project = make.draft()
    hook = project.webhooks.create(url="https://example.org/", events=["import.finished"])
    send(project, FILE)
    assert '"state": "done", "counts": {"tasks_created": 11}' in hook.deliveries.get().body


def test_too_large_an_upload_is_refused_unread():
    project = make.draft()
    response = make.api(project.owner).generic(
        "POST",
        f"/api/v1/projects/{project.pk}/imports/",
        "x",
        "multipart/form-data",
        CONTENT_LENGTH=str(2**31),
    )
    assert (response.status_code, response.json()["detail"][:21]) == (413, "An upload may be 1 GB")
