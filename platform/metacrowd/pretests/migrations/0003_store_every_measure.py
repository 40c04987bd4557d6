import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pretests", "0002_know_every_worker"),
        ("projects", "0002_know_every_worker"),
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
        migrations.AddField(
            model_name="memorytest",
            name="detail",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="estimates",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="firm_accuracy",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="firm_auroc2",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="firm_overconfidence",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="overallscore",
            name="detail",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="overallscore",
            name="estimates",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="overallscore",
            name="firm_accuracy",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="overallscore",
            name="firm_auroc2",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="overallscore",
            name="firm_overconfidence",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="projectscore",
            name="detail",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="projectscore",
            name="estimates",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="projectscore",
            name="fingerprint",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="projectscore",
            name="firm_accuracy",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="projectscore",
            name="firm_auroc2",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="projectscore",
            name="firm_overconfidence",
            field=models.FloatField(null=True),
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
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("owner", "worker"), name="one_owner_score")
                ],
            },
        ),
    ]
