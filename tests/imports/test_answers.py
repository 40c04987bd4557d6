import json

import pytest

from metacrowd.accounts.models import User
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make
from tests.factories import call
from tests.imports import files
from tests.imports.files import annotation, post, problems, send, stored

pytestmark = pytest.mark.django_db


def answers(project, *more):
    fields = more or ("task__name", "worker__name", "label")
    return list(project.answers.order_by("task", "worker__name").values_list(*fields))


@pytest.mark.parametrize("tool", files.SAME_ANSWERS)
def test_each_tools_export_gives_the_same_answers_and_labels(tool):
    project = make.draft()
    assert send(project, files.SAME_ANSWERS[tool]).counts["answers_added"] == 3
    assert answers(project) == [("H1", "A1", "yes"), ("H1", "A2", "no"), ("H2", "A1", "no")]
    gold = "no" * (tool in ("toloka", "studio"))
    assert stored(project, "posts", "gold", "answer_count") == [
        (["Fine day"], "", 2),
        (["Rain"], gold, 1),
    ]
    aggregate_project(project.pk)
    labels = call(project, "get", "labels/").json()["results"]
    assert [(row["task"], row["answers"]) for row in labels] == [("H1", 2), ("H2", 1)]
    again = send(project, files.SAME_ANSWERS[tool]).counts
    assert (again["answers_unchanged"], "answers_added" in again) == (3, False)


def test_an_export_is_known_with_its_header_in_capitals_and_a_total_below():
    header, _, body = files.TURK.partition("\n")
    upload = send(make.draft(), f"{header.upper()}\n{body}Total,,,57")
    assert (upload.counts["tasks_created"], upload.counts["answers_added"]) == (2, 3)


def test_times_confidence_and_a_tasks_other_columns_are_kept():
    send(turk := make.draft(), files.TURK)
    send(studio := make.draft(), files.STUDIO)
    assert answers(turk, "confidence", "ms") == [(None, 31000), (None, 4000), (None, 12000)]
    assert answers(studio, "confidence", "ms") == [(4, 1500), (None, 1500), (None, 1500)]
    assert stored(turk, "extra") == [({"Input.lot": "7"},), ({"Input.lot": "8"},)]


def test_of_several_questions_the_one_that_fits_the_choices_is_taken_or_the_user_is_asked():
    said = [
        ("kind", "choices", ["joke"]),
        ("mood", "choices", ["yes"]),
        ("true", "choices", ["no"]),
    ]
    data = json.dumps([{"id": 1, "data": {"text": "x"}, "annotations": [annotation(1, *said)]}])
    project, jokes = make.draft(), make.draft(choices=["joke", "news"])
    assert "Choose one: “answer.mood” or “answer.true”." in post(project, data).json()["detail"]
    send(project, data, columns={"answer.true": "label"})
    send(jokes, data)
    assert answers(project) + answers(jokes) == [("1", "1", "no"), ("1", "1", "joke")]


@pytest.mark.parametrize(
    ("cells", "options", "levels"),
    [
        (["2", "4,0", " 5", ""], {}, [2, 4, 5, None]),
        (["50", "75", "100"], {}, [1, 3, 5]),
        (["0,5", "80%", "1"], {"scale": [0, 1]}, [3, 4, 5]),
        (["1", "2", "3"], {"scale": [3, 1]}, [5, 3, 1]),
    ],
)
def test_confidence_is_put_on_five_levels(cells, options, levels):
    text = "task;worker;label;confidence\n" + "".join(
        f"t0;w{n};yes;{c}\n" for n, c in enumerate(cells)
    )
    send(project := make.draft(tasks=1), text, **options)
    assert [level for (level,) in answers(project, "confidence")] == levels


def test_a_later_answer_replaces_an_earlier_one_in_a_file_and_across_files():
    project = make.draft(tasks=1)
    first = send(project, "task,worker,label\nt0,a,yes\nt0,a,no\nt0,a,\nt0,b,no")
    assert first.counts == {
        "answers_added": 2,
        "answers_replaced": 1,
        "rows_unanswered": 1,
        "workers_added": 2,
    }
    assert send(project, "task,worker,label\nt0,b,yes").counts == {"answers_changed": 1}
    assert answers(project, "label", "revision") == [("no", 0), ("yes", 1)]
    assert stored(project, "answer_count") == [(2,)]
    assert list(project.admissions.values_list("state", "answer_count")) == [("imported", 1)] * 2


def test_bad_answers_are_listed_and_nothing_lands():
    project = make.project(tasks=1)
    (worker := make.Worker(project)).do(1)
    text = "task,worker,label,confidence\nt0,a,yes,1\nt0,b,maybe,1\nt0,c,no,high\nt0,,no,\n,d,no,\n"
    upload = send(project, f"{text}t9,e,no,\nt0,{worker.user.name},no,")
    assert [cause[:30] for _, cause in problems(upload)] == [
        "the answer “maybe” is not amon",
        "the confidence “high” is not a",
        "it has an answer but no worker",
        "it has an answer but no task.",
        "the project has no task “t9”, ",
        f"“{worker.user.name}” works in this project"[:30],
    ]
    assert (project.answers.count(), User.objects.filter(imported=True).count()) == (1, 0)


def test_a_projects_own_export_comes_back_unchanged():
    project = make.project(tasks=3)
    make.Worker(project).answer_all()
    data = b"".join(call(project, "get", "answers.csv").streaming_content)
    assert send(project, data).counts == {"answers_unchanged": 3}


def test_a_name_in_a_file_reaches_nobody_outside_the_project(client):
    person, projects = make.user("worker"), [make.draft(tasks=1), make.draft(tasks=1)]
    for project in projects:
        send(project, f"task,worker,label\nt0,{person.name},yes")
    assert len({person.pk, *(p.answers.get().worker_id for p in projects)}) == 3
    assert User.objects.get_by_natural_key(person.name) == person


def test_tasks_known_only_by_id_need_text_before_workers_top_them_up():
    project = make.draft(answers_per_task=2, budget_answers=2)
    send(project, "task,worker,label\nt0,a,yes\nt0,b,yes\nt1,a,no")
    refusal = call(project, "post", "open/").json()["detail"]
    assert f"such as “{project.tasks.first().name}”, have answers but no text" in refusal
    assert send(project, "task,text\nt0,t0\nt1,t1").counts == {"tasks_updated": 2}
    call(project, "post", "open/")
    aggregate_project(project.pk)
    project.refresh_from_db()
    assert make.Worker(project).answer_all()[0] == ["t1"]


def test_removing_a_drafts_tasks_removes_the_imported_answers_and_workers():
    send(project := make.draft(), files.PLAIN)
    aggregate_project(project.pk)
    assert "Imported answers use these" in call(project, "patch", "", {"choices": ["a", "b"]}).text
    assert call(project, "delete", "tasks/").status_code == 204
    left = (
        project.answers,
        project.labels,
        project.runs,
        project.admissions,
        User.objects.filter(imported=True),
    )
    assert [rows.count() for rows in left] == [0] * 5


def test_annotations_that_begin_late_in_a_file_are_found():
    bare = [{"id": n, "data": {"text": f"{n}"}, "annotations": []} for n in range(1100)]
    counts = send(make.draft(), json.dumps(bare + json.loads(files.STUDIO))).counts
    assert (counts["tasks_created"], counts["answers_added"]) == (1102, 3)


def test_our_own_answers_stay_set_aside_and_simulated():
    project, copy = make.project(tasks=1), make.draft(tasks=1)
    for aside in (True, False):
        (worker := make.Worker(project)).do(1)
        project.admissions.filter(worker=worker.user).update(set_aside=aside)
    User.objects.filter(pk=worker.user.pk).update(simulated=True)
    send(copy, b"".join(call(project, "get", "answers.csv").streaming_content))
    assert answers(copy, "worker__name", "worker__simulated") == [(worker.user.name, True)]
