from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("results", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="given",
            field=models.BinaryField(default=b""),
            preserve_default=False,
        ),
    ]
