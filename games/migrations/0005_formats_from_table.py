from django.db import migrations, models

import games.formats.table


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_drop_match_set_aside"),
    ]

    operations = [
        migrations.AlterField(
            model_name="stage",
            name="format",
            field=models.CharField(choices=games.formats.table.choices, default="casual", max_length=12),
        ),
    ]
