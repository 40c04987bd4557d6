import io

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from metacrowd.projects import images
from metacrowd.projects.managing import copy_project, delete_project
from metacrowd.tables import archives
from tests import factories as make
from tests.imports.files import attached, overstated, picture, post, problems, send, stored, zipped

pytestmark = pytest.mark.django_db
SCRIPT = b"<script>alert(1)</script>"


def kept(project):
    return images._stored(project.pk)


def served(project, name):
    task = project.tasks.get(name=name)
    with default_storage.open(f"{images.folder(project.pk)}/{task.image}") as file:
        return file.read()


def test_a_zip_gives_a_task_for_each_image_and_its_folders_can_be_gold():
    project = make.draft()
    files = {
        "yes/a.png": picture(),
        "no/a.JPG": picture("blue", format="JPEG"),
        "read me.txt": "Hi",
    }
    data = zipped(files | {"__MACOSX/._a.png": "x", "yes/.DS_Store": "x"})
    upload = send(project, data, columns={"folder": "gold"})
    assert problems(upload) == [(2, "“read me.txt” is not an image.")]
    assert stored(project, "name", "posts", "gold", "extra") == [
        ("no/a.JPG", [], "no", {"file": "no/a.JPG"}),
        ("yes/a.png", [], "yes", {"file": "yes/a.png"}),
    ]
    assert (send(project, data).counts, len(kept(project))) == ({"tasks_updated": 2}, 2)


def test_a_table_names_the_images_that_come_with_it():
    project = make.draft()
    table = attached("id,filename,text\n1,A.png,Look\n2,https://example.org/b.png,")
    upload = send(
        project, [table, attached(picture(), "a.png"), attached(picture("blue"), "c.png")]
    )
    assert stored(project, "posts", "image") == [
        (["Look"], kept(project)[0]),
        ([], "https://example.org/b.png"),
    ]
    assert upload.notes == ["Images that no row names, and that were left out: 1."]


def test_nothing_of_a_file_but_its_pixels_is_kept():
    project, exif = make.draft(), Image.Exif()
    exif.update({0x0112: 6, 0x010E: "secret place"})
    send(
        project, [attached(picture(size=(3200, 800), format="JPEG", exif=exif) + SCRIPT, "x.html")]
    )
    data = served(project, "x.html")
    image = Image.open(io.BytesIO(data))
    assert (image.format, image.size, b"secret" in data, SCRIPT in data) == (
        "WEBP",
        (400, 1600),
        False,
        False,
    )
    assert kept(project)[0].endswith(".webp")


def test_sixteen_bit_and_clear_images_look_as_they_did():
    project, deep, data = make.draft(), Image.new("I;16", (2, 1), 4000), io.BytesIO()
    deep.putpixel((0, 0), 1000)
    deep.save(data, "PNG")
    send(
        project,
        zipped({"deep.png": data.getvalue(), "clear.png": picture((9, 9, 9, 0), mode="RGBA")}),
    )
    corners = [
        Image.open(io.BytesIO(served(project, n))).getpixel((0, 0))
        for n in ("deep.png", "clear.png")
    ]
    assert (corners[0], corners[1][3]) == ((63, 63, 63), 0)


def test_bad_images_are_named_and_the_good_ones_are_not_kept():
    project = make.draft()
    files = {
        "a.png": picture(),
        "b.svg": b"<svg>" + SCRIPT + b"</svg>",
        "c.png": picture(0, (8000, 8000), mode="1"),
        "d.png": picture()[:50],
    }
    upload = send(project, zipped(files))
    assert [cause[:39] for _, cause in problems(upload)] == [
        "“b.svg” is damaged, or is not a JPEG, P",
        "“c.png” has more than 50 million pixels",
        "“d.png” is damaged, or is not a JPEG, P",
    ]
    assert (upload.state, stored(project), kept(project)) == ("failed", [], [])


@pytest.mark.parametrize("cell", ["a.png", "../../etc/a.png", "file:///a.png", "javascript:x"])
def test_an_image_that_is_neither_uploaded_nor_a_web_address_is_refused(cell):
    [(_, cause)] = problems(send(make.draft(), f"image\n{cell}"))
    assert "is neither an address nor among the files" in cause


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (overstated(zipped({"a.png": picture()})), "A ZIP may unpack to 1 GB"),
        (zipped({"a.csv": "text", "b.csv": "text"}), "one table at a time, not a.csv, b.csv"),
        (zipped({f"{n}.png": "" for n in range(9)}), "A ZIP may hold"),
        (zipped({}), "holds no files"),
    ],
    ids=["large", "tables", "many", "empty"],
)
def test_a_bad_zip_is_refused_at_once(data, message, monkeypatch):
    monkeypatch.setattr(archives, "LARGEST_LIST", 400)
    assert message in post(make.draft(), data).json()["detail"]


def test_a_copy_has_images_of_its_own(django_capture_on_commit_callbacks):
    project = make.draft()
    send(project, [attached(picture(), "a.png")])
    copy, pk = copy_project(project, project.owner), project.pk
    with django_capture_on_commit_callbacks(execute=True):
        delete_project(project, project.owner, project.name)
    assert (images._stored(pk), served(copy, "a.png")[8:12], copy.has_images) == ([], b"WEBP", True)


def test_a_missing_image_is_not_replaced_by_its_namesake():
    data = zipped({"t.csv": "image\ncats/a.png\ndogs/a.png", "all/cats/a.png": picture()})
    assert [row for row, _ in problems(send(make.draft(), data))] == [3]
