"""Files for tests, in the layouts that people and other tools save."""

import csv
import io
import json
import zipfile

import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from metacrowd.imports.running import run_import
from tests import factories as make


def delimited(rows, delimiter=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(rows)
    return text.getvalue()


def workbook(*sheets, at=(0, 0)):
    data = io.BytesIO()
    options = {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(data, options) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(at[0] + number, at[1], row)
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def picture(colour="red", size=(40, 30), format="PNG", mode="RGB", **options):
    data = io.BytesIO()
    Image.new(mode, size, colour).save(data, format, **options)
    return data.getvalue()


def attached(data, name="file.csv"):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


def post(project, data, preview=False, **options):
    files = data if isinstance(data, list) else [attached(data)]
    body = {"file": files, "options": json.dumps(options), "preview": preview}
    path = f"/api/v1/projects/{project.pk}/imports/"
    return make.api(project.owner).post(path, body, format="multipart")


def send(project, data, **options):
    """Import a file through the API, run its job, and return the import."""
    response = post(project, data, **options)
    assert response.status_code == 201, response.content
    run_import(response.json()["id"])
    project.refresh_from_db()
    return project.imports.get(pk=response.json()["id"])


def problems(upload):
    return list(upload.problems.order_by("pk").values_list("row", "cause"))


def stored(project, *fields):
    return list(project.all_tasks.order_by("pk").values_list(*fields or ("name", "posts", "gold")))


TURK_COLUMNS = """HITId WorkerId AssignmentStatus WorkTimeInSeconds Input.text Input.lot Answer.mood
    Answer.comment Approve Reject"""
TOLOKA_COLUMNS = """INPUT:input OUTPUT:mood GOLDEN:mood HINT:text ASSIGNMENT:task_id
    ASSIGNMENT:worker_id ASSIGNMENT:status"""
TURK = delimited(
    [
        TURK_COLUMNS.split(),
        ["H1", "A1", "Approved", "31", "Fine day", "7", "yes", "{}"],
        ["H1", "A2", "Submitted", "4", "Fine day", "7", "No", "{}"],
        ["H1", "A3", "Rejected", "1", "Fine day", "7", "no", "{}"],
        ["H2", "A1", "Approved", "12", "Rain", "8", "no", "{}"],
        ["H2", "A2", "Approved", "9", "Rain", "8", "{}", "{}"],
    ]
)
TOLOKA = delimited(
    [
        TOLOKA_COLUMNS.split(),
        ["Fine day", "yes", "", "", "H1", "A1", "APPROVED"],
        ["Fine day", "no", "", "", "H1", "A2", "APPROVED"],
        ["Rain", "no", "no", "", "H2", "A1", "APPROVED"],
        ["Rain", "", "no", "", "H2", "A1", "EXPIRED"],
    ],
    "\t",
)


def annotation(by, *results, **more):
    entries = [{"from_name": name, "type": kind, "value": {kind: v}} for name, kind, v in results]
    return {"id": 1, "completed_by": by, "result": entries, "lead_time": 1.5} | more


BOX = ("place", "rectanglelabels", ["Car"])
STUDIO = json.dumps(
    [
        {
            "id": "H1",
            "data": {"text": "Fine day"},
            "annotations": [
                annotation("A1", BOX, ("mood", "choices", ["yes"]), ("confidence", "rating", 4)),
                annotation({"id": "A2", "email": "a@example.org"}, ("mood", "choices", ["no"])),
                annotation("A3", ("mood", "choices", ["no"]), was_cancelled=True),
            ],
        },
        {
            "id": "H2",
            "data": {"text": "Rain"},
            "annotations": [annotation("A1", ("mood", "choices", ["no"]), ground_truth=True)],
        },
    ]
)
STUDIO_CSV = delimited(
    [
        ["annotation_id", "annotator", "created_at", "id", "lead_time", "mood", "text"],
        [1, "A1", "2025-01-11", "H1", 1.5, "yes", "Fine day"],
        [2, "A2", "2025-01-11", "H1", 1.5, '{"choices": ["no"]}', "Fine day"],
        [3, "A1", "2025-01-11", "H2", 1.5, "no", "Rain"],
    ]
)
PLAIN = "task,worker,label,text\nH1,A1,yes,Fine day\nH1,A2,NO,\nH2,A1,no,Rain\n"
SAME_ANSWERS = {"plain": PLAIN, "turk": TURK, "toloka": TOLOKA, "studio": STUDIO, "csv": STUDIO_CSV}


def overstated(data):
    """Make a ZIP's first file claim four gigabytes."""
    at = data.index(b"PK\x01\x02") + 24
    return data[:at] + (2**32 - 2).to_bytes(4, "little") + data[at + 4 :]
