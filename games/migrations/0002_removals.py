import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(choices=[("mistake", "Mistake"), ("seating", "Seating")], max_length=12),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="removals", to="games.event"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="removal",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="games",
                to="games.removal",
            ),
        ),
        migrations.AddField(
            model_name="match", name="former_code", field=models.CharField(blank=True, max_length=20)
        ),
        migrations.AlterField(
            model_name="hand",
            name="state",
            field=models.CharField(
                choices=[
                    ("live", "Live"),
                    ("undone", "Undone"),
                    ("removed", "Removed"),
                    ("held", "Held"),
                    ("merged", "Merged"),
                    ("set-aside", "Set Aside"),
                    ("taken-out", "Taken Out"),
                ],
                default="live",
                max_length=10,
            ),
        ),
    ]
