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
            name="Admission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("consented_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("testing", "Testing"),
                            ("waiting", "Awaiting your decision"),
                            ("admitted", "Admitted"),
                            ("screened_out", "Screened out"),
                            ("finished", "Finished"),
                        ],
                        default="testing",
                        max_length=20,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("decided_at", models.DateTimeField(null=True)),
                ("test_right", models.PositiveIntegerField(null=True)),
                ("test_size", models.PositiveIntegerField(null=True)),
                ("auroc2", models.FloatField(null=True)),
                ("answer_count", models.PositiveIntegerField(default=0)),
                ("cursor", models.BigIntegerField(default=-1)),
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
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="admissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "worker"), name="one_admission")
                ],
            },
        ),
    ]
