"""The shapes of the replies about workers."""

from rest_framework import serializers

from metacrowd.pretests.models import MemoryTest, Score
from metacrowd.recruitment.api import DecisionSerializer
from metacrowd.recruitment.models import Admission, State
from metacrowd.web.api import TextOrNull


def share(meaning: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=meaning)


def _count(meaning: str) -> serializers.IntegerField:
    return serializers.IntegerField(allow_null=True, help_text=meaning)


def _by_confidence(child: serializers.Field, meaning: str) -> serializers.ListField:
    return serializers.ListField(child=child, help_text=f"{meaning}, by confidence.")


class MeasureSerializer(serializers.Serializer):
    value = share("Null where it is undefined.")
    low = share("Of the 95% interval.")
    high = share("Of the 95% interval.")
    trials = serializers.IntegerField()
    enough = serializers.BooleanField(help_text="If false, pages say “not enough data”.")
    reason = serializers.CharField(required=False, help_text="Why it is undefined.")


class PersonSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    simulated = serializers.BooleanField()
    deleted = serializers.BooleanField()


class WorkerSerializer(PersonSerializer):
    answers = serializers.IntegerField()
    gold_answers = serializers.IntegerField()
    accuracy = share("On gold.")
    gold_auroc2 = share("On gold.")
    memory_accuracy = share("In the memory test.")
    auroc2 = share("In the memory test.")
    memory_flag = TextOrNull()
    overconfidence = share("On gold or, with too little of it, in the memory test.")
    overconfidence_from = serializers.ChoiceField(["gold", "memory_test"], allow_null=True)
    measures = serializers.DictField(
        child=MeasureSerializer(allow_null=True), help_text="The scores above, with intervals."
    )


class ProjectWorkerSerializer(WorkerSerializer):
    state = serializers.ChoiceField(State.choices)
    reason = serializers.CharField(allow_blank=True)
    test_right = _count("In the performance test.")
    test_size = _count("Null until they have taken it.")
    test_guess = _count("Their guess of `test_right`.")
    completion_code = TextOrNull(help_text="Null until it is given.")
    seconds = _count("Credited when their part ends.")
    consent_version = _count("The version that they agreed to.")
    age = _count("Where it was asked and given.")
    gender = TextOrNull()
    work_flag = TextOrNull(help_text="A sign of careless answers.")
    set_aside = serializers.BooleanField(help_text="Their answers do not count.")
    likeness = TextOrNull(help_text="What they share with `twin`.")
    twin = _count("A worker of this project who may be the same person.")
    twin_name = serializers.CharField(allow_null=True)


class ScoreSerializer(serializers.Serializer):
    trials = serializers.IntegerField()
    accuracy = share("The share right.")
    auroc2 = share("Null without both right and wrong answers.")
    right = _by_confidence(serializers.IntegerField(), "Right answers")
    wrong = _by_confidence(serializers.IntegerField(), "Wrong answers")
    roc = serializers.SerializerMethodField(help_text="Points of [false alarms, hits].")

    def get_roc(self, score: Score) -> list[list[float]]:
        roc = score.roc
        return [[float(x), float(y)] for x, y in zip(roc.false_alarms, roc.hits, strict=True)]


class DetailSerializer(serializers.Serializer):
    used = _by_confidence(serializers.IntegerField(), "All answers")
    timed = _by_confidence(serializers.IntegerField(), "Those with a time")
    median_ms = _by_confidence(serializers.FloatField(allow_null=True), "Their median time")
    blocks = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="Pairs of [right, trials], in the order of answering.",
    )


class AttemptSerializer(serializers.ModelSerializer):
    flag = TextOrNull()

    class Meta:
        model = MemoryTest
        fields = ["started_at", "finished_at", "flag", "trials", "accuracy", "auroc2"]


class SourceSerializer(serializers.Serializer):
    measures = serializers.DictField(child=MeasureSerializer())
    detail = DetailSerializer(allow_null=True, help_text="Null until a job has read the answers.")


class MemoryScoreSerializer(ScoreSerializer, SourceSerializer):
    flag = TextOrNull()


class StandingSerializer(SourceSerializer, serializers.ModelSerializer):
    gold = ScoreSerializer(allow_null=True)
    decisions = DecisionSerializer(many=True, help_text="Newest first.")
    likeness = TextOrNull()
    work_flag = TextOrNull()

    class Meta:
        model = Admission
        fields = ["project", "state", "reason", "gold", "measures", "detail", "decisions"]
        fields += ["test_right", "test_size", "test_guess", "likeness", "twin"]
        fields += ["work_flag", "set_aside"]
        fields += ["work_right", "work_gold", "work_guess", "work_size"]


class ProfileSerializer(PersonSerializer):
    memory_test = MemoryScoreSerializer(allow_null=True)
    earlier_tests = AttemptSerializer(many=True)
    projects = StandingSerializer(many=True)
