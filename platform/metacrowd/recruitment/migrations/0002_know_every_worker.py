import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import metacrowd.projects.models
import metacrowd.recruitment.models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0002_know_every_worker"),
        ("recruitment", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="admission",
            name="age",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="browser",
            field=models.CharField(blank=True, db_index=True, max_length=32),
        ),
        migrations.AddField(
            model_name="admission",
            name="completion_code",
            field=models.CharField(
                default=metacrowd.recruitment.models.new_completion_code, max_length=20
            ),
        ),
        migrations.AddField(
            model_name="admission",
            name="gender",
            field=models.CharField(
                blank=True,
                choices=[("woman", "Woman"), ("man", "Man"), ("other", "Another gender")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="admission",
            name="guess_due",
            field=models.CharField(
                blank=True, choices=[("test", "Test"), ("work", "Work")], max_length=10
            ),
        ),
        migrations.AddField(
            model_name="admission",
            name="likeness",
            field=models.CharField(
                blank=True,
                choices=[
                    ("browser", "the same browser"),
                    ("network", "the same network and kind of browser"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="admission",
            name="memory_accuracy",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="memory_flag",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="admission",
            name="network",
            field=models.CharField(blank=True, db_index=True, max_length=32),
        ),
        migrations.AddField(
            model_name="admission",
            name="reserved_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="seconds",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="test_guess",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="twin",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="admission",
            name="work_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="admission",
            name="work_gold",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="work_guess",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="work_right",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="admission",
            name="work_size",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="admission",
            name="reason",
            field=models.CharField(blank=True, max_length=600),
        ),
        migrations.AlterField(
            model_name="admission",
            name="state",
            field=models.CharField(
                choices=[
                    ("testing", "Testing"),
                    ("waiting", "Awaiting your decision"),
                    ("admitted", "Admitted"),
                    ("paused", "Paused"),
                    ("screened_out", "Screened out"),
                    ("blocked", "Blocked"),
                    ("finished", "Finished"),
                ],
                default="testing",
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("facts", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="admission",
            name="consent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="admissions",
                to="recruitment.consent",
            ),
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("testing", "Testing"),
                            ("waiting", "Awaiting your decision"),
                            ("admitted", "Admitted"),
                            ("paused", "Paused"),
                            ("screened_out", "Screened out"),
                            ("blocked", "Blocked"),
                            ("finished", "Finished"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(max_length=600)),
                ("scores", models.JSONField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "admission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="recruitment.admission",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Intake",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cursor", models.BigIntegerField(default=-1)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=metacrowd.projects.models.new_join_code, max_length=32, unique=True
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=200)),
                ("used_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invites",
                        to="projects.project",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invites",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remnant",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=metacrowd.projects.models.new_join_code,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("blocked_browser", models.CharField(blank=True, db_index=True, max_length=32)),
                ("completion_code", models.CharField(blank=True, max_length=20)),
                ("answer_count", models.PositiveIntegerField(null=True)),
                ("seconds", models.PositiveIntegerField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="remnants",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reservation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "admission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reservations",
                        to="recruitment.admission",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.task",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(fields=("project", "version"), name="one_version"),
        ),
        migrations.AddConstraint(
            model_name="reservation",
            constraint=models.UniqueConstraint(
                fields=("task", "admission"), name="one_reservation"
            ),
        ),
    ]
