from typing import get_args

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from metacrowd.accounts.access import Endpoint
from metacrowd.dashboards.progress import progress
from metacrowd.dashboards.quality import Source, quality
from metacrowd.dashboards.shapes import share
from metacrowd.dashboards.spending import spending
from metacrowd.projects.access import managed_project
from metacrowd.projects.models import Method


def _count(meaning: str = "", *, null: bool = False) -> serializers.IntegerField:
    return serializers.IntegerField(help_text=meaning, allow_null=null)


def _money(meaning: str = "At the pay for an answer.") -> serializers.DecimalField:
    return serializers.DecimalField(24, 4, allow_null=True, help_text=meaning)


class ProgressSerializer(serializers.Serializer):
    complete = serializers.BooleanField(help_text="Every task has the answers that it wants.")
    tasks = _count("Outside the performance test and hidden gold.")
    tasks_done = _count()
    tasks_reported = _count("As broken, and not yet reviewed.")
    gold_tasks = _count()
    gold_is_scarce = serializers.BooleanField(help_text="Too little is hidden to keep the rate.")
    test_tasks = _count()
    answers_wanted = _count("So far, in an adaptive project.")
    answers_collected = _count("Of those wanted.")
    answers_in_all = _count("With the performance test and hidden gold.")
    answers_imported = _count("Of `answers_in_all`.")
    budget_left = _count("In answers, less those being given.", null=True)
    money_left = _money("Of `budget_money`, less the bonus and all that workers may yet earn.")
    can_pay_a_newcomer = serializers.BooleanField(help_text="If false, the budget turns them away.")
    places_left = _count("Under `max_workers`.", null=True)
    workers = serializers.DictField(child=serializers.IntegerField(), help_text="By admission.")
    workers_active = _count("Answering or being tested lately.")
    workers_needed = _count("At least this many more must come.")
    workers_flagged = _count("For speed, one key, or agreement at chance.")
    counted_at = serializers.DateTimeField(
        allow_null=True, help_text="When a large project's tasks were last counted. Null if now."
    )


class MethodSummarySerializer(serializers.Serializer):
    method = serializers.ChoiceField(Method.choices)
    gold_accuracy = share("On gold outside the performance test.")
    sample_accuracy = share("On the sample that you checked.")
    column_agreement = share("With the first of `columns`.")
    agreement = share("The share of tasks on which it agrees with the project's method.")


class MeasuredSerializer(serializers.Serializer):
    source = serializers.ChoiceField(  # type: ignore[assignment]
        get_args(Source), help_text="`column` is the first of `columns`."
    )
    value = serializers.FloatField(help_text="From gold, it is weighted to your mix of labels.")
    low = serializers.FloatField()
    high = serializers.FloatField()
    right = _count()
    tasks = _count()
    covers = _count("Tasks labelled when the sample was drawn, if far more are now.", null=True)


class ComparisonSerializer(serializers.Serializer):
    column = serializers.CharField()
    gave_gold = serializers.BooleanField(help_text="Gold was drawn from it, so it counts as true.")
    value = serializers.FloatField(help_text="The share of tasks on which the crowd agrees.")
    low = serializers.FloatField()
    high = serializers.FloatField()
    same = _count()
    tasks = _count("Without gold, and with both labels. Of over 10,000, a random part.")


class BandSerializer(serializers.Serializer):
    stated = serializers.FloatField()
    right = _count()
    tasks = _count()


class QualitySerializer(serializers.Serializer):
    labelled = _count()
    gold = _count("The gold on which the methods are compared.")
    sample = _count("The tasks that you have checked blind.")
    accuracy = MeasuredSerializer(allow_null=True, help_text="Null while it is unchecked.")
    to_check = _count("Label this many by `check/draw/` and `check/`, and `accuracy` is given.")
    columns = ComparisonSerializer(many=True, help_text="The columns of labels in your file.")
    bands = BandSerializer(many=True, help_text="Stated probability against the share right.")
    distribution = serializers.DictField(child=serializers.IntegerField())
    agreement = share("Between workers: Krippendorff's alpha.")
    answers = _count("Those that count.")
    unrated = _count("Of those, the ones imported with no confidence.")
    methods = MethodSummarySerializer(many=True)


class SpendingSerializer(serializers.Serializer):
    work = _count()
    gold = _count("Hidden gold.")
    tests = _count("The performance test.")
    total = _count()
    set_aside = _count("Of `work` and `gold`, by paused or blocked workers.")
    memory_tests = _count("Taken since joining.")
    finished_tasks = _count()
    stopped = serializers.DictField(child=serializers.IntegerField(), help_text="Tasks, by why.")
    fixed_each = _count()
    fixed = _count("That many for every finished task, with no gold and no tests.")
    cost = _money()
    fixed_cost = _money()


class ProjectProgress(Endpoint):
    @extend_schema(summary="Follow a project's progress", responses=ProgressSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProgressSerializer(progress(managed_project(self.user, project_id))).data)


class ProjectQuality(Endpoint):
    @extend_schema(summary="Read how good the labels are", responses=QualitySerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(QualitySerializer(quality(managed_project(self.user, project_id))).data)


class ProjectSpending(Endpoint):
    @extend_schema(summary="Read what has been bought", responses=SpendingSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        return Response(SpendingSerializer(spending(managed_project(self.user, project_id))).data)
