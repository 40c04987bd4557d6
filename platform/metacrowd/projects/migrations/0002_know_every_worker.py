import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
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
        migrations.AddField(
            model_name="project",
            name="ask_demographics",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="consent",
            field=models.TextField(blank=True, max_length=20000),
        ),
        migrations.AddField(
            model_name="project",
            name="entry",
            field=models.CharField(
                blank=True,
                choices=[
                    ("link", "One open link"),
                    ("invitation", "Personal invitations, each for one use"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="language",
            field=models.CharField(default="en", max_length=20),
        ),
        migrations.AddField(
            model_name="project",
            name="max_self_error",
            field=models.FloatField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0.0),
                    django.core.validators.MaxValueValidator(1.0),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="max_workers",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="paid",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="recruiting",
            field=models.CharField(
                choices=[
                    ("online", "Online: decide on each volunteer at once"),
                    ("offline", "Offline: volunteers wait, and you admit the best together"),
                ],
                default="online",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="study",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="tasks_per_worker",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="difficulty",
            field=models.CharField(blank=True, db_default="", max_length=50),
        ),
        migrations.AddField(
            model_name="task",
            name="sampled",
            field=models.BooleanField(db_default=False),
        ),
    ]
