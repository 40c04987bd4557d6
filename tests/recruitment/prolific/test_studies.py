import json
import logging

import pytest
from django.core import serializers
from django.test import Client

from metacrowd.recruitment.models import ProlificStudy
from metacrowd.recruitment.prolific import service
from tests import factories as make
from tests.recruitment.prolific.scenes import paid
from tests.recruitment.scenes import arrive, call
from tests.recruitment.stand_in import ANN, CODES, STUDY, TOKEN, study_for
from tests.web.odd_values import variations

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("prolific")]


def test_setting_up_gives_the_address_and_never_the_token(prolific, caplog):
    caplog.set_level(logging.DEBUG)
    project = paid()
    given = CODES | {"verification": "token", "token": TOKEN}
    given["completed_code"] = "https://app.prolific.com/submissions/complete?cc=DONE"
    reply = call(project, "prolific/", given, "put").json()
    study = ProlificStudy.objects.get()
    assert reply == CODES | {
        "verification": "token",
        "study_id": "",
        "has_token": True,
        "url": f"http://testserver/join/prolific/{study.code}/?PROLIFIC_PID="
        "{{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
        "memory_study": None,
        "trouble": "",
        "trouble_at": None,
    }
    owner, page = make.pages(project.owner), f"/projects/{project.pk}/prolific/"
    refused = owner.post(page, given | {"no_consent_code": "OUT"}).text
    kept = owner.post(page, CODES | {"verification": "token"}, follow=True).text
    assert ("a code of its own" in refused, "The study is saved" in kept) == (True, True)
    assert prolific.asked == []
    assert arrive(study, prolific.start(ANN)).admission.participant.verified
    stored = serializers.serialize("json", ProlificStudy.objects.all())
    assert [TOKEN in text for text in (refused, kept, stored, caplog.text)] == [False] * 4
    assert not call(project, "prolific/", CODES | {"verification": "none"}, "put").json()[
        "has_token"
    ]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"completed_code": "a&b"}, "completed_code"),
        ({"completed_code": "?cc="}, "completed_code"),
        ({"screened_out_code": "DONE"}, "screened_out_code"),
        ({"verification": "token"}, "token"),
        ({"verification": "token", "token": "two\nlines"}, "token"),
        ({"study_id": "my study"}, "study_id"),
    ],
)
def test_a_bad_set_up_is_refused_by_its_field(change, field):
    reply = call(paid(), "prolific/", CODES | {"verification": "none"} | change, "put").json()
    assert (reply["errors"][0]["field"], ProlificStudy.objects.count()) == (field, 0)


def test_a_set_up_can_be_removed_until_someone_depends_on_it(prolific):
    project = paid()
    gone = study_for(project)
    assert call(project, "prolific/", {}, "delete").status_code == 204
    assert Client().get(gone.path, prolific.start(ANN)).status_code == 404
    arrive(study_for(project), prolific.start(ANN))
    assert "need its codes" in call(project, "prolific/", {}, "delete").json()["detail"]


def test_the_real_addresses_are_those_that_prolific_documents(monkeypatch):
    monkeypatch.undo()
    assert service.return_url("C1") == "https://app.prolific.com/submissions/complete?cc=C1"
    assert service.API == "https://api.prolific.com"


def test_no_body_gives_a_500():
    client, base = make.api((project := paid()).owner), f"/api/v1/projects/{project.pk}/"
    for method, path, body in [
        ("PUT", "prolific/", CODES | {"verification": "token", "token": TOKEN, "study_id": STUDY}),
        ("POST", "payments/", {"code": "A", "amount": "1.00"}),
        ("POST", "payouts/", {"route": "direct"}),
        ("PATCH", "", {"pay_fixed": "1", "pay_screened_out": "1", "bonus_count": None}),
    ]:
        for odd in variations(body):
            reply = client.generic(method, base + path, json.dumps(odd), "application/json")
            assert reply.status_code == 200 or reply.json()["errors"][0]["message"]
