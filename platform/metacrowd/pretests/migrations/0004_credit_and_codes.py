import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pretests", "0003_store_every_measure"),
        ("projects", "0002_know_every_worker"),
    ]

    operations = [
        migrations.AddField(
            model_name="memorytest",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="projects.project",
            ),
        ),
    ]
