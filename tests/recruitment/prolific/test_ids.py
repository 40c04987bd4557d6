"""Whom a Prolific id leads to, and that it is paid once."""

from decimal import Decimal

import pytest
from django.test import Client

from metacrowd.accounts.links import private_path
from metacrowd.projects.models import Project
from metacrowd.recruitment.own_data import delete_data
from tests import factories as make
from tests.recruitment.pay.scenes import bonus_list, column, paid
from tests.recruitment.scenes import SURE, arrive, call, who
from tests.recruitment.stand_in import ANN, study_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def come(prolific):
    def as_ann(project, way, browser=None):
        study = study_for(project, way)
        return arrive(study, prolific.sign(study, prolific.start(ANN)), browser)

    return as_ann


def reached(browser):
    return sorted(
        project["name"] for project in make.downloaded(browser.get("/api/v1/me/"))["projects"]
    )


@pytest.mark.parametrize("first", ["none", "signed", "token"])
@pytest.mark.parametrize("second", ["none", "signed", "token"])
def test_an_address_never_reaches_what_was_done_for_another_owner(come, first, second):
    one, other = paid(name="One"), paid(name="Other")
    come(other, second, come(one, first).browser)
    for project, way in ((one, first), (other, second)):
        assert reached(come(project, way).browser) == [project.name]


def test_a_verified_worker_joins_by_link_only_the_same_owners_projects(come):
    study = paid(name="Study")
    ann, same, other = come(study, "token"), paid(name="Same", owner=study.owner), paid()
    ann.browser.post(same.join_path, {"consent": "yes"})
    assert "private window" in ann.browser.post(other.join_path, {"consent": "yes"}).text
    body = {"code": other.join_code, "consent": True}
    assert "private window" in ann.api.post(f"/api/v1/projects/{other.pk}/join/", body).text
    assert reached(come(study, "token").browser) == ["Same", "Study"]


@pytest.mark.parametrize("where", ["another owner's", "the owner's", "the same"])
def test_a_private_link_from_a_false_claimant_does_not_catch_the_ids_owner(come, where):
    project, browser = paid(), Client()
    claimed = {"the same": project, "the owner's": paid(owner=project.owner)}.get(where, paid())
    sender = come(claimed, "none").user
    browser.get(private_path(sender), follow=True)
    assert who(browser) == sender
    ann = come(project, "signed", browser)
    assert (ann.user != sender, ann.admission.participant.verified) == (True, True)


def test_after_the_end_a_token_address_gives_only_the_way_back(prolific):
    study, ids, elsewhere = study_for(paid(), "token"), prolific.start(ANN), Client()
    ann = arrive(study, ids)
    ann.answer_all()
    page = elsewhere.get(study.path, ids, follow=True).text
    elsewhere.post(study.path, {"consent": "yes"})
    assert ("cc=DONE" in page, ann.user.name in page, who(elsewhere)) == (True, False, None)
    assert arrive(study, ids, ann.browser).user == ann.user


@pytest.mark.parametrize("leavers", [[], [0], [1], [0, 1], [1, 0]])
def test_a_false_claim_stays_unpaid_whoever_deletes_their_data(come, leavers):
    project = paid(pay_fixed="2", pay_per_answer="1")
    workers = [come(project, "none"), come(project, "token")]
    workers[0].answer_all(), workers[1].do(2)
    assert bonus_list(project) == f"{ANN},2.00\n"
    for place in leavers:
        delete_data(workers[place].user)
    assert bonus_list(project) is None
    assert call(project, "payouts/", {"route": "direct"}).status_code == 400


def test_a_false_claim_is_not_ranked_or_allowed_once_the_ids_owner_has_left(come):
    study_for(main := paid(screening="metacognition"))
    memory = Project.objects.get(pk=call(main, "prolific/memory-study/", {}).json()["id"])
    call(memory, "", {"bonus_amount": "5", "bonus_count": 1}, "patch")
    make.remember((false := come(memory, "none")).user, *SURE)
    false.send()
    assert call(main, "prolific/allow-list/").json()["participant_ids"] == [ANN]
    delete_data(come(memory, "token").user)
    assert call(main, "prolific/allow-list/").json()["participant_ids"] == []
    call(memory, "close/", {})
    assert "nobody can be ranked" in call(memory, "bonuses/", {}).json()["detail"]


def test_an_unverified_id_in_several_browsers_is_paid_once_for_its_best_go(come):
    project = paid(pay_fixed="2", pay_per_answer="1")
    (first := come(project, "none")).do(1)
    assert bonus_list(project) == f"{ANN},1.00\n"
    second, third = come(project, "none"), come(project, "none")
    second.answer_all(), third.answer_all()
    assert column("repeated", first, second, third) == [True, False, True]
    totals = call(project, "ledger/").json()["totals"]
    assert (totals["by_prolific"], totals["owed"]) == ("2.00", "2.00")
    page = make.pages(project.owner).get(f"/projects/{project.pk}/pay/").text
    assert page.count("Repeated id") == 2
    assert bonus_list(project) == f"{ANN},2.00\n"
    delete_data(second.user)
    assert bonus_list(project) is None


@pytest.mark.parametrize("done_first", [False, True])
def test_one_who_joined_by_link_and_then_comes_from_prolific_is_paid_there(come, done_first):
    ann = come(paid(), "token")
    linked = make.Worker(paid(owner=ann.project.owner, pay_fixed="2"), ann.user)
    if done_first:
        linked.answer_all()
    again = come(linked.project, "token", ann.browser)
    assert again.answer_all()[1]["receipt"]["completion_code"] == "DONE"
    assert column("by_prolific", linked) + column("owed", linked) == ["2.00", "0.00"]


def test_one_who_was_paid_directly_gets_no_code_for_prolific(come, prolific):
    ann = come(paid(), "token")
    project = make.project(owner=ann.project.owner, entry="link", pay_fixed=Decimal(2))
    make.Worker(project, ann.user).answer_all()
    call(project, "payouts/", {"route": "direct"})
    page = ann.browser.get(study_for(project, "token").path, prolific.start(ANN), follow=True).text
    assert ("paid directly" in page, project.participants.count()) == (True, 0)


def test_a_list_that_is_cancelled_after_its_participant_has_left_can_be_made_again(come):
    project = paid(pay_fixed="2", pay_per_answer="1")
    (ann := come(project, "token")).answer_all()
    assert bonus_list(project) == f"{ANN},3.00\n"
    delete_data(ann.user)
    call(project, f"payouts/{project.payouts.get().pk}/cancel/", {})
    assert bonus_list(project) == f"{ANN},3.00\n"
