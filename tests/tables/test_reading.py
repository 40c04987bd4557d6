import datetime
import io
import json
import zipfile

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from metacrowd.imports.roles import marks_header
from metacrowd.tables import delimited as csv_files
from metacrowd.tables import limits, records
from metacrowd.tables.formulas import guard, unguard
from metacrowd.tables.reading import open_table, whole
from metacrowd.tables.writing import chunks
from tests.imports.files import delimited, overstated, workbook, zipped

HEADER = ["task", "text", "gold"]
ROWS = [
    ["001", "Café closed; crème brûlée “ruined”, déjà vu", "yes"],
    ["1", 'She said "no",\nthen left', ""],
    ["1478720431326732291", "NA", "no"],
]
RECORDS = [{name: cell for name, cell in zip(HEADER, row, strict=True) if cell} for row in ROWS]
CLEAN = delimited([HEADER, *ROWS])


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return whole(open_table(io.BytesIO(data), marks_header, **options))


def cells(data, **options):
    table = read(data, **options)
    return [table.names, *(row for _, row in table.rows)]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        delimited([HEADER, *ROWS], "\t").encode("utf-16"),
        delimited([HEADER, *ROWS], ";").encode("cp1252"),
        "sep=;\n" + delimited([HEADER, *ROWS], ";"),
        delimited([HEADER, *ROWS], end="\r\n"),
        f'Tweets, "March"\n\n,,\n{CLEAN},,\n\n',
        f"Text\n{CLEAN}",
        delimited([HEADER, ["Id", "The post", "Truth"], ['{"ImportId":"x"}'] * 3, *ROWS]),
        workbook([HEADER, *ROWS]),
        workbook([], [["March"], [], HEADER, *ROWS], at=(2, 0)),
        workbook([["About this file"]], [HEADER, *ROWS]),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16"),
        json.dumps({"next": None, "results": RECORDS}).encode("utf-8-sig"),
        "\r\n\r\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS).replace('"1478720431326732291"', "1478720431326732291"),
    ],
    ids=lambda data: "",
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(data):
    assert cells(data) == [HEADER, *ROWS]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_far_into_a_plain_file_are_read(encoding):
    text = "text\n" + "plain words " * 50 + ("plain words " * 100 + "\n") * 2000 + f"{ROWS[0][1]}\n"
    assert cells(text.encode(encoding))[-1] == [ROWS[0][1]]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("text\nWell, well\nGood", {}, [["text"], ["Well, well"], ["Good"]]),
        ("name,text\npost1,truth", {}, [["name", "text"], ["post1", "truth"]]),
        (
            "what,kind\nA cat,image\nHi,text",
            {},
            [["what", "kind"], ["A cat", "image"], ["Hi", "text"]],
        ),
        ("March\na;b\n1;2\n3;4", {}, [["a", "b"], ["1", "2"], ["3", "4"]]),
        (",text,a,a\n0,x,1,2", {}, [["column 1", "text", "a", "a (2)"], ["0", "x", "1", "2"]]),
        (
            "One, two\nThree\nFour",
            {"header_row": 0},
            [["column 1"], ["One, two"], ["Three"], ["Four"]],
        ),
        ("id,text\na,b\n1,2", {"header_row": 2}, [["a", "b"], ["1", "2"]]),
        ("Question:,Why?\n\nid,text\n1,a", {}, [["id", "text"], ["1", "a"]]),
        ("Topic,Trains\n\nid,text\n1,a", {}, [["id", "text"], ["1", "a"]]),
        ("text\nanswer\nfine", {}, [["text"], ["answer"], ["fine"]]),
        ("Said\nhi\nbye\ntext\nok", {}, [["Said"], ["hi"], ["bye"], ["text"], ["ok"]]),
        ('id\ttext\n1\t"Hi\n2\t6 foot 2"', {}, [["id", "text"], ["1", '"Hi'], ["2", '6 foot 2"']]),
        ("text\nx ~{ab~} +AGE-", {}, [["text"], ["x ~{ab~} +AGE-"]]),
        ("text\n5 €".encode("cp1252"), {"encoding": "cp1252"}, [["text"], ["5 €"]]),
        (
            '{"id":{"0":1,"1":2},"text":{"0":"a","1":"b"}}',
            {},
            [["id", "text"], ["1", "a"], ["2", "b"]],
        ),
        ('{"id":[1,2],"text":["a","b"]}', {}, [["id", "text"], ["1", "a"], ["2", "b"]]),
        ('{"post1":"a","results":[{"n":1}]}', {}, [["post1", "results"], ["a", '[{"n": 1}]']]),
        ('["a", "b"]', {}, [["text"], ["a"], ["b"]]),
    ],
)
def test_the_header_is_found(text, options, expected):
    assert cells(text, **options) == expected


def test_nested_and_late_fields_become_columns():
    lines = [{"id": 1, "by": {"name": "x", "new": True}, "tags": ["é"], "n": None}] * 300
    table = cells("\n".join(map(json.dumps, [*lines, {"id": 2.5, "gold": "0"}])))
    assert table[0] == ["id", "by.name", "by.new", "tags", "n", "gold"]
    assert [table[1], table[-1]] == [["1", "x", "true", '["é"]', "", ""], ["2.5", *[""] * 4, "0"]]


def test_only_tweets_from_the_api_are_unescaped():
    tweet = {"text": "R&amp;D &amp;lt;3", "conversation_id": "1", "id": "1"}
    assert [row[0] for row in cells(json.dumps([tweet, {"text": "&amp;"}]))[1:]] == [
        "R&D &lt;3",
        "&amp;",
    ]


def test_typed_cells_are_read_as_they_show_and_rows_keep_their_numbers():
    row = [40, 0.1 + 0.2, True, datetime.date(1971, 1, 2), "=1+1", "'=x"]
    table = read(workbook([["text", *"abcde"], row], at=(3, 0)))
    assert table.rows == [(5, ["40", "0.3", "true", "1971-01-02", "=1+1", "'=x"])]


def test_a_sheet_can_be_chosen_and_the_others_are_named():
    data = workbook([["text"], ["first"]], [["text"], ["second"]])
    assert read(data).notes == ["Of 2 sheets, only “Sheet1” was read."]
    assert cells(data, sheet="Sheet2") == [["text"], ["second"]]
    with pytest.raises(ValidationError, match="It has: Sheet1, Sheet2"):
        read(data, sheet="x")


def test_a_guessed_encoding_is_reported():
    notes = [read(CLEAN.encode(name)).notes for name in ("utf-8", "utf-16", "cp1252")]
    assert notes == [
        [],
        [],
        ["The file is not UTF-8, and was read as Windows-1252. Check its accents."],
    ]


def far_cell():
    """Return a workbook of a few kilobytes whose cells span all 17 billion."""
    source = zipfile.ZipFile(io.BytesIO(workbook([["text"], ["x"]])))
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    return zipped({n: source.read(n).replace(b"</sheetData>", far) for n in source.namelist()})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n\n", "The file is empty"),
        (CLEAN + "2,a\0b,", "Row 5: it holds a NUL character"),
        (CLEAN.encode("utf-16")[:-1], "cut short or damaged"),
        ("task,text\n1,x\n2,well, well", "Row 3: it has 3 cells, but the header has 2"),
        ('task,text\n1,x\n2,"open\n3,y', "Row 3: a cell that starts with a quotation mark"),
        ("text," * 1001 + "\n1", "may have 1,000 columns"),
        (b"%PDF-1.4\n" + bytes(range(256)) * 4, "not a table"),
        (workbook([HEADER])[:-30], "cut short or damaged"),
        (zipped({"xl/workbook.xml": "<"}), "workbook is damaged"),
        (overstated(workbook([HEADER])), "may unpack to 500 MB, and this unpacks to 4,096 MB"),
        (workbook([["x" * 30_000] * 140]), "Row 1: a row may have 4,000,000 characters"),
        (zipped({"é": ""}).replace("é".encode(), b"\xe9\xe9"), "cut short or damaged"),
        ('id\ttext\n0\t"a\nb"\n1\t"Hi\n2\tfoot 2"', "Row 3: a quotation mark that opens"),
        (far_cell(), "may take 1 GB of memory"),
        (workbook([["x" * 32_000] * 200] * 200), "may take 1 GB of memory"),
        ('{"text": "a"}\n{"text": "b"\n{"text": "c"}', "Line 3: this is not valid JSON"),
        ('[{"text": "a"},', "cut short"),
        ("[]", "holds no records"),
        ('[{"text": "a"}, 3]', "Row 2: it must be an object"),
        ('{"text": "\\ud83d"}', "Row 1: it holds half of a character"),
        ("[" * 100_000, "Line 1: the JSON is nested too deeply"),
        ('{"a":' * 100_000, "nested too deeply"),
        (json.dumps({"text": {f"n{n}": "x" for n in range(1001)}}), "may have 1,000 fields"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) and value[0].isalpha() else "",
)
def test_a_bad_file_gets_the_row_and_the_cause(data, message):
    with pytest.raises(ValidationError, match=message):
        read(data)


def test_limits_are_named(monkeypatch):
    monkeypatch.setattr(records, "LONGEST_ROW", 200)
    monkeypatch.setattr(csv_files, "LONGEST_ROW", 200)
    monkeypatch.setattr(limits, "LARGEST_WORKBOOK", 0)
    assert len(cells(json.dumps(RECORDS * 50))) == 151
    for data, options, message in (
        (CLEAN, {"most_rows": 2}, "may hold 2 rows"),
        ('text\n"' + "long\n" * 100, {}, "Row 2: a row may have 200 characters"),
        (json.dumps([{"text": "x" * 999}]), {}, "a record may have 200 characters"),
        (workbook([HEADER]), {}, "A workbook may be 0"),
    ):
        with pytest.raises(ValidationError, match=message):
            read(data, **options)


TEXT = st.text("'=+-@\t\r\n,;\" 1.aس🙃", max_size=6)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4), st.sampled_from(["csv", "jsonl"]))
def test_what_is_written_is_read_back(pairs, format):
    rows = [["x", *pair] for pair in pairs]
    assert cells(b"".join(chunks(format, HEADER, rows))) == [HEADER, *rows]


@given(st.text("'=+-@\t\n1.a", max_size=5))
def test_guarding_against_formulas_can_be_undone(text):
    assert unguard(guard(text)) == text


def test_formulas_are_guarded_and_numbers_are_not():
    texts = ["=1+1", "@home", "-1", "+2.5", "-1+1", "'tis"]
    assert list(map(guard, texts)) == ["'=1+1", "'@home", "-1", "+2.5", "'-1+1", "'tis"]
