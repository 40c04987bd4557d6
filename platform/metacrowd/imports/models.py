from django.db import models
from django.urls import reverse
from django.utils import timezone

from metacrowd.projects.models import Project


class State(models.TextChoices):
    PREVIEW = "preview", "Not started"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Import(models.Model):
    """One uploaded file. `options` are the fields of `reading.Options`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=300)
    size = models.BigIntegerField()
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PREVIEW)
    progress = models.FloatField(default=0)
    counts = models.JSONField(default=dict)
    notes = models.JSONField(default=list)
    error = models.TextField(blank=True)
    # Each run takes the next number, and writes only while it has the latest.
    turn = models.PositiveIntegerField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    stopping = models.BooleanField(default=False)
    # Set on publishing, which is final: tasks from this id on may want no answers yet.
    held_from = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    touched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(state="running"), name="one_import_at_a_time"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.project_id, self.pk])

    @property
    def path(self) -> str:
        """Where the file is, in Django's storage, until it has landed."""
        return f"imports/{self.pk}"


class Problem(models.Model):
    """What is wrong with a row. If it is not `serious`, the row is left out and the rest land."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    row = models.PositiveIntegerField()
    cause = models.TextField()
    serious = models.BooleanField()
