"""People and projects for tests, made through the product's own functions."""

import json
from datetime import timedelta
from itertools import count

from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from metacrowd.accounts.people import add_user
from metacrowd.accounts.tokens import issue_token
from metacrowd.pretests.memory import take_test
from metacrowd.projects.editing import create_project
from metacrowd.projects.importing import NewTask, add_tasks
from metacrowd.projects.lifecycle import set_status
from metacrowd.projects.submissions import Submission
from metacrowd.recruitment.joining import join

_numbers = count(1)


def user(role="requester"):
    return add_user(f"{role}-{next(_numbers)}", role)


def api(person):
    client = APIClient()
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(person, 'test')}")
    return client


def call(project, method, path="", body=None):
    """Call one of a project's endpoints as its owner."""
    return getattr(api(project.owner), method)(f"/api/v1/projects/{project.pk}/{path}", body)


def downloaded(reply):
    return json.loads(reply.getvalue())


def pages(person):
    client = Client()
    client.force_login(person, backend="metacrowd.accounts.sessions.Backend")
    return client


def draft(tasks=0, gold=0, owner=None, **settings):
    """Make tasks `t0`… and gold `g0`…, yes and no in turn. A post is its task's id."""
    usual = {"name": "Test", "question": "Well?", "choices": ["yes", "no"], "screening": "none"}
    made = create_project(owner or user(), **usual | {"answers_per_task": 3} | settings)
    new = [NewTask("", f"g{n}", [f"g{n}"], truth(f"g{n}")) for n in range(gold)]
    new += [NewTask("", f"t{n}", [f"t{n}"]) for n in range(tasks)]
    if new:
        add_tasks(made, new)
    return made


def project(tasks=10, gold=0, **settings):
    return set_status(draft(tasks, gold, **settings), "open")


def adaptive(tasks=10, gold=0, **settings):
    return project(tasks, gold, answers_per_task=None, **settings)


def truth(post):
    return ("yes", "no")[int(post[1:]) % 2]


def lie(post):
    return ("no", "yes")[int(post[1:]) % 2]


def answer(task, label="yes", confidence=3, **more):
    return {"lease": task["lease"], "label": label, "confidence": confidence, "ms": 900} | more


def remember(person, right, wrong):
    """Take the memory test, with these numbers of answers at each confidence from 1 to 5."""
    take_test(person, studied=10**6)
    person.memory_tests.update(started_at=timezone.now() - timedelta(minutes=15))
    plan = [(True, level) for level, n in enumerate(right, 1) for _ in range(n)]
    plan += [(False, level) for level, n in enumerate(wrong, 1) for _ in range(n)]
    trials = person.memory_tests.get(current=True).words.all()
    take_test(
        person,
        [
            Submission(trial.pk, "old" if trial.old == correct else "new", level)
            for trial, (correct, level) in zip(trials, plan, strict=True)
        ],
    )


class Worker:
    """Someone who has joined a project, and works through the API."""

    def __init__(self, joined, person=None):
        self.user, self.project = person or user("worker"), joined
        self.api = api(self.user)
        join(joined, self.user)

    @property
    def admission(self):
        return self.project.admissions.get(worker=self.user)

    def post(self, *answers, want=0):
        body = {"answers": list(answers), "want": want}
        return self.api.post(f"/api/v1/projects/{self.project.pk}/work/", body)

    def send(self, *answers, want=0):
        response = self.post(*answers, want=want)
        assert response.status_code == 200, response.content
        return response.json()

    def guess(self, about, right):
        body = {"guess": {"about": about, "right": right}, "want": 0}
        return self.api.post(f"/api/v1/projects/{self.project.pk}/work/", body).json()

    def final_score(self):
        """Decline any guess, which the score waits for."""
        self.guess("test", None)
        return self.guess("work", None)["score"]

    def take(self, want=1):
        return self.send(want=want)["tasks"]

    def state(self):
        return self.send(want=1)["state"]

    def do(self, count, label=truth, confidence=5):
        """Answer up to this many tasks, one at a time, and return their posts."""
        seen = []
        while len(seen) < count and (tasks := self.take()):
            seen.append(tasks[0]["posts"][0])
            self.send(answer(tasks[0], label(seen[-1]), confidence))
        return seen

    def answer_all(self, label=truth, confidence=lambda post: 3):
        """Answer until no task comes. Return the posts seen, and the last reply."""
        seen, reply = [], self.send(want=5)
        while tasks := reply["tasks"]:
            posts = [task["posts"][0] for task in tasks]
            seen += posts
            given = [answer(t, label(p), confidence(p)) for t, p in zip(tasks, posts, strict=True)]
            reply = self.send(*given, want=5)
        return seen, reply
