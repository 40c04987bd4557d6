from django.db import models

import metacog
from metacrowd.accounts.models import User
from metacrowd.projects.models import Project


class Score(models.Model):
    """How many answers were right and wrong at each confidence, and what follows from that."""

    right = models.JSONField(default=list)
    wrong = models.JSONField(default=list)
    trials = models.PositiveIntegerField(default=0)
    accuracy = models.FloatField(null=True)
    auroc2 = models.FloatField(null=True)

    class Meta:
        abstract = True

    @property
    def shows_auroc2(self) -> bool:
        """With fewer trials than this, a number would look firmer than it is."""
        return self.trials >= 20 and min(sum(self.right), sum(self.wrong)) >= 5

    @property
    def roc(self) -> metacog.Type2Roc:
        return metacog.roc_from_counts(self.right, self.wrong)


class ProjectScore(Score):
    """A worker's score on all the gold of one project that they have answered."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scores", db_index=False)
    worker = models.ForeignKey(User, models.CASCADE, related_name="project_scores")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "worker"], name="one_score")]


class OverallScore(Score):
    """A worker's score on the gold of all projects together."""

    worker = models.OneToOneField(User, models.CASCADE, related_name="overall_score")
