from django.db import models

from metacrowd.accounts.models import User
from metacrowd.pretests.models.scores import Score
from metacrowd.projects.models import Project


class Phase(models.TextChoices):
    STUDY = "study"
    JUDGING = "judging"
    DONE = "done"


class Flag(models.TextChoices):
    ONE_KEY = "one_key", "One key throughout"
    TOO_FAST = "too_fast", "Too fast"
    NO_ERRORS = "no_errors", "No errors"


class MemoryTest(Score):
    """One attempt at the word-recognition test. Its score is filled in when it is done.

    Only the `current` one counts. The others were set aside when an admin allowed a retake.
    """

    worker = models.ForeignKey(User, models.CASCADE, related_name="memory_tests")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")  # taken for
    current = models.BooleanField(default=True)
    language = models.CharField(max_length=20, default="en")
    flag = models.CharField(max_length=20, choices=Flag, blank=True)
    practice_words = models.JSONField(default=list)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.STUDY)
    study_words = models.JSONField()
    studied = models.PositiveIntegerField(default=0)
    word_ms = models.PositiveIntegerField()
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["worker"], condition=models.Q(current=True), name="one_current_test"
            )
        ]

    @property
    def study_ms(self) -> int:
        return len(self.study_words) * self.word_ms


class MemoryTrial(models.Model):
    """One word to judge. Rows are made in a random order, which is the order of asking."""

    test = models.ForeignKey(MemoryTest, models.CASCADE, related_name="words")
    word = models.CharField(max_length=100)
    old = models.BooleanField()
    said_old = models.BooleanField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    ms = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(confidence__range=(1, 5)), name="trial_confidence"
            )
        ]
