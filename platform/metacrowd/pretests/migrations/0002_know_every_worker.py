import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pretests", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="memorytest",
            name="current",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="flag",
            field=models.CharField(
                blank=True,
                choices=[
                    ("one_key", "One key throughout"),
                    ("too_fast", "Too fast"),
                    ("no_errors", "No errors"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="language",
            field=models.CharField(default="en", max_length=20),
        ),
        migrations.AddField(
            model_name="memorytest",
            name="practice_words",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="memorytest",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memory_tests",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="memorytest",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("worker",), name="one_current_test"
            ),
        ),
    ]
