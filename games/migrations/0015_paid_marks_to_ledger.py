from typing import Any

from django.db import migrations


def move_paid_marks(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    line = apps.get_model("games", "LedgerLine")
    paid = apps.get_model("games", "Entrant").objects.using(database).filter(paid=True).order_by("pk")
    line.objects.using(database).bulk_create(
        line(club_id=club, event_id=event, player_id=player, team_id=team, kind="tick", cents=0)
        for club, event, player, team in paid.values_list("event__club", "event", "player", "team")
    )


class Migration(migrations.Migration):
    dependencies = [("games", "0014_money_and_sign_ups")]

    operations = [migrations.RunPython(move_paid_marks)]
