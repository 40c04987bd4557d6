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

    `inputs` and `given`, its answers, are packed by `run_records`. A full run's hold only what
    changed since the one before.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    basis = models.BigIntegerField(null=True)
    settings = models.JSONField()
    answers = models.PositiveIntegerField()
    inputs = models.BinaryField()
    given = models.BinaryField()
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


class Tally(models.Model):
    """The counts of a large project's tasks. It is out of date once `mark` is not the project's."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    groups = models.JSONField()
    imported = models.JSONField()
    mark = models.CharField(max_length=200)
    at = models.DateTimeField()
    next_at = models.DateTimeField()  # it is not counted again before then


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


class Feed(models.Model):
    """The numbering of a project's changed labels. It is kept from the first time that it is read.

    Whoever numbers a change holds this row until they commit, so numbers appear in order.
    """

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    method = models.CharField(max_length=30, db_default="")  # empty until it is first read
    last = models.BigIntegerField(db_default=0)
    scanned = models.BigIntegerField(null=True)  # the task that a pass over all labels has reached
    draft = models.BooleanField(db_default=True)  # whether the project was one at the last reading


class Change(models.Model):
    """A task's label as of its last change. It names the task, which it may outlive."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes", db_index=False)
    task = models.CharField(max_length=200)
    number = models.BigIntegerField()
    state = models.JSONField()
    gold = models.CharField(max_length=100, blank=True)  # the task's own, at the time
    removed = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "task"], name="one_change_a_task")
        ]
        indexes = [models.Index(fields=["project", "number"], name="changes_in_order")]


class Event(models.TextChoices):
    TASK = "task.finished", "Tasks have finished"
    PROJECT = "project.finished", "The project has finished"
    IMPORT = "import.finished", "An import has ended"


class Webhook(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=2000)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # who gave the url
    secret = models.CharField(max_length=100)
    events = models.JSONField()
    enabled = models.BooleanField(default=True)
    gone = models.BooleanField(default=False)  # it was disabled by replying 410
    held = models.BooleanField(db_default=False)  # since a restore: its events wait
    # How many tasks the project had when this last knew it as finished. Empty while work goes on.
    finished_with = models.PositiveIntegerField(null=True)
    busy_until = models.DateTimeField(default=timezone.now)  # one request at a time
    created_at = models.DateTimeField(auto_now_add=True)


class Outcome(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(models.Model):
    """One event for one webhook. `attempts` holds the time and result of each request."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(max_length=40)
    event = models.CharField(max_length=30)
    body = models.TextField()
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.PENDING)
    attempts = models.JSONField(default=list)
    failures = models.PositiveSmallIntegerField(default=0)  # since it was last sent anew
    next_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["webhook", "next_at"],
                condition=models.Q(next_at__isnull=False),
                name="pending_deliveries",
            )
        ]


class Finish(models.Model):
    """A task that has finished, and waits to be announced together with others."""

    task = models.BigIntegerField(primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="finishes")
