"""What a worker is given of a task with an image, its own choices, or other columns."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from metacrowd.projects.difficulty import take_difficulty
from metacrowd.projects.importing import add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.new_tasks import NewTask
from metacrowd.projects.searching import find_tasks
from metacrowd.recruitment.consent import terms_of
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make
from tests.imports.conftest import own_files  # noqa: F401
from tests.imports.files import picture, send, zipped
from tests.results.scenes import call

pytestmark = pytest.mark.django_db
ADDRESS = "https://images.invalid/gold cat.png"


def opened(*tasks, **settings):
    add_tasks(project := make.draft(**settings), tasks)
    return set_status(project, "open")


def uploaded(**options):
    files = {"yes/cat.png": picture(), "no/dog.png": picture("blue")}
    send(project := make.draft(), zipped(files), **options)
    return project


def test_an_image_goes_by_its_lease_to_its_worker_alone_and_names_nothing():
    project = set_status(uploaded(), "open")
    worker, other = make.Worker(project), make.Worker(project)
    [card] = worker.take()
    path = f"/api/v1/projects/{project.pk}/work/{card['lease']}/image/"
    assert card == {"lease": card["lease"], "posts": [], "choices": ["yes", "no"], "image": path}
    worker.send(make.answer(card))
    task = project.answers.get().task
    for client in (worker.api, make.pages(worker.user)):
        reply = client.get(path)
        assert (reply["Content-Type"], reply.content[8:12]) == ("image/webp", b"WEBP")
        assert reply["Cache-Control"] == "private, max-age=600"
        assert reply["X-Content-Type-Options"] == "nosniff"
        assert not {"Content-Disposition", "Last-Modified", "ETag"} & set(reply.headers)
    own = f"/api/v1/projects/{project.pk}/tasks/{task.pk}/image/"
    assert make.api(project.owner).get(own).content == reply.content
    assert other.api.get(path).status_code == 404
    project.tasks.update(image="gone.webp")
    assert worker.api.get(path).status_code == 404


def test_an_address_is_left_to_the_browser_and_only_its_pages_may_load_from_elsewhere():
    project, plain = opened(NewTask("", "a", [], image=ADDRESS)), set_status(uploaded(), "open")
    worker = make.Worker(project)
    reply = worker.api.get(worker.take()[0]["image"])
    assert (reply.status_code, reply["Location"], reply["Referrer-Policy"]) == (
        302,
        ADDRESS.replace(" ", "%20"),
        "no-referrer",
    )

    def widened(project):
        pages = ["", "tasks/", "labels/", "review/", "check/", "preview/", "results/"]
        owner, worker = make.pages(project.owner), make.pages(make.Worker(project).user)
        replies = {page: owner.get(f"/projects/{project.pk}/{page}") for page in pages}
        replies["work"] = worker.get(f"/work/{project.pk}/")
        return [page for page, r in replies.items() if "https:" in r["Content-Security-Policy"]]

    assert widened(project) == ["tasks/", "labels/", "review/", "check/", "preview/", "work"]
    assert widened(plain) == []
    told = ["other sites" in terms_of(one).facts for one in (project, plain)]
    assert told == [True, False]


def test_review_and_the_labels_show_the_image():
    project = set_status(uploaded(), "open")
    worker = make.Worker(project)
    worker.send(make.answer(worker.take()[0]))
    aggregate_project(project.pk)
    task, owner = project.answers.get().task, make.pages(project.owner)
    path = f"/api/v1/projects/{project.pk}/tasks/{task.pk}/image/"
    assert call(project, f"review/?task={task.name}")["results"][0]["image"] == path
    for page in ("labels/", f"review/?task={task.name}"):
        assert f'<img src="{path}"' in owner.get(f"/projects/{project.pk}/{page}").text


def test_an_answer_must_be_among_its_tasks_own_choices():
    worker = make.Worker(opened(NewTask("", "a", ["Capital?"], choices=["Rome", "Oslo", "Bern"])))
    [card] = worker.take()
    assert (card["choices"], worker.take()) == (["Rome", "Oslo", "Bern"], [card])
    refusal = worker.post(make.answer(card, "yes")).json()["refused"][0]["reason"]
    assert refusal == "label: “yes” is not among the choices (Rome, Oslo, Bern)."
    worker.send(make.answer(card, "oslo "))
    assert worker.project.answers.get().label == "Oslo"


def test_images_and_own_choices_cost_no_query():
    def queries(**more):
        tasks = (NewTask("", str(n), ["post"], **more) for n in range(300))
        worker = make.Worker(opened(*tasks))
        cards = worker.take(5)
        with CaptureQueriesContext(connection) as seen:
            worker.send(*map(make.answer, cards), want=5)
        return len(seen)

    assert queries(image=ADDRESS, choices=["yes", "maybe"]) == queries()


def test_a_worker_never_sees_other_columns_the_topic_or_the_id():
    secrets = {"topic": "secret-topic", "extra": {"secret-column": "secret-cell"}}
    worker = make.Worker(opened(NewTask("", "secret-id", ["shown"], **secrets)))
    pk, pages = worker.project.pk, make.pages(worker.user)
    assert worker.project.tasks.get().extra == secrets["extra"]
    first = worker.post(want=1)
    replies = [first, worker.post(make.answer(first.json()["tasks"][0]), want=1)]
    replies += [pages.get(path) for path in ("/", f"/work/{pk}/", "/api/v1/me/")]
    replies.append(worker.api.get(f"/api/v1/projects/{pk}/join/?code={worker.project.join_code}"))
    assert ("shown" in first.text, {reply.status_code for reply in replies}) == (True, {200})
    assert [reply for reply in replies if b"secret-" in reply.getvalue()] == []


def test_a_search_finds_addresses_and_topics_but_not_our_own_file_names():
    add_tasks(project := uploaded(), [NewTask("", "far", [], image=ADDRESS, topic="Pets")])

    def found(text):
        return sorted(find_tasks(project.tasks, text).values_list("name", flat=True))

    assert (found("cat"), found("pets"), found("webp")) == (["far", "yes/cat.png"], ["far"], [])


def test_a_pilot_judges_each_image_by_itself():
    pilot, project = set_status(uploaded(), "open"), uploaded(columns={"folder": "gold"})
    for _ in range(3):
        worker = make.Worker(pilot)
        while cards := worker.take():
            worker.send(make.answer(cards[0], "yes"))
    take_difficulty(project, pilot)
    assert dict(project.tasks.values_list("gold", "difficulty")) == {"yes": "easy", "no": "hard"}
