"""Reading what a page said before the players changed seats. `seating` is the `Game.seating` that it saw."""

from games import rules
from games.features.scoring.queries.games import Sheet
from games.models import Change


def _moves_since(sheet: Sheet, seating: int | None) -> list[list[int]]:
    if seating in (None, sheet.game.seating):
        return []
    moves = Change.objects.filter(game=sheet.game, action="game.seats").order_by("pk")
    logged = enumerate(moves.values_list("after", flat=True), 2)
    return [move["order"] for number, move in logged if move.get("seating", number) > seating]


def in_present_seats(sheet: Sheet, hand: rules.Hand, seating: int | None) -> rules.Hand | None:
    """Renumber the seats in a hand, so that it is about the same people. `None` if that makes it illegal.

    It is also `None` for seats that the game never had, after a phone's change of seats was refused.
    """
    if seating and seating > sheet.game.seating:
        return None
    try:
        for order in _moves_since(sheet, seating):
            hand = rules.reseated(sheet.game.rules, hand, order)
    except rules.IllegalHand:
        return None
    return hand


def names_as_seated(sheet: Sheet, seating: int | None, position: int | None = None) -> list[str]:
    """The players' names, in the seats that they had then."""
    names = sheet.names(position)
    for order in reversed(_moves_since(sheet, seating)):
        names = [names[order.index(seat)] for seat in range(len(names))]
    return names
