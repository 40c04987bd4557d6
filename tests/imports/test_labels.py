import pytest

from metacrowd.imports.reading import SAMPLE
from tests import factories as make
from tests.imports.files import delimited, post, send, stored

pytestmark = pytest.mark.django_db


def table(*labels):
    return delimited([["text", "gold"], *([f"Post {n}", label] for n, label in enumerate(labels))])


def test_the_labels_become_the_choices_each_as_first_spelt_with_numbers_in_order():
    file = table("not_so", "10", "", "Not so", "9", "NA")
    upload = send(project := make.draft(), file, take_choices=True)
    assert project.choices == ["NA", "not_so", "9", "10"]
    assert stored(project, "gold") == [("not_so",), ("10",), ("",), ("not_so",), ("9",), ("NA",)]
    assert upload.notes == ["The choices are now: NA, not_so, 9, 10."]


def test_labels_beyond_the_preview_count_and_can_be_renamed_and_drawn_from():
    file, names = table(*["0"] * SAMPLE, "1"), {"0": "Sincere", "1": "Sarcastic"}
    send(project := make.draft(), file, take_choices=True, gold_means=names, gold_rows=2)
    assert project.choices == ["Sarcastic", "Sincere"]
    assert sorted(project.loose_gold.values_list("gold", flat=True)) == project.choices


def test_a_file_of_answers_gives_its_answers_and_its_gold():
    file = "task,worker,label,gold\na,w1,cat,\na,w2,dog,\nb,w1,Cat,bird\n"
    send(project := make.draft(), file, take_choices=True)
    assert project.choices == ["bird", "cat", "dog"]
    assert sorted(project.answers.values_list("label", flat=True)) == ["cat", "cat", "dog"]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["", ""], "has no labels"),
        (["a", "A"], "has one label"),
        (["a", "b\0"], "Row 3: it holds a NUL"),
        (["Sure", "No", "sure."], "both “Sure” and “sure.”"),
        (["No", "Sure", "\uff2e\uff4f"], "both “No” and"),
        (range(21), "has over 20 labels"),
        (["a", "b" * 101], "must have 1 to 100 characters"),
    ],
)
def test_labels_that_cannot_be_choices_are_refused(labels, cause):
    reply = post(project := make.draft(), table(*labels), take_choices=True)
    assert (reply.status_code, cause in reply.text, stored(project)) == (400, True, [])


def test_an_import_that_fails_leaves_the_choices_as_they_were():
    upload = send(project := make.draft(), "id,text,gold\n1,A,x\n1,B,y\n", take_choices=True)
    assert (upload.state, project.choices) == ("failed", ["yes", "no"])


def test_a_project_with_tasks_keeps_its_choices_and_is_offered_no_others():
    def offered():
        upload = post(project, table("a", "b"), preview=True).json()["id"]
        page = make.pages(project.owner).get(f"/projects/{project.pk}/imports/{upload}/")
        return 'name="take_choices"' in page.text

    project = make.draft()
    assert offered()
    send(project, "text\nFirst\n")
    assert not offered()
    reply = post(project, table("a", "b"), take_choices=True)
    assert (reply.status_code, "only while there are no tasks" in reply.text) == (400, True)
