import pytest

import metacog
from metacrowd.pretests.memory import take_test
from metacrowd.pretests.models import MemoryTest, MemoryTrial
from metacrowd.pretests.word_lists import words_of
from metacrowd.projects.submissions import Submission
from metacrowd.recruitment.admission import decide_by_hand
from metacrowd.recruitment.models import State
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


def test_the_practice_words_are_not_in_the_test_and_go_once_it_begins():
    send = taker()
    practice = send()["practice"]
    assert len(set(practice) - set(MemoryTrial.objects.values_list("word", flat=True))) == 5
    assert send(studied=1)["practice"] == []


def test_the_last_project_joined_sets_the_language_until_the_test_begins():
    persian, english = (make.project(screening="metacognition", language=n) for n in ("fa", "en"))
    person = make.Worker(english).user
    make.Worker(persian, person)
    reply = take_test(person, studied=1)
    assert (reply["language"], set(reply["study"]) < set(words_of("fa"))) == ("fa", True)
    make.Worker(make.project(screening="metacognition"), person)
    assert take_test(person)["study"] == reply["study"]
    assert "no such word list" in taker()(language="xx")["detail"]


@pytest.mark.parametrize(
    ("says_old", "ms", "minutes", "flag"),
    [
        (lambda n, old: old == (n % 4 > 0), 500, 3, ""),
        (lambda n, old: old == (n % 4 > 0), None, 3, ""),
        (lambda n, old: old == (n % 4 > 0), 499, 15, "too_fast"),
        (lambda n, old: old == (n % 4 > 0), 2000, 2, "too_fast"),  # the words alone take 2.5
        (lambda n, old: n >= 10, 2000, 15, "one_key"),
        (lambda n, old: n >= 11, 2000, 15, ""),
        (lambda n, old: old, 2000, 15, "no_errors"),
    ],
)
def test_a_run_that_looks_wrong_is_flagged_and_waits(later, says_old, ms, minutes, flag):
    worker = make.Worker(make.project(screening="metacognition"))
    later(minutes=minutes)
    answers = [
        Submission(trial.pk, "old" if says_old(n, trial.old) else "new", 3, ms)
        for n, trial in enumerate(MemoryTrial.objects.all())
    ]
    take_test(worker.user, answers, studied=100)
    assert MemoryTest.objects.get().flag == flag
    assert worker.state() == ("waiting" if flag else "screened_out")


def retake(worker):
    return make.api(make.user("admin")).post(f"/api/v1/workers/{worker.user.pk}/retake/")


def test_a_retake_has_new_words_keeps_the_old_attempt_and_reopens_the_decision():
    worker = make.Worker(make.project(screening="metacognition"))
    assert "no attempt" in retake(worker).json()["detail"]
    make.remember(worker.user, [0, 0, 0, 0, 150], [0, 0, 0, 0, 50])
    first = MemoryTest.objects.get()
    assert worker.state() == "screened_out"
    assert retake(worker).status_code == 204
    assert worker.state() == "memory_test"
    assert take_test(worker.user, studied=100, attempt=first.pk)["studied"] == 0
    make.remember(worker.user, [0, 0, 0, 0, 150], [50, 0, 0, 0, 0])
    assert (worker.state(), worker.admission.auroc2) == ("working", 1)
    assert MemoryTrial.objects.values("word").distinct().count() == 400
    scores = MemoryTest.objects.order_by("pk").values_list("current", "auroc2")
    assert list(scores) == [(False, 0.5), (True, 1)]


def test_a_retake_does_not_undo_a_decision_by_hand():
    worker = make.Worker(make.project(screening="metacognition"))
    make.remember(worker.user, [0, 0, 0, 0, 200], [0] * 5)
    worker.state()
    decide_by_hand(worker.admission, State.SCREENED_OUT, worker.project.owner)
    retake(worker)
    assert worker.state() == "screened_out"
