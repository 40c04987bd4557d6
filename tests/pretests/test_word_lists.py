import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from metacrowd.pretests.memory import take_test
from metacrowd.pretests.word_lists import words_of
from metacrowd.projects.models import WordList
from tests import factories as make

pytestmark = pytest.mark.django_db
WORDS = [f"Möhre{n}" for n in range(205)]
CLEAN = "\n".join(WORDS)


def upload(data, language="de"):
    form = {"form": "list", "name": "Deutsch", "language": language}
    form["file"] = SimpleUploadedFile("words.txt", data)
    return make.pages(make.user("admin")).post("/memory-test/", form, follow=True).text


@pytest.mark.parametrize(
    ("language", "letters"), [("en", "[a-z]+"), ("fa", "[آ-غف-وپچژکگی\u200c]+")]
)
def test_each_built_in_list_has_four_hundred_distinct_words(language, letters):
    words = words_of(language)
    assert len(set(words)) == len(words) >= 400
    assert [word for word in words if not re.fullmatch(letters, word)] == []


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", " \r\n\r\n").encode("utf-16"),
        f"Word\n{CLEAN}\nmöhre0".encode("utf-8-sig"),
        f"sep=;\n{CLEAN}".encode(),
        ("My list\n\nrank;Word\n" + "\n".join(f"1;{word}" for word in WORDS)).encode(),
    ],
)
def test_an_uploaded_list_serves_the_projects_that_choose_it(data):
    assert "Deutsch now has 205 words." in upload(data)
    assert words_of("de") == WORDS
    worker = make.Worker(make.project(screening="metacognition", language="de"))
    assert set(take_test(worker.user)["study"]) < set(WORDS)


@pytest.mark.parametrize(
    ("text", "language", "cause"),
    [
        ("\n".join(WORDS[1:]), "de", "take 205 different words. This has 204."),
        (", ".join(WORDS), "de", "only one word a line"),
        (CLEAN + "\n" + "x" * 41, "de", "Row 206: a word may have 40 characters."),
        (CLEAN, "fa", "Persian is built in"),
        (CLEAN, "../x", "Give a code"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(text, language, cause):
    assert cause in upload(text.encode(), language)
    assert not WordList.objects.exists()


def test_a_word_that_could_be_a_header_is_a_word_further_down():
    upload("\n".join(["```", *WORDS[:6], "word", *WORDS[6:], "```"]).encode())
    assert words_of("de") == [*WORDS[:6], "word", *WORDS[6:]]


def test_a_list_in_use_cannot_be_removed():
    upload(CLEAN.encode())
    project, admin = make.draft(language="de"), make.pages(make.user("admin"))
    page = admin.post("/memory-test/remove-list/", {"language": "de"}, follow=True).text
    assert "uses this list" in page
    project.delete()
    admin.post("/memory-test/remove-list/", {"language": "de"})
    assert not WordList.objects.exists()


def test_the_admin_sets_length_and_pace_within_what_every_list_can_give():
    upload(CLEAN.encode())
    begun, admin = make.user("worker"), make.api(make.user("admin"))
    take_test(begun, studied=1)

    def change(**settings):
        return admin.patch("/api/v1/memory-test/settings/", settings).json()

    assert change(length=202)["detail"] == "length: The Deutsch list has words for 200 at most."
    assert "even" in change(length=41)["detail"]
    assert change(word_ms=10)["errors"][0]["field"] == "word_ms"
    change(length=40)
    assert change(word_ms=800)["length"] == 40
    replies = [take_test(person) for person in (begun, make.user("worker"))]
    assert [(r["total"], r["word_ms"]) for r in replies] == [(200, 1500), (40, 800)]
