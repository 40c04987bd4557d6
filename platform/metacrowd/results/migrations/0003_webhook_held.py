from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("results", "0002_given"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="held",
            field=models.BooleanField(db_default=False),
        ),
    ]
