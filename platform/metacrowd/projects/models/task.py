from typing import Any

from django.db import models
from django.db.models import F, Q

from metacrowd.accounts.models import User
from metacrowd.projects.models.project import Project

CONFIDENCE = range(1, 6)
# The key to the task holds a row to its project too. Checking one to the project would have every
# worker's request lock the same row. Deleting by it would read every lease of the site.
BY_ITS_TASK: dict[str, Any] = {"db_index": False, "db_constraint": False}
BLANK = Q(image="", posts=[])  # a task that is known only by imported answers


class Stop(models.TextChoices):
    """Why a task needs no more answers."""

    TARGET = "target", "Reached the target"
    CAP = "cap", "Has its most answers"
    UNSETTLED = "unsettled", "More answers would not settle it"
    REPORTED = "reported", "Reported as broken"
    REVIEWED = "reviewed"


class Task(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="all_tasks", db_index=False)
    name = models.CharField(max_length=200)  # the requester's own id
    posts = models.JSONField()
    # An address that browsers load, or the name of a file in the project's folder of images.
    image = models.CharField(max_length=2000, blank=True, db_default="")
    choices = models.JSONField(null=True)  # in place of the project's
    topic = models.CharField(max_length=100, blank=True, db_default="")
    extra = models.JSONField(null=True)  # the requester's other columns, as text by name
    gold = models.CharField(max_length=100, blank=True)
    difficulty = models.CharField(max_length=50, blank=True, db_default="")
    sampled = models.BooleanField(db_default=False)  # shown to the requester, to be made gold
    in_test = models.BooleanField(db_default=False)
    # Random, and set at import: tasks go out in this order, so no query has to shuffle.
    position = models.BigIntegerField()
    probe = models.BooleanField(db_default=False)  # hidden gold, which goes out at a rate
    # `need` is the number of answers that the plan asks for, and `wanted` the number for which
    # workers are sought. It is lower where a budget holds some back, and 0 for hidden gold.
    need = models.PositiveIntegerField(db_default=0)
    wanted = models.PositiveIntegerField()
    asked = models.PositiveIntegerField(db_default=0)  # the least, where review asked for more
    stop = models.CharField(max_length=10, choices=Stop, blank=True, db_default="")
    contested = models.BooleanField(db_default=False)  # it needs more than its least
    gain = models.FloatField(db_default=0)  # expected of another answer, kept under a budget
    reports = models.PositiveIntegerField(db_default=0)
    answer_count = models.PositiveIntegerField(db_default=0)
    # New and revised answers raise `changes`. A quick run brings `decided` up to it, and a full
    # run `aggregated` too.
    changes = models.PositiveIntegerField(db_default=0)
    decided = models.PositiveIntegerField(db_default=0)
    aggregated = models.PositiveIntegerField(db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_task_a_name")]
        indexes = [
            models.Index(fields=["project", "id"], name="tasks_in_order"),
            models.Index(
                fields=["project", "contested", "position"],
                condition=Q(answer_count__lt=F("wanted")),
                name="open_tasks",
            ),
            models.Index(
                fields=["project", "id"],
                condition=Q(aggregated__lt=F("changes")),
                name="stale_tasks",
            ),
            models.Index(fields=["project", "id"], condition=Q(in_test=True), name="test_tasks"),
            models.Index(
                fields=["project"],
                condition=Q(decided__lt=F("changes"), answer_count__gte=F("wanted"), gold=""),
                name="undecided_tasks",
            ),
            models.Index(fields=["project", "position"], condition=Q(probe=True), name="probes"),
            models.Index(
                fields=["project", "position"],
                condition=Q(probe=True, answer_count__lt=F("need")),
                name="wanting_probes",
            ),
            # These hold few of the tasks that workers answer, and so cost their requests little.
            models.Index(
                # With every column that a count of it reads.
                fields=["project", "position", "gold", "probe", "in_test"],
                condition=~Q(gold="") & Q(probe=False, in_test=False),
                name="loose_gold",
            ),
            # Scoring a worker looks up the task of each of their answers.
            models.Index(
                fields=["id", "gold", "in_test"], condition=~Q(gold=""), name="gold_tasks"
            ),
            models.Index(fields=["project"], condition=Q(reports__gt=0), name="reported_tasks"),
            models.Index(fields=["project"], condition=Q(sampled=True), name="sampled_tasks"),
            models.Index(fields=["project", "id"], condition=BLANK, name="blank_tasks"),
        ]


class Lease(models.Model):
    """A task held for a worker. Answering or skipping closes it, and the row stays for good."""

    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="leases", **BY_ITS_TASK)
    task = models.ForeignKey(Task, models.CASCADE, related_name="leases", db_index=False)
    worker = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    expires_at = models.DateTimeField()
    closed = models.BooleanField(db_default=False)
    report = models.CharField(max_length=500, blank=True, db_default="")  # of a broken task

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "worker"], name="one_lease_a_worker")
        ]
        indexes = [
            models.Index(
                fields=["project", "worker"], condition=Q(closed=False), name="held_leases"
            ),
            models.Index(fields=["task"], condition=Q(closed=False), name="leases_on_task"),
            models.Index(fields=["worker"], condition=~Q(report=""), name="reports_by_worker"),
        ]


class Answer(models.Model):
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="answers", **BY_ITS_TASK)
    task = models.ForeignKey(Task, models.CASCADE, related_name="answers", db_index=False)
    worker = models.ForeignKey(User, models.PROTECT, related_name="answers", db_index=False)
    label = models.CharField(max_length=100)
    confidence = models.PositiveSmallIntegerField(null=True)  # only an imported one may lack it
    prediction = models.FloatField(null=True)  # the share of others expected to agree
    ms = models.PositiveIntegerField(null=True)
    revision = models.PositiveIntegerField(default=0)
    answered_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "worker"], name="one_answer_a_worker"),
            models.CheckConstraint(condition=Q(confidence__range=(1, 5)), name="answer_confidence"),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="answers_in_order"),
            models.Index(fields=["worker", "project"], name="answers_by_worker"),
        ]
