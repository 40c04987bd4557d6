from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recruitment", "0002_know_every_worker"),
    ]

    operations = [
        migrations.AddField(
            model_name="admission",
            name="code_given",
            field=models.BooleanField(default=False),
        ),
    ]
