from decimal import Decimal
from functools import partial

import pytest
from django.core import serializers
from django.test import Client

from metacrowd.accounts.models import User
from metacrowd.recruitment.own_data import delete_data
from tests import factories as make
from tests.recruitment.prolific.scenes import paid
from tests.recruitment.scenes import SURE, UNAWARE, arrive, call, who
from tests.recruitment.stand_in import ANN, BOB, CAT, STUDY, study_for
from tests.threads import at_once

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("prolific")]


@pytest.mark.parametrize(
    ("memory", "screen_out_code", "code", "earned"),
    [(SURE, "OUT", "DONE", "2.00"), (UNAWARE, "OUT", "OUT", "0.50"), (UNAWARE, "", "DONE", "2.00")],
)
def test_each_ending_leads_back_with_its_code(prolific, memory, screen_out_code, code, earned):
    project = paid(screening="metacognition", pay_screened_out=Decimal("0.50"))
    worker = arrive(study_for(project, screened_out_code=screen_out_code), prolific.start(ANN))
    assert worker.send()["receipt"] is None
    make.remember(worker.user, *memory)
    receipt = worker.answer_all()[1]["receipt"]
    link = f"{prolific.url}/submissions/complete?cc={code}"
    assert (receipt["completion_code"], receipt["return_url"]) == (code, link)
    assert [receipt["pay"][n] for n in ("earned", "by_prolific", "owed")] == [
        earned,
        earned,
        "0.00",
    ]
    assert link in worker.browser.get("/").text
    assert prolific.asked == []


def test_before_consent_there_are_terms_and_a_way_out_but_no_record_and_no_other_code(prolific):
    study, users = study_for(paid()), User.objects.count()
    page = Client().get(study.path, prolific.start(ANN), follow=True).text
    sought = ["You earn 2.00 USD for completing", "Prolific id is stored", "cc=NO", "DONE", "OUT"]
    assert [text in page for text in sought] == [True, True, True, False, False]
    assert User.objects.count() == users
    assert "Open this study from Prolific" in Client().post(study.path, {"consent": "yes"}).text


def test_a_blocked_participant_gets_no_code(prolific):
    worker = arrive(study_for(project := paid()), prolific.start(ANN))
    call(project, f"workers/{worker.user.pk}/block/", {})
    receipt = worker.send()["receipt"]
    assert (receipt["completion_code"], receipt["pay"]["earned"]) == (None, "0.00")


def test_an_unverified_id_resumes_only_in_its_own_browser(prolific):
    study, ids = study_for(paid()), prolific.start(ANN)
    first = arrive(study, ids)
    first.do(1)
    assert arrive(study, ids, first.browser).user == first.user
    second = arrive(study, ids)
    assert (second.user != first.user, second.send()["answered"]) == (True, 0)


def test_a_claim_in_an_unverified_study_does_not_reach_a_verified_worker(prolific):
    project = paid(screening="metacognition")
    ann = arrive(study_for(project, "token"), prolific.start(ANN))
    make.remember(ann.user, *SURE)
    for study in (
        study_for(paid(owner=project.owner, screening="metacognition")),
        study_for(project),
    ):
        stranger = arrive(study, prolific.start(ANN))
        assert (stranger.user != ann.user, stranger.state()) == (True, "memory_test")
    assert ann.user.memory_tests.get().auroc2 == 1


def test_a_squatter_neither_locks_out_the_owner_nor_takes_their_pay(prolific):
    project = paid(pay_per_answer=Decimal("0.10"), tasks_per_worker=3)
    squatter = arrive(study_for(project), prolific.start(ANN))
    squatter.do(1)
    study = study_for(project, "token")
    ann = arrive(study, prolific.start(ANN))
    assert arrive(study, prolific.start(ANN)).user == ann.user != squatter.user
    ann.answer_all()
    payout = call(project, "payouts/", {"route": "prolific"}).json()["id"]
    assert call(project, f"payouts/{payout}/bonus-list.txt").text == f"{ANN},0.30\n"
    left = call(project, "ledger/?owed=true").json()["results"]
    assert [(x["worker"], x["disowned"], x["owed"]) for x in left] == [
        (squatter.user.name, True, "0.10")
    ]


def test_one_who_began_before_the_study_verified_goes_on_in_that_browser_alone(prolific):
    project, ids = paid(), prolific.start(ANN)
    ann = arrive(study_for(project), ids)
    study = study_for(project, "token")
    assert arrive(study, ids, ann.browser).user == ann.user != arrive(study, ids).user


def test_someone_elses_link_does_not_take_over_the_worker_who_follows_it(prolific):
    study = study_for(paid(entry="link"), "token")
    local, ann = make.Worker(study.project), arrive(study, prolific.start(ANN))
    shared = make.pages(local.user)
    assert "signs that worker out" in shared.get(study.path, prolific.start(BOB), follow=True).text
    bob = arrive(study, prolific.start(BOB), shared)
    cat = arrive(study, prolific.start(CAT), ann.browser)
    assert len({local.user, ann.user, bob.user, cat.user}) == 4
    page = bob.browser.get(study.path, prolific.start(ANN), follow=True).text
    assert (who(bob.browser), ann.user.name in page) == (bob.user, True)  # it asks first


@pytest.mark.parametrize("way", ["token", "signed"])
def test_a_verified_participant_resumes_on_any_device_in_that_owners_projects(prolific, way):
    def come(study):
        return arrive(study, prolific.sign(study, prolific.start(ANN)))

    study = study_for(paid(), way)
    first = come(study)
    first.do(1)
    again = come(study)
    assert (again.user, again.answer_all()[1]["receipt"]["completion_code"]) == (first.user, "DONE")
    assert come(study_for(paid(owner=study.project.owner), way)).user == first.user
    assert come(study_for(paid(), way)).user != first.user
    assert len(prolific.asked) == {"token": 4, "signed": 1}[way]


def assert_stopped(study, ids, status, trouble):
    browser = Client()
    assert browser.get(study.path, ids).status_code == status
    browser.post(study.path, {"consent": "yes"})
    assert (who(browser), study.project.admissions.count()) == (None, 0)
    assert trouble in call(study.project, "prolific/").json()["trouble"]


@pytest.mark.parametrize(
    ("changes", "trouble"),
    [
        ({"by": "forger"}, "not valid"),
        ({"iss": "https://example.org"}, "not valid"),
        ({"sub": BOB}, "not valid"),
        ({"exp": 1000}, "expired"),
        ({"aud": "http://testserver/join/prolific/other/"}, "another address"),
        ({"prolific": {"PROLIFIC_PID": BOB}}, "other ids"),
    ],
)
def test_a_wrong_signature_is_refused(prolific, changes, trouble):
    study = study_for(paid(), "signed")
    assert_stopped(study, prolific.sign(study, prolific.start(ANN), **changes), 403, trouble)


def test_ids_that_prolific_does_not_confirm_are_refused(prolific):
    study = study_for(project := paid(), "token")
    assert_stopped(study, prolific.start(ANN) | {"SESSION_ID": CAT}, 403, "no such submission")
    assert_stopped(study, prolific.start(ANN) | {"PROLIFIC_PID": BOB}, 403, "another participant")
    assert_stopped(study, prolific.start(ANN, study_id=CAT), 403, "another study")
    assert_stopped(study, prolific.start(ANN, status="APPROVED"), 403, "no longer under way")
    assert_stopped(study_for(project, "signed"), prolific.start(ANN), 403, "not signed")
    assert_stopped(study_for(project, "token", study_id=CAT), prolific.start(ANN), 403, "another")
    assert arrive(study, prolific.start(ANN, parent_study_id=CAT)).state() == "working"


@pytest.mark.parametrize("way", ["token", "signed"])
@pytest.mark.parametrize("outage", [(503, {}), (200, ["odd"]), (401, {}), "unreachable"])
def test_while_prolific_is_down_newcomers_are_asked_to_retry(prolific, way, outage):
    study = study_for(paid(), way)
    ids, prolific.outage = prolific.sign(study, prolific.start(ANN)), outage
    if outage == "unreachable":
        prolific.shutdown()
        prolific.server_close()
    assert_stopped(study, ids, 503, "Prolific")


def test_an_outage_does_not_stop_those_who_have_begun(prolific, later):
    study, ids = study_for(paid(), "token"), prolific.start(ANN)
    ann = arrive(study, ids)
    prolific.outage = 503, {}
    later(hours=3)
    assert ann.browser.get(study.path, ids)["Location"] == f"/work/{study.project.pk}/"


def test_a_token_under_an_old_secret_key_is_asked_for_again(prolific, settings):
    study = study_for(paid(), "token")
    settings.SECRET_KEY = "another"
    assert_stopped(study, prolific.start(ANN), 503, "Enter your token again")


@pytest.mark.parametrize("odd", ["0x7kq2mz1ab", "{{%SESSION_ID%}}", "../../users/me", "\0", ""])
def test_a_preview_stores_nothing_and_shows_codes_only_to_the_owner(prolific, odd):
    study = study_for(project := paid(), "token")
    ids = {"PROLIFIC_PID": ANN, "STUDY_ID": STUDY, "SESSION_ID": odd}
    viewers = [Client(), make.pages(make.user()), make.pages(project.owner)]
    pages = [
        viewer.post(study.path, {"consent": "yes"}, query_params=ids).text for viewer in viewers
    ]
    assert [("is a preview" in page, "cc=DONE" in page) for page in pages] == [
        *[(True, False)] * 2,
        (True, True),
    ]
    assert (project.admissions.count(), prolific.asked) == (0, [])


def test_deleting_data_drops_the_id_but_does_not_allow_a_second_go(prolific):
    study = study_for(project := paid(), "token")
    ann = arrive(study, prolific.start(ANN))
    ann.answer_all()
    assert make.downloaded(ann.api.get("/api/v1/me/"))["projects"][0]["prolific_id"] == ANN
    delete_data(ann.user)
    left = [*project.remnants.all(), *project.participants.all()]
    assert ANN not in serializers.serialize("json", left)
    again = Client()
    again.get(study.path, prolific.start(ANN))
    assert "taken part already" in again.post(study.path, {"consent": "yes"}).text
    assert project.admissions.count() == 1


@pytest.mark.django_db(transaction=True)
def test_agreeing_on_two_devices_at_once_makes_one_worker(prolific):
    study, ids, browsers = study_for(paid(), "token"), prolific.start(ANN), [Client(), Client()]
    for browser in browsers:
        browser.get(study.path, ids)
    at_once(*(partial(browser.post, study.path, {"consent": "yes"}) for browser in browsers))
    assert [who(browser) for browser in browsers] == [study.project.admissions.get().worker] * 2


@pytest.mark.parametrize(("action", "paused"), [("pause/", True), ("close/", False)])
def test_a_newcomer_is_told_either_to_try_again_or_to_return(prolific, action, paused):
    study = study_for(paid())
    call(study.project, action, {})
    page = Client().get(study.path, prolific.start(ANN), follow=True).text
    assert ("Try again later" in page, "return your submission" in page) == (paused, not paused)
