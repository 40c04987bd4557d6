import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import metacrowd.projects.models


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
                ("name", models.CharField(max_length=200)),
                ("question", models.CharField(max_length=500)),
                ("instructions", models.TextField(blank=True, max_length=20000)),
                ("choices", models.JSONField()),
                (
                    "answers_per_task",
                    models.PositiveIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("calibrated", "Calibrated"),
                            ("majority", "Majority"),
                            ("confidence_weighted", "Confidence-weighted"),
                            ("dk_low", "DK competence, low root"),
                            ("dk_high", "DK competence, high root"),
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
                        default=metacrowd.projects.models.new_join_code, max_length=32, unique=True
                    ),
                ),
                ("task_count", models.PositiveIntegerField(default=0)),
                ("test_size", models.PositiveIntegerField(default=0)),
                ("one_key_score", models.FloatField(default=0)),
                ("most_posts", models.PositiveIntegerField(default=1)),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                ("gold", models.CharField(blank=True, max_length=100)),
                ("in_test", models.BooleanField(db_default=False)),
                ("position", models.BigIntegerField()),
                ("wanted", models.PositiveIntegerField()),
                ("answer_count", models.PositiveIntegerField(db_default=0)),
                ("changes", models.PositiveIntegerField(db_default=0)),
                ("aggregated", models.PositiveIntegerField(db_default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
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
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="projects.project",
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
                ("confidence", models.PositiveSmallIntegerField()),
                ("ms", models.PositiveIntegerField(null=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("answered_at", models.DateTimeField()),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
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
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["project", "id"], name="tasks_in_order"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("answer_count__lt", models.F("wanted"))),
                fields=["project", "position"],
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
    ]
