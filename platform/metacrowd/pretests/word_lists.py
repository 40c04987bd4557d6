"""The memory test's word lists: those that come with the product, and those that admins upload."""

import io
import re
from functools import cache
from importlib.resources import files

from django.core.exceptions import ValidationError

from metacrowd.database import writing
from metacrowd.projects.choices import label_key
from metacrowd.projects.memory_setup import BUILT_IN, languages, memory_setup
from metacrowd.projects.models import MemorySetup, Project, WordList
from metacrowd.tables.headers import Marks
from metacrowd.tables.reading import open_table, whole
from metacrowd.tables.table import Table

PRACTICE = 5
MOST_WORDS, LONGEST_WORD = 20_000, 40
LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}")
TITLE_ROWS = 3
HEADERS = ("word", "words", "noun", "nouns")


def words_of(language: str) -> list[str]:
    if language in BUILT_IN:
        return _built_in(language)
    return WordList.objects.get(language=language).words


@cache
def _built_in(language: str) -> list[str]:
    return (files(__package__) / "words" / f"{language}.txt").read_text(encoding="utf-8").split()


def change_setup(**changes: int) -> MemorySetup:
    """Set the test for those whose words have yet to be drawn."""
    current = memory_setup()
    setup = MemorySetup(pk=1, **{"length": current.length, "word_ms": current.word_ms} | changes)
    setup.clean_fields()
    if setup.length % 2:
        raise ValidationError({"length": "Give an even number: half of the words are shown."})
    for language, name in languages().items():
        if setup.length > (most := len(words_of(language)) - PRACTICE):
            raise ValidationError({"length": f"The {name} list has words for {most} at most."})
    with writing():
        setup.save()
    return setup


def add_list(language: str, name: str, data: bytes, field: str = "file") -> WordList:
    """Store a file of one word a line, in place of that language's earlier list.

    `field` is where the caller took the words from, and names their faults.
    """
    language = language.strip().lower().replace("_", "-")
    if not LANGUAGE.fullmatch(language):
        raise ValidationError({"language": "Give a code such as de, or pt-br."})
    if language in BUILT_IN:
        why = f"{BUILT_IN[language]} is built in. Add a list under a code such as {language}-own."
        raise ValidationError({"language": why})
    try:
        words = _read_words(data)
    except ValidationError as error:
        raise ValidationError({field: error}) from None
    with writing():
        fields = {"name": name, "words": words}
        return WordList.objects.update_or_create(language=language, defaults=fields)[0]


def _read_words(data: bytes) -> list[str]:
    def read(marks: Marks) -> Table:
        return whole(open_table(io.BytesIO(data), marks, most_rows=MOST_WORDS))

    table = read(HEADERS.__contains__)
    if table.header_row > TITLE_ROWS and not any(table.header[1:]):  # one of the words is “word”
        table = read(lambda _: False)
    rows, place = table.rows, table.find(HEADERS)
    if place is None:
        if any(table.header[1:]):
            raise table.lacks("“word”, or only one word a line")
        rows, place = [(table.header_row, table.header), *rows], 0
    words: dict[str, str] = {}
    for number, cells in rows:
        if len(word := " ".join(cells[place].split())) > LONGEST_WORD:
            raise ValidationError(f"Row {number}: a word may have {LONGEST_WORD} characters.")
        if any(map(str.isalpha, word)) and not word.startswith("sep="):
            words.setdefault(label_key(word), word)
    if len(words) < (needed := memory_setup().length + PRACTICE):
        raise ValidationError(
            f"The test and its practice take {needed} different words. This has {len(words)}."
        )
    return list(words.values())


def remove_list(language: str) -> None:
    with writing():
        if project := Project.objects.filter(language=language).first():
            raise ValidationError(f"The project “{project.name}” uses this list.")
        WordList.objects.filter(language=language).delete()
