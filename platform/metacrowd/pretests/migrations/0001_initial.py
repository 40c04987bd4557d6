import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
                    "worker",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memory_test",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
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
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("confidence__range", (1, 5))), name="trial_confidence"
                    )
                ],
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
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "worker"), name="one_score")
                ],
            },
        ),
    ]
