import secrets

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from metacrowd.accounts.models import User

CONFIDENCE = range(1, 6)
LARGEST_SHARE = 10_000  # of tasks, for one worker
SHARE = [MinValueValidator(0.0), MaxValueValidator(1.0)]


class Status(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Screening(models.TextChoices):
    BOTH = "both", "Both tests (CoBaCS)"
    PERFORMANCE = "performance", "Performance test (ReBaCS)"
    METACOGNITION = "metacognition", "Memory test"
    NONE = "none", "No screening"


class Recruiting(models.TextChoices):
    ONLINE = "online", "Online: decide on each volunteer at once"
    OFFLINE = "offline", "Offline: volunteers wait, and you admit the best together"


class Entry(models.TextChoices):
    LINK = "link", "One open link"
    INVITATION = "invitation", "Personal invitations, each for one use"


class Method(models.TextChoices):
    CALIBRATED = "calibrated", "Calibrated"
    MAJORITY = "majority", "Majority"
    CONFIDENCE_WEIGHTED = "confidence_weighted", "Confidence-weighted"
    DK_LOW = "dk_low", "DK competence, low root"
    DK_HIGH = "dk_high", "DK competence, high root"


def new_join_code() -> str:
    return secrets.token_hex(8)


class ProjectQuerySet(models.QuerySet["Project"]):
    def managed_by(self, user: User) -> "ProjectQuerySet":
        return self.all() if user.is_admin else self.filter(owner=user)


class MemorySetup(models.Model):
    """The admin's settings for the memory test. There is one row at most."""

    length = models.PositiveIntegerField(
        default=200, validators=[MinValueValidator(10), MaxValueValidator(1000)]
    )
    word_ms = models.PositiveIntegerField(
        default=1500, validators=[MinValueValidator(300), MaxValueValidator(10_000)]
    )


class WordList(models.Model):
    """Words for the memory test, uploaded by an admin."""

    language = models.CharField(max_length=20, unique=True)
    name = models.CharField(max_length=50)
    words = models.JSONField()


class Project(models.Model):
    owner = models.ForeignKey(User, models.PROTECT, related_name="projects")
    name = models.CharField(max_length=200)
    question = models.CharField(max_length=500)
    instructions = models.TextField(max_length=20_000, blank=True)
    choices = models.JSONField()
    answers_per_task = models.PositiveIntegerField(
        default=3, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )
    method = models.CharField(max_length=30, choices=Method, default=Method.CALIBRATED)
    screening = models.CharField(max_length=20, choices=Screening, default=Screening.BOTH)
    test_length = models.PositiveIntegerField(
        default=30, validators=[MinValueValidator(1), MaxValueValidator(500)]
    )
    min_accuracy = models.FloatField(null=True, blank=True, validators=SHARE)
    min_auroc2 = models.FloatField(default=0.55, validators=SHARE)
    max_self_error = models.FloatField(null=True, blank=True, validators=SHARE)
    language = models.CharField(max_length=20, default="en")

    recruiting = models.CharField(max_length=10, choices=Recruiting, default=Recruiting.ONLINE)
    max_workers = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(1_000_000)]
    )
    tasks_per_worker = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(LARGEST_SHARE)]
    )
    study = models.BooleanField(default=False)
    paid = models.BooleanField(default=False)
    entry = models.CharField(max_length=10, choices=Entry, blank=True)
    consent = models.TextField(max_length=20_000, blank=True)
    ask_demographics = models.BooleanField(default=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    join_code = models.CharField(max_length=32, unique=True, default=new_join_code)
    task_count = models.PositiveIntegerField(default=0)
    test_size = models.PositiveIntegerField(default=0)  # set on opening
    one_key_score = models.FloatField(default=0)  # in that test, by always giving the same label
    most_posts = models.PositiveIntegerField(default=1)  # in any one task
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.pk])

    @property
    def join_path(self) -> str:
        return reverse("join", args=[self.join_code])

    @property
    def is_draft(self) -> bool:
        return self.status == Status.DRAFT

    @property
    def work_count(self) -> int:
        """The number of tasks outside the performance test."""
        return self.task_count - self.test_size

    @property
    def has_memory_test(self) -> bool:
        return self.screening in (Screening.METACOGNITION, Screening.BOTH)

    @property
    def has_performance_test(self) -> bool:
        return self.screening in (Screening.PERFORMANCE, Screening.BOTH)

    @property
    def by_invitation(self) -> bool:
        """Paid work defaults to invitations: by an open link, one person could take every place."""
        return self.entry == Entry.INVITATION if self.entry else self.paid

    @property
    def has_shares(self) -> bool:
        """Whether each worker's tasks are set aside for them on admission."""
        return self.study or self.tasks_per_worker is not None

    @property
    def gives_codes(self) -> bool:
        return self.paid or self.has_shares

    @property
    def accuracy_needed(self) -> float:
        """By default 0.1 above chance, and more than one key would get in a lopsided test."""
        if self.min_accuracy is not None:
            return self.min_accuracy
        beats_one_key = self.one_key_score + 1 / self.test_size if 0 < self.one_key_score < 1 else 0
        return max(1 / len(self.choices) + 0.1, beats_one_key)


class Task(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks", db_index=False)
    name = models.CharField(max_length=200)  # the requester's own id
    posts = models.JSONField()
    gold = models.CharField(max_length=100, blank=True)
    difficulty = models.CharField(max_length=50, blank=True, db_default="")
    sampled = models.BooleanField(db_default=False)  # shown to the requester, to be made gold
    in_test = models.BooleanField(db_default=False)
    # Random, and set at import: tasks go out in this order, so no query has to shuffle.
    position = models.BigIntegerField()
    wanted = models.PositiveIntegerField()
    answer_count = models.PositiveIntegerField(db_default=0)
    # New and revised answers raise `changes`. The label is stale until `aggregated` catches up.
    changes = models.PositiveIntegerField(db_default=0)
    aggregated = models.PositiveIntegerField(db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_task_a_name")]
        indexes = [
            models.Index(fields=["project", "id"], name="tasks_in_order"),
            models.Index(
                fields=["project", "position"],
                condition=Q(answer_count__lt=F("wanted")),
                name="open_tasks",
            ),
            models.Index(
                fields=["project", "id"],
                condition=Q(aggregated__lt=F("changes")),
                name="stale_tasks",
            ),
            models.Index(fields=["project", "id"], condition=Q(in_test=True), name="test_tasks"),
        ]


class Lease(models.Model):
    """A task held for a worker. Answering or skipping closes it, and the row stays for good."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="leases", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="leases", db_index=False)
    worker = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    expires_at = models.DateTimeField()
    closed = models.BooleanField(db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "worker"], name="one_lease_a_worker")
        ]
        indexes = [
            models.Index(
                fields=["project", "worker"], condition=Q(closed=False), name="held_leases"
            ),
            models.Index(fields=["task"], condition=Q(closed=False), name="leases_on_task"),
        ]


class Answer(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="answers", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="answers", db_index=False)
    worker = models.ForeignKey(User, models.PROTECT, related_name="answers")
    label = models.CharField(max_length=100)
    confidence = models.PositiveSmallIntegerField()
    ms = models.PositiveIntegerField(null=True)
    revision = models.PositiveIntegerField(default=0)
    answered_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "worker"], name="one_answer_a_worker"),
            models.CheckConstraint(condition=Q(confidence__range=(1, 5)), name="answer_confidence"),
        ]
        indexes = [models.Index(fields=["project", "id"], name="answers_in_order")]
