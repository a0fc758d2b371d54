"""The log of changes, in sentences."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from games import rules
from games.features.scoring.queries.games import Sheet, load_sheets
from games.models import Change, Game, Hand, Player
from games.rules import words

_HAND_HEADINGS = {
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
_GAME_HEADINGS = {
    "game.started": "Game started",
    "game.names": "Names changed",
    "game.confirmed": "Result confirmed",
    "game.reviewed": "Marked as checked",
}


class HistoryEntry(NamedTuple):
    at: datetime
    who: str
    game: Game | None
    what: str
    #: The hand that changed, in words, and the hand that it replaced.
    text: str = ""
    was: str = ""
    #: The hand that this change removed, if it can still be put back.
    removed: Hand | None = None


def describe_changes(changes: Sequence[Change], sentences: Mapping[str, str]) -> list[HistoryEntry]:
    """Put changes into words. Load their `user` first.

    `sentences` has a format string for each action that this module does not word itself.
    """
    games = Game.objects.filter(pk__in={change.game_id for change in changes}).select_related(
        "round", "removal"
    )
    sheets = {sheet.game.pk: sheet for sheet in load_sheets(games)}
    moves = list(Change.objects.filter(game__in=list(sheets), action="game.seats").order_by("-pk"))
    swaps = [c for c in changes if c.action in ("game.substitute", "game.player")]
    people = Player.objects.in_bulk([side["player"] for c in swaps for side in (c.before, c.after)])

    history = []
    for change in changes:
        sheet = sheets.get(change.game_id or 0)
        who = change.user.get_username() if change.user else "A phone" if change.link_id else ""
        parts = _about_game(change, sheet, moves, people) if sheet else None
        history.append(
            HistoryEntry(
                change.at,
                who,
                sheet.game if sheet else None,
                *(parts or (_from_sentences(change, sentences),)),
            )
        )
    return history


def _from_sentences(change: Change, sentences: Mapping[str, str]) -> str:
    plain = change.action.replace(".", " ").replace("_", " ").replace("-", " ").capitalize()
    return sentences.get(change.action, plain).format(before=change.before, after=change.after)


def _about_game(
    change: Change, sheet: Sheet, moves: Sequence[Change], people: Mapping[int, Player]
) -> tuple[Any, ...] | None:
    def names(position: int | None = None) -> list[str]:
        """The players' names in the seats that they had at the time, found by undoing each later move."""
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
        case action if action in _HAND_HEADINGS:
            return _HAND_HEADINGS[action], entry(after or before), entry(before) if after else ""
        case "game.dealer":
            return (f"The deal passed from {names()[before['dealer']]} to {names()[after['dealer']]}",)
        case "game.seats":
            return (f"Seats changed. Clockwise: {', '.join(names())}",)
        case "game.substitute" | "game.player":
            leaving, arriving = (people.get(side["player"], "someone") for side in (before, after))
            verb = "took over from" if change.action == "game.substitute" else "played, not"
            return (f"{arriving} {verb} {leaving}",)
        case action if action in _GAME_HEADINGS:
            return (_GAME_HEADINGS[action],)
    return None
