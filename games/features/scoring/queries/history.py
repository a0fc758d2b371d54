"""The log of changes, in sentences."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from games import rules
from games.features.scoring.queries.games import Sheet, load_sheets
from games.models import Change, Game, Hand, Player
from games.rules import words

_ABOUT_HANDS = {
    "hand.recorded": "Entered",
    "hand.merged": "Entered on a second phone too",
    "hand.held": "Held for a decision",
    "hand.undone": "Undone",
    "hand.restored": "Put back",
    "hand.removed": "Removed",
    "hand.corrected": "Corrected",
    "hand.inserted": "Put in",
    "score.set": "Result set",
}
_DECISIONS = {"use": "Chosen", "add": "Added", "drop": "Left out"}
_PLAIN = {
    "game.started": "Game started",
    "game.names": "Names changed",
    "game.confirmed": "Result confirmed",
    "game.reviewed": "Marked as checked",
}


class Told(NamedTuple):
    at: datetime
    who: str
    game: Game | None
    what: str
    #: The entry concerned, and what it replaced.
    text: str = ""
    was: str = ""
    #: The entry, if it is still off the sheet because of this change.
    removed: Hand | None = None


def tell(changes: Sequence[Change], sentences: Mapping[str, str]) -> list[Told]:
    """`changes` need `user` loaded. `sentences` has a format for each action that is not a game's own."""
    games = Game.objects.filter(pk__in={change.game_id for change in changes}).select_related(
        "round", "removal"
    )
    sheets = {sheet.game.pk: sheet for sheet in load_sheets(games)}
    moves = list(Change.objects.filter(game__in=list(sheets), action="game.seats").order_by("-pk"))
    swaps = [c for c in changes if c.action in ("game.substitute", "game.player")]
    people = Player.objects.in_bulk([side["player"] for c in swaps for side in (c.before, c.after)])

    told = []
    for change in changes:
        sheet = sheets.get(change.game_id or 0)
        who = change.user.get_username() if change.user else "A phone" if change.link_id else ""
        parts = _about_game(change, sheet, moves, people) if sheet else None
        told.append(
            Told(change.at, who, sheet.game if sheet else None, *(parts or (_formatted(change, sentences),)))
        )
    return told


def _formatted(change: Change, sentences: Mapping[str, str]) -> str:
    plain = change.action.replace(".", " ").replace("_", " ").replace("-", " ").capitalize()
    return sentences.get(change.action, plain).format(before=change.before, after=change.after)


def _about_game(
    change: Change, sheet: Sheet, moves: Sequence[Change], people: Mapping[int, Player]
) -> tuple[Any, ...] | None:
    def names(position: int | None = None) -> list[str]:
        """By seat as the seats were then, by taking back each later move."""
        seated = sheet.names(position)
        for move in moves:
            if move.game_id == change.game_id and move.pk > change.pk:
                seated = [seated[move.after["order"].index(seat)] for seat in range(len(seated))]
        return seated

    def entry(logged: dict[str, Any] | None) -> str:
        if not logged:
            return ""
        row = sheet.find(logged["key"])
        return words.sentence(
            sheet.game.rules, rules.Hand(**logged["facts"]), names(row.position if row else None)
        )

    before, after = change.before, change.after
    match change.action:
        case "hand.removed":
            row = sheet.find(before["key"])
            return "Removed", entry(before), "", row if row and row.state == "removed" else None
        case "hand.decided":
            return (
                _DECISIONS[after["decision"]],
                entry(after),
                entry(before) if after["decision"] == "use" else "",
            )
        case action if action in _ABOUT_HANDS:
            return _ABOUT_HANDS[action], entry(after or before), entry(before) if after else ""
        case "game.dealer":
            return (f"The deal passed from {names()[before['dealer']]} to {names()[after['dealer']]}",)
        case "game.seats":
            return (f"Seats changed. Clockwise: {', '.join(names())}",)
        case "game.substitute" | "game.player":
            leaving, arriving = (people.get(side["player"], "someone") for side in (before, after))
            verb = "took over from" if change.action == "game.substitute" else "played, not"
            return (f"{arriving} {verb} {leaving}",)
        case action if action in _PLAIN:
            return (_PLAIN[action],)
    return None
