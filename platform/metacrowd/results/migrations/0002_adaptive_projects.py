import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0003_adaptive_projects"),
        ("results", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pool", models.PositiveIntegerField()),
                ("label", models.CharField(blank=True, max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Latest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.CharField(max_length=50)),
                ("fit", models.BinaryField()),
                ("seen", models.BinaryField()),
                ("summary", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review",
                        serialize=False,
                        to="projects.task",
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("confirmed", "Confirmed"),
                            ("corrected", "Corrected"),
                            ("gold", "Made gold"),
                        ],
                        max_length=10,
                    ),
                ),
                ("label", models.CharField(max_length=100)),
                ("at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("basis", models.BigIntegerField(null=True)),
                ("settings", models.JSONField()),
                ("answers", models.PositiveIntegerField()),
                ("inputs", models.BinaryField()),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AddField(
            model_name="crowdlabel",
            name="certainty",
            field=models.FloatField(db_default=0),
        ),
        migrations.AddField(
            model_name="crowdlabel",
            name="rank",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="crowdlabel",
            name="run",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="crowdlabel",
            index=models.Index(fields=["project", "certainty", "task"], name="labels_by_doubt"),
        ),
        migrations.AddField(
            model_name="check",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="checks",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="task",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sample_check",
                to="projects.task",
            ),
        ),
        migrations.AddField(
            model_name="latest",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reviews",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="projects.project",
            ),
        ),
        migrations.AddField(
            model_name="latest",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="results.run"
            ),
        ),
    ]
