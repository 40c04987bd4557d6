from decimal import Decimal

import django.core.validators
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0002_know_every_worker"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="task",
            name="open_tasks",
        ),
        migrations.AddField(
            model_name="answer",
            name="prediction",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="lease",
            name="report",
            field=models.CharField(blank=True, db_default="", max_length=500),
        ),
        migrations.AddField(
            model_name="project",
            name="answer_limit",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="ask_prediction",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="budget_answers",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="budget_money",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0.0001"))],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="currency",
            field=models.CharField(default="USD", max_length=10),
        ),
        migrations.AddField(
            model_name="project",
            name="edits",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="project",
            name="edits_done",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="project",
            name="gold_rate",
            field=models.FloatField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0.0),
                    django.core.validators.MaxValueValidator(0.5),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="max_answers",
            field=models.PositiveIntegerField(
                default=9,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="members",
            field=models.ManyToManyField(
                related_name="shared_projects", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="min_answers",
            field=models.PositiveIntegerField(
                default=2,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="pay_per_answer",
            field=models.DecimalField(
                blank=True,
                decimal_places=4,
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0.0001"))],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="probe_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="project",
            name="target_probability",
            field=models.FloatField(
                default=0.8,
                validators=[
                    django.core.validators.MinValueValidator(0.05),
                    django.core.validators.MaxValueValidator(1.0),
                ],
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="asked",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="contested",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="task",
            name="decided",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="gain",
            field=models.FloatField(db_default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="need",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="probe",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="task",
            name="reports",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="stop",
            field=models.CharField(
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
        migrations.AlterField(
            model_name="project",
            name="answers_per_task",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="method",
            field=models.CharField(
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
    ]
