from decimal import Decimal
from typing import Any

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import metacrowd.projects.models.project


class AddFieldToAccounts(migrations.AddField):
    """A token's key to its project cannot be made until both apps have their tables."""

    def state_forwards(self, app_label: str, state: Any) -> None:
        super().state_forwards("accounts", state)

    def database_forwards(self, app_label: str, *more: Any, **named: Any) -> None:
        super().database_forwards("accounts", *more, **named)

    def database_backwards(self, app_label: str, *more: Any, **named: Any) -> None:
        super().database_backwards("accounts", *more, **named)


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("template", models.CharField(blank=True, max_length=20)),
                ("name", models.CharField(max_length=200)),
                ("question", models.CharField(max_length=500)),
                ("instructions", models.TextField(blank=True, max_length=20000)),
                ("choices", models.JSONField()),
                ("ask_prediction", models.BooleanField(default=False)),
                (
                    "answers_per_task",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "target_probability",
                    models.FloatField(
                        default=0.8,
                        validators=[
                            django.core.validators.MinValueValidator(0.05),
                            django.core.validators.MaxValueValidator(1.0),
                        ],
                    ),
                ),
                (
                    "min_answers",
                    models.PositiveIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "max_answers",
                    models.PositiveIntegerField(
                        default=9,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "gold_rate",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                    ),
                ),
                (
                    "budget_answers",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "budget_money",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.0001"))],
                    ),
                ),
                (
                    "pay_per_answer",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.0001"))],
                    ),
                ),
                (
                    "pay_fixed",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                    ),
                ),
                (
                    "pay_screened_out",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                    ),
                ),
                (
                    "bonus_amount",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                    ),
                ),
                (
                    "bonus_count",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "chore_error",
                    models.TextField(
                        blank=True, db_default="", help_text="Why the last chore did nothing."
                    ),
                ),
                ("bonus_awarded_at", models.DateTimeField(blank=True, null=True)),
                ("currency", models.CharField(default="USD", max_length=10)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("calibrated", "Calibrated"),
                            ("majority", "Majority"),
                            ("confidence_weighted", "Confidence-weighted"),
                            ("max_confidence", "Maximum confidence"),
                            ("dk_low", "DK competence, low root"),
                            ("dk_high", "DK competence, high root"),
                            ("dk_fitted", "DK competence, fitted"),
                            ("surprisingly_popular", "Surprisingly popular"),
                            ("dawid_skene", "Dawid-Skene"),
                            ("one_coin", "One coin"),
                            ("catd", "CATD"),
                            ("crh", "CRH"),
                        ],
                        default="calibrated",
                        max_length=30,
                    ),
                ),
                (
                    "screening",
                    models.CharField(
                        choices=[
                            ("both", "Both tests (CoBaCS)"),
                            ("performance", "Performance test (ReBaCS)"),
                            ("metacognition", "Memory test"),
                            ("none", "No screening"),
                        ],
                        default="both",
                        max_length=20,
                    ),
                ),
                (
                    "test_length",
                    models.PositiveIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(500),
                        ],
                    ),
                ),
                (
                    "min_accuracy",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.0),
                            django.core.validators.MaxValueValidator(1.0),
                        ],
                    ),
                ),
                (
                    "min_auroc2",
                    models.FloatField(
                        default=0.55,
                        validators=[
                            django.core.validators.MinValueValidator(0.0),
                            django.core.validators.MaxValueValidator(1.0),
                        ],
                    ),
                ),
                (
                    "max_self_error",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0.0),
                            django.core.validators.MaxValueValidator(1.0),
                        ],
                    ),
                ),
                ("language", models.CharField(default="en", max_length=20)),
                (
                    "recruiting",
                    models.CharField(
                        choices=[
                            ("online", "Online: decide on each volunteer at once"),
                            (
                                "offline",
                                "Offline: volunteers wait, and you admit the best together",
                            ),
                        ],
                        default="online",
                        max_length=10,
                    ),
                ),
                (
                    "max_workers",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "tasks_per_worker",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                ("study", models.BooleanField(default=False)),
                ("memory_only", models.BooleanField(default=False)),
                ("paid", models.BooleanField(default=False)),
                (
                    "entry",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("link", "One open link"),
                            ("invitation", "Personal invitations, each for one use"),
                        ],
                        max_length=10,
                    ),
                ),
                ("consent", models.TextField(blank=True, max_length=20000)),
                ("ask_demographics", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "join_code",
                    models.CharField(
                        default=metacrowd.projects.models.project.new_join_code,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("task_count", models.PositiveIntegerField(default=0)),
                ("test_size", models.PositiveIntegerField(default=0)),
                ("one_key_score", models.FloatField(default=0)),
                ("own_chance", models.FloatField(blank=True, null=True)),
                ("most_posts", models.PositiveIntegerField(default=1)),
                ("most_choices", models.PositiveIntegerField(default=0)),
                ("has_images", models.BooleanField(default=False)),
                ("has_outside_images", models.BooleanField(default=False)),
                ("has_topics", models.BooleanField(default=False)),
                ("extra_columns", models.JSONField(blank=True, default=list)),
                ("gold_columns", models.JSONField(blank=True, default=dict)),
                ("hidden_from", models.BigIntegerField(blank=True, null=True)),
                ("probe_count", models.PositiveIntegerField(default=0)),
                ("answer_limit", models.PositiveIntegerField(blank=True, null=True)),
                ("edits", models.PositiveIntegerField(default=0)),
                ("edits_done", models.PositiveIntegerField(default=0)),
                ("archived", models.BooleanField(default=False)),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "members",
                    models.ManyToManyField(
                        related_name="shared_projects", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="projects",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MemorySetup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "length",
                    models.PositiveIntegerField(
                        default=200,
                        validators=[
                            django.core.validators.MinValueValidator(10),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "word_ms",
                    models.PositiveIntegerField(
                        default=1500,
                        validators=[
                            django.core.validators.MinValueValidator(300),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WordList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=20, unique=True)),
                ("name", models.CharField(max_length=50)),
                ("words", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("posts", models.JSONField()),
                ("image", models.CharField(blank=True, db_default="", max_length=2000)),
                ("choices", models.JSONField(null=True)),
                ("topic", models.CharField(blank=True, db_default="", max_length=100)),
                ("extra", models.JSONField(null=True)),
                ("gold", models.CharField(blank=True, max_length=100)),
                ("difficulty", models.CharField(blank=True, db_default="", max_length=50)),
                ("sampled", models.BooleanField(db_default=False)),
                ("in_test", models.BooleanField(db_default=False)),
                ("position", models.BigIntegerField()),
                ("probe", models.BooleanField(db_default=False)),
                ("need", models.PositiveIntegerField(db_default=0)),
                ("wanted", models.PositiveIntegerField()),
                ("asked", models.PositiveIntegerField(db_default=0)),
                (
                    "stop",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("target", "Reached the target"),
                            ("cap", "Has its most answers"),
                            ("unsettled", "More answers would not settle it"),
                            ("reported", "Reported as broken"),
                            ("reviewed", "Reviewed"),
                        ],
                        db_default="",
                        max_length=10,
                    ),
                ),
                ("contested", models.BooleanField(db_default=False)),
                ("gain", models.FloatField(db_default=0)),
                ("reports", models.PositiveIntegerField(db_default=0)),
                ("answer_count", models.PositiveIntegerField(db_default=0)),
                ("changes", models.PositiveIntegerField(db_default=0)),
                ("decided", models.PositiveIntegerField(db_default=0)),
                ("aggregated", models.PositiveIntegerField(db_default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="all_tasks",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("closed", models.BooleanField(db_default=False)),
                ("report", models.CharField(blank=True, db_default="", max_length=500)),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="leases",
                        to="projects.project",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="projects.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=100)),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
                ("prediction", models.FloatField(null=True)),
                ("ms", models.PositiveIntegerField(null=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("answered_at", models.DateTimeField()),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="answers",
                        to="projects.project",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="projects.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chore",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="chore",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("copy", "Copying the tasks"),
                            ("apply", "Applying the settings to the tasks"),
                            ("apply_afresh", "Applying the new rule for stopping to the tasks"),
                            ("respell", "Respelling the gold"),
                            ("difficulty", "Taking difficulty from the pilot"),
                            ("bonus", "Awarding the bonus"),
                            ("clear", "Removing the tasks"),
                            ("delete", "Deleting this project"),
                        ],
                        max_length=20,
                    ),
                ),
                ("after", models.BigIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["project", "id"], name="tasks_in_order"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("answer_count__lt", models.F("wanted"))),
                fields=["project", "contested", "position"],
                name="open_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("aggregated__lt", models.F("changes"))),
                fields=["project", "id"],
                name="stale_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("in_test", True)), fields=["project", "id"], name="test_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(
                    ("answer_count__gte", models.F("wanted")),
                    ("decided__lt", models.F("changes")),
                    ("gold", ""),
                ),
                fields=["project"],
                name="undecided_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("probe", True)), fields=["project", "position"], name="probes"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("answer_count__lt", models.F("need")), ("probe", True)),
                fields=["project", "position"],
                name="wanting_probes",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(
                    models.Q(("gold", ""), _negated=True), ("in_test", False), ("probe", False)
                ),
                fields=["project", "position", "gold", "probe", "in_test"],
                name="loose_gold",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("gold", ""), _negated=True),
                fields=["id", "gold", "in_test"],
                name="gold_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("reports__gt", 0)), fields=["project"], name="reported_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("sampled", True)), fields=["project"], name="sampled_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("image", ""), ("posts", [])),
                fields=["project", "id"],
                name="blank_tasks",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_task_a_name"),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("closed", False)),
                fields=["project", "worker"],
                name="held_leases",
            ),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("closed", False)), fields=["task"], name="leases_on_task"
            ),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("report", ""), _negated=True),
                fields=["worker"],
                name="reports_by_worker",
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                fields=("task", "worker"), name="one_lease_a_worker"
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["project", "id"], name="answers_in_order"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["worker", "project"], name="answers_by_worker"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("task", "worker"), name="one_answer_a_worker"
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.CheckConstraint(
                condition=models.Q(("confidence__range", (1, 5))), name="answer_confidence"
            ),
        ),
        AddFieldToAccounts(
            model_name="token",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="projects.project",
            ),
        ),
    ]
