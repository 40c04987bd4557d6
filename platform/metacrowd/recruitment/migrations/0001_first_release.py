from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import metacrowd.projects.models.project
import metacrowd.recruitment.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_first_release"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
        migrations.CreateModel(
            name="Admission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("consented_at", models.DateTimeField(auto_now_add=True)),
                ("age", models.PositiveSmallIntegerField(null=True)),
                (
                    "gender",
                    models.CharField(
                        blank=True,
                        choices=[("woman", "Woman"), ("man", "Man"), ("other", "Another gender")],
                        max_length=10,
                    ),
                ),
                ("browser", models.CharField(blank=True, db_index=True, max_length=32)),
                ("network", models.CharField(blank=True, db_index=True, max_length=32)),
                (
                    "likeness",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("browser", "the same browser"),
                            ("network", "the same network and kind of browser"),
                        ],
                        max_length=10,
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
                            ("imported", "Imported"),
                        ],
                        default="testing",
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=600)),
                ("decided_at", models.DateTimeField(null=True)),
                ("memory_accuracy", models.FloatField(null=True)),
                ("auroc2", models.FloatField(null=True)),
                ("memory_flag", models.CharField(blank=True, max_length=20)),
                ("test_size", models.PositiveIntegerField(null=True)),
                ("test_right", models.PositiveIntegerField(null=True)),
                ("test_guess", models.PositiveIntegerField(null=True)),
                ("work_size", models.PositiveIntegerField(null=True)),
                ("work_guess", models.PositiveIntegerField(null=True)),
                ("work_gold", models.PositiveIntegerField(null=True)),
                ("work_right", models.PositiveIntegerField(null=True)),
                (
                    "guess_due",
                    models.CharField(
                        blank=True, choices=[("test", "Test"), ("work", "Work")], max_length=10
                    ),
                ),
                (
                    "completion_code",
                    models.CharField(
                        default=metacrowd.recruitment.models.new_completion_code, max_length=20
                    ),
                ),
                ("code_given", models.BooleanField(default=False)),
                ("seconds", models.PositiveIntegerField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("completed", "Completed"), ("screened_out", "Screened out")],
                        db_default="",
                        max_length=20,
                    ),
                ),
                ("answer_count", models.PositiveIntegerField(default=0)),
                ("work_count", models.PositiveIntegerField(default=0)),
                ("skip_count", models.PositiveIntegerField(db_default=0, default=0)),
                ("cursor", models.BigIntegerField(default=-1)),
                ("gold_right", models.IntegerField(default=0)),
                ("gold_wrong", models.IntegerField(default=0)),
                ("gold_given", models.PositiveIntegerField(default=0)),
                ("gold_cursor", models.BigIntegerField(db_default=-1, default=-1)),
                ("gold_due", models.FloatField(default=0.5)),
                ("set_aside", models.BooleanField(default=False)),
                ("trusted", models.BooleanField(default=False)),
                (
                    "work_flag",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("one_key", "Nearly always the same answer"),
                            ("too_fast", "Far faster than the others"),
                            ("at_chance", "Agrees with others only by chance"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reserved_until", models.DateTimeField(null=True)),
                ("seen_at", models.DateTimeField()),
                ("waiting_since", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="admissions",
                        to="projects.project",
                    ),
                ),
                (
                    "twin",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="admissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "consent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="admissions",
                        to="recruitment.consent",
                    ),
                ),
            ],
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
                            ("imported", "Imported"),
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
                        default=metacrowd.projects.models.project.new_join_code,
                        max_length=32,
                        unique=True,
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
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("participant_id", models.CharField(db_index=True, max_length=24)),
                ("verified", models.BooleanField()),
                (
                    "sent_as",
                    models.CharField(
                        blank=True,
                        choices=[("completed", "Completed"), ("screened_out", "Screened out")],
                        max_length=20,
                    ),
                ),
                (
                    "admission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participant",
                        to="recruitment.admission",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "route",
                    models.CharField(
                        choices=[
                            ("direct", "Paid by you"),
                            ("prolific", "Bonus list for Prolific"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("cancelled_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payouts",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=20)),
                ("participant_id", models.CharField(blank=True, max_length=24)),
                ("amount", models.DecimalField(decimal_places=2, max_digits=20)),
                (
                    "payout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payments",
                        to="recruitment.payout",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProlificStudy",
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
                        default=metacrowd.projects.models.project.new_join_code,
                        max_length=32,
                        unique=True,
                    ),
                ),
                (
                    "completed_code",
                    models.CharField(max_length=200, verbose_name="code for completing"),
                ),
                (
                    "screened_out_code",
                    models.CharField(
                        blank=True, max_length=200, verbose_name="code for screening out"
                    ),
                ),
                (
                    "no_consent_code",
                    models.CharField(
                        blank=True, max_length=200, verbose_name="code for no consent"
                    ),
                ),
                (
                    "verification",
                    models.CharField(
                        choices=[
                            ("token", "Asking Prolific, with your API token"),
                            ("signed", "Prolific's signed address, if your workspace has it"),
                            ("none", "Nothing: take ids as they come"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "study_id",
                    models.CharField(
                        blank=True,
                        max_length=24,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[0-9a-f]{24}\\Z", "A study's id has 24 digits, 0 to 9 and a to f."
                            )
                        ],
                        verbose_name="study id on Prolific",
                    ),
                ),
                ("sealed_token", models.TextField(blank=True)),
                ("trouble", models.CharField(blank=True, max_length=200)),
                ("trouble_at", models.DateTimeField(blank=True, null=True)),
                (
                    "memory_study",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prolific",
                        to="projects.project",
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
                        default=metacrowd.projects.models.project.new_join_code,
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
                    "fixed",
                    models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=20),
                ),
                (
                    "by_prolific",
                    models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=20),
                ),
                ("participant_id", models.CharField(blank=True, max_length=24)),
                ("participant_mark", models.CharField(blank=True, max_length=32)),
                ("verified", models.BooleanField(db_default=True)),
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
        migrations.CreateModel(
            name="Bonus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=20)),
                ("rank", models.PositiveIntegerField()),
                ("amount", models.DecimalField(decimal_places=2, max_digits=20)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bonuses",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "code"), name="one_bonus")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(fields=("project", "version"), name="one_version"),
        ),
        migrations.AddConstraint(
            model_name="admission",
            constraint=models.UniqueConstraint(fields=("project", "worker"), name="one_admission"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("verified", True)),
                fields=("project", "participant_id"),
                name="one_owner_an_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.UniqueConstraint(fields=("code", "payout"), name="one_payment"),
        ),
        migrations.AddConstraint(
            model_name="payment",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount__gt", 0)), name="payment_amount"
            ),
        ),
        migrations.AddConstraint(
            model_name="reservation",
            constraint=models.UniqueConstraint(
                fields=("task", "admission"), name="one_reservation"
            ),
        ),
    ]
