from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recruitment", "0003_credit_and_codes"),
    ]

    operations = [
        migrations.AddField(
            model_name="admission",
            name="gold_due",
            field=models.FloatField(default=0.5),
        ),
        migrations.AddField(
            model_name="admission",
            name="gold_given",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="admission",
            name="gold_right",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="admission",
            name="gold_wrong",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="admission",
            name="set_aside",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="admission",
            name="trusted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="admission",
            name="work_flag",
            field=models.CharField(
                blank=True,
                choices=[
                    ("one_key", "Nearly always the same answer"),
                    ("too_fast", "Far faster than the others"),
                    ("at_chance", "Agrees with others only by chance"),
                ],
                max_length=10,
            ),
        ),
    ]
