import secrets
from decimal import Decimal
from typing import TYPE_CHECKING

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from aggregation.planner.study import ABOVE_CHANCE, MIN_AUROC2
from metacrowd.accounts.models import User

if TYPE_CHECKING:
    from metacrowd.projects.models.task import Task

LARGEST_SHARE = 10_000  # of tasks, for one worker
MOST_ANSWERS, USUAL_GOLD_RATE = 10**9, 0.1
ANSWERS = [MinValueValidator(1), MaxValueValidator(10_000)]
MONEY = [MinValueValidator(Decimal("0.0001"))]
CENTS = [MinValueValidator(Decimal("0.01"))]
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
    MAX_CONFIDENCE = "max_confidence", "Maximum confidence"
    DK_LOW = "dk_low", "DK competence, low root"
    DK_HIGH = "dk_high", "DK competence, high root"
    DK_FITTED = "dk_fitted", "DK competence, fitted"
    SURPRISINGLY_POPULAR = "surprisingly_popular", "Surprisingly popular"
    DAWID_SKENE = "dawid_skene", "Dawid-Skene"
    ONE_COIN = "one_coin", "One coin"
    CATD = "catd", "CATD"
    CRH = "crh", "CRH"


def new_join_code() -> str:
    return secrets.token_hex(8)


class ProjectQuerySet(models.QuerySet["Project"]):
    def managed_by(self, user: User) -> "ProjectQuerySet":
        return self.all() if user.is_admin else self.run_by(user)

    def run_by(self, user: User) -> "ProjectQuerySet":
        """Return the projects that someone owns or shares."""
        return self.filter(Q(owner=user) | Q(pk__in=user.shared_projects.values("pk")))


class Project(models.Model):
    owner = models.ForeignKey(User, models.PROTECT, related_name="projects")
    members = models.ManyToManyField(User, related_name="shared_projects")
    template = models.CharField(max_length=20, blank=True)  # that it started from
    name = models.CharField(max_length=200)
    question = models.CharField(max_length=500)
    instructions = models.TextField(max_length=20_000, blank=True)
    choices = models.JSONField()
    ask_prediction = models.BooleanField(default=False)
    # Without a fixed number, each task stops by itself.
    answers_per_task = models.PositiveIntegerField(null=True, blank=True, validators=ANSWERS)
    target_probability = models.FloatField(
        default=0.8, validators=[MinValueValidator(0.05), MaxValueValidator(1.0)]
    )
    min_answers = models.PositiveIntegerField(default=2, validators=ANSWERS)
    max_answers = models.PositiveIntegerField(default=9, validators=ANSWERS)
    gold_rate = models.FloatField(
        null=True, blank=True, validators=[MinValueValidator(0.0), MaxValueValidator(0.5)]
    )
    budget_answers = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MOST_ANSWERS)]
    )
    budget_money = models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, validators=MONEY
    )
    pay_per_answer = models.DecimalField(
        max_digits=12, decimal_places=4, null=True, blank=True, validators=MONEY
    )
    pay_fixed = models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, validators=CENTS
    )
    pay_screened_out = models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, validators=CENTS
    )
    bonus_amount = models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, validators=CENTS
    )
    bonus_count = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )
    chore_error = models.TextField(
        blank=True, db_default="", help_text="Why the last chore did nothing."
    )
    bonus_awarded_at = models.DateTimeField(null=True, blank=True)
    currency = models.CharField(max_length=10, default="USD")
    method = models.CharField(max_length=30, choices=Method, default=Method.CALIBRATED)
    screening = models.CharField(max_length=20, choices=Screening, default=Screening.BOTH)
    test_length = models.PositiveIntegerField(
        default=30, validators=[MinValueValidator(1), MaxValueValidator(500)]
    )
    min_accuracy = models.FloatField(null=True, blank=True, validators=SHARE)
    min_auroc2 = models.FloatField(default=MIN_AUROC2, validators=SHARE)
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
    memory_only = models.BooleanField(default=False)  # the memory test, and no tasks
    paid = models.BooleanField(default=False)
    entry = models.CharField(max_length=10, choices=Entry, blank=True)
    consent = models.TextField(max_length=20_000, blank=True)
    ask_demographics = models.BooleanField(default=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    join_code = models.CharField(max_length=32, unique=True, default=new_join_code)
    task_count = models.PositiveIntegerField(default=0)
    test_size = models.PositiveIntegerField(default=0)  # set on opening
    one_key_score = models.FloatField(default=0)  # in that test, by always giving the same label
    own_chance = models.FloatField(null=True, blank=True)  # set on opening: see `chance`
    most_posts = models.PositiveIntegerField(default=1)  # in any one task
    most_choices = models.PositiveIntegerField(default=0)  # of any task that has its own
    has_images = models.BooleanField(default=False)
    has_outside_images = models.BooleanField(default=False)  # some are addresses, or have been
    has_topics = models.BooleanField(default=False)
    extra_columns = models.JSONField(default=list, blank=True)  # their names, in order
    # Those of them that gold was drawn from, each with what its odd spellings mean.
    gold_columns = models.JSONField(default=dict, blank=True)
    # Set while an import writes its tasks: those from this id on are not there yet.
    hidden_from = models.BigIntegerField(null=True, blank=True)
    probe_count = models.PositiveIntegerField(default=0)  # hidden gold
    answer_limit = models.PositiveIntegerField(null=True, blank=True)  # the lower of the budgets
    # A change that may move any label raises `edits`. They are stale until `edits_done` catches up.
    edits = models.PositiveIntegerField(default=0)
    edits_done = models.PositiveIntegerField(default=0)
    archived = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.pk])

    @property
    def tasks(self) -> models.QuerySet["Task"]:
        tasks = self.all_tasks.all()
        return tasks if self.hidden_from is None else tasks.filter(pk__lt=self.hidden_from)

    @property
    def loose_gold(self) -> models.QuerySet["Task"]:
        """The gold that is neither hidden nor in the performance test: in a draft, all of it."""
        return self.tasks.exclude(gold="").filter(probe=False, in_test=False)

    @property
    def join_path(self) -> str:
        return reverse("join", args=[self.join_code])

    @property
    def is_draft(self) -> bool:
        return self.status == Status.DRAFT

    @property
    def work_count(self) -> int:
        """The number of tasks that are neither in the performance test nor hidden gold."""
        return self.task_count - self.test_size - self.probe_count

    @property
    def is_adaptive(self) -> bool:
        return self.answers_per_task is None and not self.study

    @property
    def least_answers(self) -> int:
        return self.answers_per_task or self.min_answers

    @property
    def most_answers(self) -> int:
        return self.answers_per_task or self.max_answers

    @property
    def buys_in_waves(self) -> bool:
        """Whether no task gets a second answer until all have been offered one.

        Shares are set aside at once, so with enough budget they do not wait for that.
        """
        if self.answer_limit is None:
            return False
        return not self.has_shares or self.answer_limit < self.least_answers * self.task_count

    @property
    def gold_share(self) -> float:
        return USUAL_GOLD_RATE * self.is_adaptive if self.gold_rate is None else self.gold_rate

    @property
    def hides_gold(self) -> bool:
        """Whether gold goes out at a rate. Otherwise each gold task is answered like any other."""
        return self.is_adaptive or (bool(self.gold_rate) and not self.study)

    @property
    def pauses_workers(self) -> bool:
        """A project that neither tests accuracy nor hides gold has set no bar."""
        return not self.study and (self.hides_gold or self.has_performance_test)

    @property
    def methods(self) -> list[Method]:
        return [m for m in Method if self.ask_prediction or m != Method.SURPRISINGLY_POPULAR]

    def cost_of(self, answers: int) -> Decimal | None:
        return self.pay_per_answer and self.pay_per_answer * answers

    def is_stale(self) -> bool:
        """Say whether the labels await a full run."""
        return (
            self.tasks.filter(aggregated__lt=F("changes")).exists()
            or Project.objects.filter(pk=self.pk, edits_done__lt=F("edits")).exists()
        )

    @property
    def has_memory_test(self) -> bool:
        return self.screening in (Screening.METACOGNITION, Screening.BOTH)

    @property
    def has_performance_test(self) -> bool:
        return self.screening in (Screening.PERFORMANCE, Screening.BOTH)

    @property
    def screens_out(self) -> bool:
        return self.screening != Screening.NONE and not (self.study or self.memory_only)

    @property
    def offers_pay(self) -> bool:
        return any([self.pay_per_answer, self.pay_fixed, self.pay_screened_out, self.bonus_amount])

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
    def chance(self) -> float:
        """What a guess scores on the gold, whose tasks may have choices of their own."""
        return self.own_chance or 1 / len(self.choices)

    @property
    def accuracy_needed(self) -> float:
        """By default 0.1 above chance, and more than one key would get in a lopsided test."""
        if self.min_accuracy is not None:
            return self.min_accuracy
        beats_one_key = self.one_key_score + 1 / self.test_size if 0 < self.one_key_score < 1 else 0
        return max(self.chance + ABOVE_CHANCE, beats_one_key)
