from django.db import models

from metacrowd.projects.models.project import Project


class ChoreKind(models.TextChoices):
    COPY = "copy", "Copying the tasks"
    APPLY = "apply", "Applying the settings to the tasks"
    APPLY_AFRESH = "apply_afresh", "Applying the new rule for stopping to the tasks"
    RESPELL = "respell", "Respelling the gold"
    DIFFICULTY = "difficulty", "Taking difficulty from the pilot"
    BONUS = "bonus", "Awarding the bonus"
    CLEAR = "clear", "Removing the tasks"
    DELETE = "delete", "Deleting this project"


class Chore(models.Model):
    """Work on all of a large project's tasks, which a job does. The row goes when it ends."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="chore")
    kind = models.CharField(max_length=20, choices=ChoreKind)
    source = models.ForeignKey(Project, models.RESTRICT, related_name="+")  # whose tasks it reads
    after = models.BigIntegerField(default=0)  # the last task done
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()

    @property
    def progress(self) -> float:
        return min(self.done / self.total, 1)
