import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_first_release"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="MemoryCrowd",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("right", models.JSONField()),
                ("wrong", models.JSONField()),
                ("mean", models.FloatField(null=True)),
                ("spread", models.FloatField(null=True)),
                ("simulated", models.BooleanField(unique=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="MemoryTest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("right", models.JSONField(default=list)),
                ("wrong", models.JSONField(default=list)),
                ("trials", models.PositiveIntegerField(default=0)),
                ("accuracy", models.FloatField(null=True)),
                ("auroc2", models.FloatField(null=True)),
                ("firm_accuracy", models.FloatField(null=True)),
                ("firm_auroc2", models.FloatField(null=True)),
                ("firm_overconfidence", models.FloatField(null=True)),
                ("estimates", models.JSONField(default=dict)),
                ("detail", models.JSONField(null=True)),
                ("current", models.BooleanField(default=True)),
                ("language", models.CharField(default="en", max_length=20)),
                (
                    "flag",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("one_key", "One key throughout"),
                            ("too_fast", "Too fast"),
                            ("no_errors", "No errors"),
                        ],
                        max_length=20,
                    ),
                ),
                ("practice_words", models.JSONField(default=list)),
                (
                    "phase",
                    models.CharField(
                        choices=[("study", "Study"), ("judging", "Judging"), ("done", "Done")],
                        default="study",
                        max_length=10,
                    ),
                ),
                ("study_words", models.JSONField()),
                ("studied", models.PositiveIntegerField(default=0)),
                ("word_ms", models.PositiveIntegerField()),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memory_tests",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MemoryTrial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.CharField(max_length=100)),
                ("old", models.BooleanField()),
                ("said_old", models.BooleanField(null=True)),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
                ("ms", models.PositiveIntegerField(null=True)),
                (
                    "test",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="words",
                        to="pretests.memorytest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OverallScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("right", models.JSONField(default=list)),
                ("wrong", models.JSONField(default=list)),
                ("trials", models.PositiveIntegerField(default=0)),
                ("accuracy", models.FloatField(null=True)),
                ("auroc2", models.FloatField(null=True)),
                ("firm_accuracy", models.FloatField(null=True)),
                ("firm_auroc2", models.FloatField(null=True)),
                ("firm_overconfidence", models.FloatField(null=True)),
                ("estimates", models.JSONField(default=dict)),
                ("detail", models.JSONField(null=True)),
                (
                    "worker",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overall_score",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="OwnerScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("right", models.JSONField(default=list)),
                ("wrong", models.JSONField(default=list)),
                ("trials", models.PositiveIntegerField(default=0)),
                ("accuracy", models.FloatField(null=True)),
                ("auroc2", models.FloatField(null=True)),
                ("firm_accuracy", models.FloatField(null=True)),
                ("firm_auroc2", models.FloatField(null=True)),
                ("firm_overconfidence", models.FloatField(null=True)),
                ("estimates", models.JSONField(default=dict)),
                ("detail", models.JSONField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="owner_scores",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProjectCrowd",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("right", models.JSONField()),
                ("wrong", models.JSONField()),
                ("mean", models.FloatField(null=True)),
                ("spread", models.FloatField(null=True)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ProjectScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("right", models.JSONField(default=list)),
                ("wrong", models.JSONField(default=list)),
                ("trials", models.PositiveIntegerField(default=0)),
                ("accuracy", models.FloatField(null=True)),
                ("auroc2", models.FloatField(null=True)),
                ("firm_accuracy", models.FloatField(null=True)),
                ("firm_auroc2", models.FloatField(null=True)),
                ("firm_overconfidence", models.FloatField(null=True)),
                ("estimates", models.JSONField(default=dict)),
                ("detail", models.JSONField(null=True)),
                ("unrated", models.JSONField(default=list)),
                ("chance", models.FloatField(null=True)),
                ("fingerprint", models.CharField(blank=True, max_length=100)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="projects.project",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="project_scores",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="memorytest",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("worker",), name="one_current_test"
            ),
        ),
        migrations.AddConstraint(
            model_name="memorytrial",
            constraint=models.CheckConstraint(
                condition=models.Q(("confidence__range", (1, 5))), name="trial_confidence"
            ),
        ),
        migrations.AddConstraint(
            model_name="ownerscore",
            constraint=models.UniqueConstraint(fields=("owner", "worker"), name="one_owner_score"),
        ),
        migrations.AddConstraint(
            model_name="projectscore",
            constraint=models.UniqueConstraint(fields=("project", "worker"), name="one_score"),
        ),
    ]
