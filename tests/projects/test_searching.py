import pytest

from metacrowd.projects.searching import find_tasks
from tests import factories as make

pytestmark = pytest.mark.django_db


def test_a_search_ignores_case_in_any_script_and_takes_signs_as_they_are():
    project = make.draft()
    tasks = [
        {"task": "a", "posts": ["First", "ПРИВЕТ (мир"]},
        {"task": "b", "text": "Summer", "topic": "ÉTÉ"},
        {"task": "c", "text": "سلام"},
    ]
    make.call(project, "post", "tasks/", tasks)
    found = {
        text: [task.name for task in find_tasks(project.tasks, text)]
        for text in ("привет (М", "été", "é.é", "سلام")
    }
    assert found == {"привет (М": ["a"], "été": ["b"], "é.é": [], "سلام": ["c"]}
