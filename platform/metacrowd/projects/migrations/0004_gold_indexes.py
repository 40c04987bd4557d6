from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0003_blank_tasks"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="task",
            name="loose_gold",
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(
                    models.Q(("gold", ""), _negated=True), ("in_test", False), ("probe", False)
                ),
                fields=["project", "position", "gold", "probe", "in_test"],
                name="loose_gold",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("gold", ""), _negated=True),
                fields=["id", "gold", "in_test"],
                name="gold_tasks",
            ),
        ),
    ]
