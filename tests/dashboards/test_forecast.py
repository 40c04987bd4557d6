import pytest

from metacrowd.dashboards.forecast import VERDICTS, Volunteers
from metacrowd.recruitment.filters import Filters, judge
from tests import factories as make
from tests.dashboards.scenes import BLIND, FLAWLESS, INSIGHTFUL, get, volunteer

pytestmark = pytest.mark.django_db


def page_of(project, query=""):
    return make.pages(project.owner).get(f"/projects/{project.pk}/filters/{query}")


@pytest.fixture
def project():
    made = make.project(gold=10, screening="both", recruiting="offline", answers_per_task=2)
    for memory, wrong, guess in [
        (INSIGHTFUL, 1, 9),
        (INSIGHTFUL, 4, 10),
        (INSIGHTFUL, 5, None),
        (BLIND, 1, 9),
        (FLAWLESS, 0, 10),
    ]:
        volunteer(made, memory, wrong, guess)
    return made


def test_who_would_pass_is_who_the_filters_admit(project):
    crowd = Volunteers.of(project)
    states = {"pass": "admitted", "fail": "screened_out", "flagged": "waiting"}
    for accuracy in (0.5, 0.6, 0.9):
        for auroc2 in (None, 0.49, 0.5, 0.9):
            for error in (None, 0.1, 0.4):
                filters = Filters(accuracy, auroc2, error)
                assert [states[VERDICTS[v]] for v in crowd.verdicts(filters)] == [
                    judge(project.admissions.get(worker=pk), filters)[0] for pk in crowd.ids
                ]


def test_moving_a_threshold_changes_the_count_and_warns_but_saves_nothing(project):
    usual, strict = get(project, "filters/"), get(project, "filters/?max_self_error=0.1")
    assert usual["volunteers"] == {"pass": 2, "fail": 2, "flagged": 1, "untested": 0}
    assert (usual["too_few"], strict["too_few"], strict["volunteers"]["pass"]) == (False, True, 1)
    assert list(strict["odds"]) == ["accuracy", "auroc2", "self_error", "together"]
    page = page_of(project, "?max_self_error=0.1")
    assert "1 of 5 volunteers would pass" in page.text
    assert "Too few would pass" in page.text
    assert "Too few would pass" not in page_of(project).text
    by_accuracy = page.context["figures"][1].rows
    assert by_accuracy == [
        ["50%", "0", "1"],
        ["60%", "1", "0"],
        ["90%", "2", "0"],
        ["100%", "1", "0"],
    ]
    [change] = page.context["changes"]
    assert list(change["named"]) == [project.admissions.get(test_right=6).worker]
    project.refresh_from_db()
    assert project.max_self_error is None


def test_whoever_was_spared_the_performance_test_is_not_counted_as_passing_it():
    project = make.project(gold=10, screening="both")
    volunteer(project, BLIND)
    counts = get(project, "filters/?min_auroc2=0")["volunteers"]
    assert counts == {"pass": 0, "fail": 0, "flagged": 0, "untested": 1}


@pytest.mark.parametrize("gold", [0, 40])
def test_a_draft_gives_the_odds_and_an_assumed_crowd(gold):
    project = make.draft(tasks=100, gold=gold, screening="performance", tasks_per_worker=10)
    reply = get(project, "filters/?honest_accuracy=1")
    assert reply["test_size"] == 30
    assert reply["odds"]["together"] == {
        "guesser_passes": pytest.approx(0.1808, abs=1e-4),
        "honest_fails": 0,
    }
    assert reply["assumed_share"] == pytest.approx(0.8 + 0.2 * 0.1808, abs=1e-4)
    assert (reply["workers_needed"], reply["volunteers_needed"]) == ((33, 40) if gold else (30, 36))
    page = page_of(project).text
    assert all(text in page for text in ("Of an assumed crowd", "18 of 30", ">18%<", "<svg"))
    assert "Too few would pass" in page_of(project, "?min_accuracy=1").text


def test_a_study_and_a_project_with_no_tests_say_that_nobody_is_turned_away():
    study = make.project(screening="metacognition", study=True)
    volunteer(study, BLIND)
    assert "turn nobody away" in page_of(study).text
    assert not get(study, "filters/")["too_few"]
    assert "nothing to filter on" in page_of(make.project()).text


def test_the_ends_of_every_slider_work_and_anything_else_is_refused():
    project = make.draft(screening="both")
    names = ["min_accuracy", "min_auroc2", "max_self_error"]
    for name in [*names, "honest_accuracy", "honest_memory_accuracy"]:
        for value in ("", "0", "1"):
            assert "would pass" in page_of(project, f"?{name}={value}").text
            assert 0 <= get(project, f"filters/?{name}={value}")["assumed_share"] <= 1
    for query in ("min_accuracy=nan", "min_auroc2=1.5", "honest_accuracy=x", "luck=1"):
        assert page_of(project, f"?{query}").status_code == 400
        assert get(project, f"filters/?{query}")["errors"][0]["field"] == query.partition("=")[0]
