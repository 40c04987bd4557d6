from django.db import models
from django.utils import timezone

from metacrowd.accounts.models import User
from metacrowd.projects.models import Project, Task


class CrowdLabel(models.Model):
    """What each method makes of a task's answers.

    `votes` maps a method's name to [label, probability, tied]. They are worked out with no sight
    of the task's own gold, so that the methods can be judged on it.
    """

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="crowd")
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels", db_index=False)
    answers = models.PositiveIntegerField()
    votes = models.JSONField()
    methods_differ = models.BooleanField()
    certainty = models.FloatField(db_default=0)  # the calibrated probability, by which review goes
    run = models.BigIntegerField(null=True)
    # Twice the task's `changes` that the run saw, and one more for a full fit. It never falls, so
    # runs that overlap need no lock.
    rank = models.PositiveIntegerField(db_default=0)

    class Meta:
        indexes = [
            models.Index(fields=["project", "task"], name="labels_in_order"),
            models.Index(fields=["project", "certainty", "task"], name="labels_by_doubt"),
        ]


class Run(models.Model):
    """One labelling. A full run fits the whole project, and a quick one uses the fit of `basis`.

    `inputs` is compressed JSON. A full run's holds only what changed since the one before.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    basis = models.BigIntegerField(null=True)
    settings = models.JSONField()
    answers = models.PositiveIntegerField()
    inputs = models.BinaryField()
    at = models.DateTimeField(auto_now_add=True)


class Turn(models.Model):
    """Which full run may write a project's labels, and when the next may start."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    run = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)  # how long a run is thought to take
    next_at = models.DateTimeField(default=timezone.now)


class Latest(models.Model):
    """What the latest full run leaves for those that follow. Only `summary` is not a cache."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    version = models.CharField(max_length=50)
    fit = models.BinaryField()
    seen = models.BinaryField()
    summary = models.JSONField()


class Verdict(models.TextChoices):
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    GOLD = "gold", "Made gold"


class Review(models.Model):
    """A requester's own label for a task, which outlives every run."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="review")
    project = models.ForeignKey(Project, models.CASCADE, related_name="reviews")
    verdict = models.CharField(max_length=10, choices=Verdict)
    label = models.CharField(max_length=100)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now=True)


class Check(models.Model):
    """A task of the random sample that the requester labels blind. Rows are in the order drawn."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="sample_check")
    project = models.ForeignKey(Project, models.CASCADE, related_name="checks")
    pool = models.PositiveIntegerField()  # how many tasks had labels when it was drawn
    label = models.CharField(max_length=100, blank=True)
