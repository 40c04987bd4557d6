"""A project that has been worked on, and a count of all that projects store."""

from django.apps import apps

from metacrowd.pretests.scores import score_workers
from metacrowd.results.aggregating import aggregate_project
from tests import factories as make
from tests.factories import Worker


def worked(**settings):
    project = make.project(tasks=4, gold=6, screening="performance", test_length=5, **settings)
    Worker(project).answer_all()
    aggregate_project(project.pk)
    score_workers(project.pk)
    return project


def rows():
    ours = ("projects", "recruitment", "results")
    return {
        m.__name__: m.objects.count() for a in ours for m in apps.get_app_config(a).get_models()
    }
