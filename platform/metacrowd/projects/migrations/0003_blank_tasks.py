from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0002_chore_error"),
        ("projects", "0002_gold_columns"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("image", ""), ("posts", [])),
                fields=["project", "id"],
                name="blank_tasks",
            ),
        ),
    ]
