import pytest

import metacog
from metacrowd.pretests.models import MemoryTest
from tests import factories as make
from tests.factories import answer

pytestmark = pytest.mark.django_db
FIELDS = {"state", "study", "studied", "word_ms", "tasks", "refused", "answered", "total"}
FIELDS |= {"attempt", "language", "practice"}


def taker():
    client = make.api(make.user("worker"))
    return lambda **body: client.post("/api/v1/memory-test/", body).json()


def test_a_hundred_of_two_hundred_are_shown_then_all_are_judged_with_no_feedback():
    send = taker()
    start = send(want=20)
    shown = start["study"]
    assert (start["state"], len(set(shown)), start["tasks"]) == ("study", 100, [])
    reply, asked, trials = send(studied=100, want=20), [], []
    while reply["tasks"]:
        assert {tuple(task) for task in reply["tasks"]} == {("lease", "posts", "choices")}
        answers = []
        for task in reply["tasks"]:
            asked += task["posts"]
            right, confidence = len(asked) % 4 > 0, 1 + len(asked) % 4 + len(asked) % 3 // 2
            trials.append((right, confidence))
            answers.append(
                answer(task, "old" if (asked[-1] in shown) == right else "new", confidence)
            )
        reply = send(answers=answers, want=20)
    assert (reply["state"], set(reply), len(set(asked))) == ("done", FIELDS, 200)
    assert 20 < len(set(asked[:100]) & set(shown)) < 80
    assert [word for word in asked if word in shown] != shown
    test = MemoryTest.objects.get()
    assert (test.accuracy, test.auroc2) == (0.75, metacog.auroc2(*zip(*trials, strict=True)))
    assert send(want=20) == reply  # there is no second attempt


def test_resuming_never_shows_a_study_word_again():
    send = taker()
    words = send()["study"]
    send(studied=40)
    assert send(studied=10)["study"] == send()["study"] == words[40:]


def test_each_worker_gets_a_list_of_their_own():
    assert set(taker()()["study"]) != set(taker()()["study"])


def test_an_answer_can_be_repeated_but_not_changed_skipped_or_given_by_another():
    send, other = taker(), taker()
    first, second = send(studied=100, want=2)["tasks"]
    assert send(answers=[answer(first, "old")] * 2)["answered"] == 1
    bad = [answer(first, "new"), {"lease": second["lease"], "skip": True}, answer(second, "yes")]
    reasons = [item["reason"].partition(":")[0] for item in send(answers=bad)["refused"]]
    assert reasons == ["lease", "skip", "label"]
    assert "not given to you" in other(studied=100, answers=[answer(second, "old")])["detail"]
    assert send(want=1)["tasks"] == [second]
