"""Give a `Removal` to each game that version 1.0.0 took out.

This has a migration to itself, because PostgreSQL can't alter a table in the transaction that changed its rows.
"""

from typing import Any

from django.db import migrations


def convert_set_aside_games(apps: Any, schema_editor: Any) -> None:
    """1.0.0 moved a tournament's game to a round numbered 0, and listed its hands in the log."""
    Game, Match, Removal, Round = (
        apps.get_model("games", name) for name in ("Game", "Match", "Removal", "Round")
    )
    by_match: dict[int, Any] = {}
    for game in Game.objects.filter(round__number=0).order_by("pk"):
        removal = by_match.get(game.match_id) or Removal.objects.create(
            event_id=game.event_id, reason="seating"
        )
        if game.match_id:
            by_match[game.match_id] = removal
        if logged := game.changes.filter(action="game.set-aside").order_by("pk").last():
            game.hands.filter(key__in=logged.before["hands"], state="set-aside").update(state="taken-out")
        Game.objects.filter(pk=game.pk).update(removal=removal, round=None)
    Round.objects.filter(number=0).delete()
    for match in Match.objects.exclude(set_aside=None):
        Match.objects.filter(pk=match.pk).update(former_code=match.set_aside["code"])


def convert_withdrawn_games(apps: Any, schema_editor: Any) -> None:
    """1.0.0 removed a casual game's hands. It was out while its sheet was empty and the log last said so."""
    Game, Removal = (apps.get_model("games", name) for name in ("Game", "Removal"))
    ever_withdrawn = apps.get_model("games", "Change").objects.filter(action="game.withdrawn").values("game")
    for game in Game.objects.filter(pk__in=ever_withdrawn, entries=0, removal=None).order_by("pk"):
        logged = game.changes.filter(action__in=("game.withdrawn", "game.put-back")).latest("pk")
        if logged.action == "game.withdrawn":
            hands = game.hands.filter(key__in=logged.after["keys"])
            # If a change of seats has ruled out one of the hands, the rest would add up to a wrong score.
            if not hands.exclude(state="removed").exists():
                hands.update(state="taken-out")
            removal = Removal.objects.create(event_id=game.event_id, reason="mistake")
            Game.objects.filter(pk=game.pk).update(removal=removal)


class Migration(migrations.Migration):
    dependencies = [("games", "0002_removals")]

    operations = [
        migrations.RunPython(convert_set_aside_games),
        migrations.RunPython(convert_withdrawn_games),
    ]
