from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="chore_error",
            field=models.TextField(
                blank=True, db_default="", help_text="Why the last chore did nothing."
            ),
        ),
        migrations.AlterField(
            model_name="chore",
            name="kind",
            field=models.CharField(
                choices=[
                    ("copy", "Copying the tasks"),
                    ("apply", "Applying the settings to the tasks"),
                    ("apply_afresh", "Applying the new rule for stopping to the tasks"),
                    ("respell", "Respelling the gold"),
                    ("difficulty", "Taking difficulty from the pilot"),
                    ("bonus", "Awarding the bonus"),
                    ("clear", "Removing the tasks"),
                    ("delete", "Deleting this project"),
                ],
                max_length=20,
            ),
        ),
    ]
