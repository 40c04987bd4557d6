import csv
from functools import partial

import pytest

from metacrowd.recruitment.ending import credit_everyone
from metacrowd.recruitment.own_data import delete_data
from tests import factories as make
from tests.recruitment.pay.scenes import bonus_list, column, paid
from tests.recruitment.scenes import arrive, call
from tests.recruitment.stand_in import ANN, BOB, study_for
from tests.threads import at_once

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("way_out", ["pay", "api", "page"])
def test_deleting_a_project_stops_at_what_is_owed(way_out):
    project = paid(pay_fixed="2")
    make.Worker(project).answer_all(), make.Worker(project).do(1)
    owner, page = make.pages(project.owner), f"/projects/{project.pk}/manage/"
    form, body = {"form": "delete", "delete-name": project.name}, {"name": project.name}
    assert "still owed 4.00 USD" in call(project, "delete/", body).json()["detail"]
    assert "still owed 4.00 USD" in owner.post(page, form).text
    assert call(project, "").json()["status"] == "open"
    if way_out == "pay":
        call(project, "close/", {})
        credit_everyone(project.pk)
        call(project, "payouts/", {"route": "direct"})
    if way_out == "page":
        owner.post(page, form | {"delete-unpaid": "on"})
    else:
        call(project, "delete/", body | {"unpaid": way_out == "api"})
    assert call(project, "").status_code == 404


def test_deleting_a_project_stops_at_a_bonus_that_was_never_awarded():
    project = paid(bonus_amount="5", bonus_count=1)
    make.Worker(project).answer_all()
    assert "not been awarded" in call(project, "delete/", {"name": project.name}).json()["detail"]


def test_the_bonus_ranks_as_the_paper_does_and_ties_share():
    offer = {"bonus_amount": "10", "bonus_count": 2, "screening": "metacognition", "min_auroc2": 0}
    project, workers = paid(1, 10, **offer), []
    # The middle three all score 2.4, which floats would tell apart.
    for remembered, right in [(110, 10), (120, 9), (160, 8), (200, 7), (190, 7), (200, 10)]:
        workers.append(worker := make.Worker(project))
        make.remember(worker.user, [remembered, 0, 0, 0, 0], [200 - remembered, 0, 0, 0, 0])
        worker.answer_all(lambda post, n=right: (make.lie, make.truth)[int(post[1:]) < n](post))
    call(project, f"workers/{workers[-1].user.pk}/block/", {})
    assert "Close the project first" in call(project, "bonuses/", {}).json()["detail"]
    call(project, "close/", {})
    assert [won["rank"] for won in call(project, "bonuses/", {}).json()["results"]] == [1, 2, 2, 2]
    call(project, "open/", {})
    call(project, f"workers/{workers[-1].user.pk}/admit/", {})
    call(project, "close/", {})
    assert "awarded already" in call(project, "bonuses/", {}).json()["detail"]
    assert "awarded" in call(project, "", {"bonus_count": 3}, "patch").json()["detail"]
    assert column("bonus", *workers) == ["10.00", "3.34", "3.34", "3.34", "0.00", "0.00"]
    shown = make.pages(project.owner).get(f"/projects/{project.pk}/pay/").context["winners"]
    assert [bonus.rank for bonus, _ in shown] == [1, 2, 2, 2]
    assert shown[0][1].worker == workers[0].user.name


def test_bonus_lists_leave_out_the_reward_and_repeat_nothing(prolific):
    study = study_for(project := paid(pay_fixed="2", pay_per_answer="0.5"))
    ann, again, bob = (arrive(study, prolific.start(one)) for one in (ANN, ANN, BOB))
    (local := make.Worker(project)).answer_all()
    ann.answer_all(), again.do(1), bob.do(1)
    assert [bonus_list(project), bonus_list(project)] == [f"{ANN},1.50\n{BOB},0.50\n", None]
    bob.answer_all()
    call(project, "payments/", {"code": bob.admission.completion_code, "amount": "0.25"})
    delete_data(bob.user)
    assert [bonus_list(project), bonus_list(project)] == [f"{BOB},0.75\n", None]
    assert column("owed", ann, local) == ["0.00", "3.50"]

    last = project.payouts.latest("pk").pk
    assert call(project, f"payouts/{last}/cancel/", {}).json()["cancelled_at"]
    assert "cancelled" in call(project, f"payouts/{last}/bonus-list.txt").json()["detail"]
    assert bonus_list(project) == f"{BOB},0.75\n"


def test_one_screened_out_and_then_admitted_gets_the_difference_as_a_bonus(prolific):
    project = paid(pay_fixed="2", pay_screened_out="0.5")
    ann = arrive(study_for(project), prolific.start(ANN))
    for step in ("screen-out", "admit"):
        call(project, f"workers/{ann.user.pk}/{step}/", {})
    assert ann.answer_all()[1]["receipt"]["completion_code"] == "OUT"
    assert bonus_list(project) == f"{ANN},1.50\n"


def test_the_page_marks_pay_once_and_keeps_those_who_deleted_their_data():
    project = paid(pay_fixed="2", pay_per_answer="0.1")
    stays, leaves = make.Worker(project), make.Worker(project)
    stays.answer_all(), leaves.answer_all()
    code, owner, base = leaves.admission.completion_code, make.pages(project.owner), project.pk
    payment = {"code": code, "amount": "2.00"}
    pages = [owner.post(f"/projects/{base}/payments/", payment, follow=True).text for _ in "ab"]
    assert ("is recorded" in pages[0], "Only 0.30 is still owed" in pages[1]) == (True, True)
    delete_data(leaves.user)
    found = owner.get(f"/projects/{base}/pay/", {"search": code.lower()}).text
    assert ("Deleted their data" in found, stays.user.name in found) == (True, False)
    made = owner.post(f"/projects/{base}/payouts/", {"route": "direct"}, follow=True).text
    assert "2.60 USD to 2 workers" in made
    rows = csv.DictReader(call(project, "ledger.csv").getvalue().decode("utf-8-sig").splitlines())
    assert {
        row["worker"]: (row["earned"], row["paid"], row["owed"]) for row in rows
    } == dict.fromkeys(("", stays.user.name), ("2.30", "2.30", "0.00"))
    file = call(project, f"payouts/{project.payouts.latest('pk').pk}/payments.csv").getvalue()
    assert f"{code},,0.30\r\n" in file.decode()


@pytest.mark.django_db(transaction=True)
def test_requests_at_one_moment_award_and_pay_once():
    project = paid(pay_fixed="2", bonus_amount="5", bonus_count=1)
    (worker := make.Worker(project)).answer_all()
    call(project, "close/", {})
    one = {"code": worker.admission.completion_code, "amount": "7.00"}
    for steps in (
        [("bonuses/", {})] * 3,
        [("payouts/", {"route": "direct"}), ("payments/", one)] * 2,
    ):
        replies = at_once(*(partial(call, project, *step) for step in steps))
        assert sorted(reply.status_code for reply in replies) == [201] + [400] * (len(steps) - 1)
    assert column("paid", worker) == ["7.00"]


def test_tomans_are_rounded_up_to_whole_numbers_and_shown_as_such():
    offer = {"bonus_amount": "100000", "bonus_count": 1, "pay_per_answer": "0.5"}
    project = paid(1, 10, currency="تومان", **offer)
    for worker in (workers := [make.Worker(project) for _ in range(3)]):
        worker.answer_all()
    call(project, "close/", {})
    call(project, "bonuses/", {})
    assert column("bonus", *workers) == ["33334.00"] * 3
    owner, base = make.pages(project.owner), f"/projects/{project.pk}"
    page = owner.get(f"{base}/pay/").text
    assert ('"number">33,334<' in page, ".00<" in page) == (True, False)
    assert 'value="100000"' in owner.get(f"{base}/settings/").text


def test_a_winner_is_known_by_the_note_on_their_invitation():
    project = paid(bonus_amount="5", bonus_count=1)
    invited, other = make.Worker(project), make.Worker(project)
    project.invites.create(worker=invited.user, note="Seat <4>", used_at=project.created_at)
    invited.answer_all()
    call(project, "close/", {}), call(project, "bonuses/", {})
    assert column("note", invited, other) == ["Seat <4>", None]
    page = make.pages(project.owner).get(f"/projects/{project.pk}/pay/?search=seat")
    assert (page.text.count("Seat &lt;4&gt;"), len(page.context["page"])) == (2, 1)
