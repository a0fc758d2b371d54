"""Reading what a page said before the players changed seats. `seating` is the `Game.seating` that it saw."""

from games import rules
from games.features.scoring.queries.games import Sheet


def _order_since(sheet: Sheet, seating: int | None) -> list[int]:
    """For each seat, the one that its player had then."""
    order = list(range(sheet.game.rules.seats))
    if seating is None or seating == sheet.game.seating:
        return order
    for number, move in enumerate(sheet.game.changes.filter(action="game.seats").order_by("pk"), 2):
        if move.after and move.after.get("seating", number) > seating:
            order = [order[seat] for seat in move.after["order"]]
    return order


def in_present_seats(sheet: Sheet, hand: rules.Hand, seating: int | None) -> rules.Hand | None:
    """Renumber the seats in a hand, so that it is about the same people. `None` if that makes it illegal.

    It is also `None` for seats that the game never had, after a phone's change of seats was refused.
    """
    if seating and seating > sheet.game.seating:
        return None
    order = _order_since(sheet, seating)
    try:
        return hand if order == sorted(order) else rules.reseated(sheet.game.rules, hand, order)
    except rules.IllegalHand:
        return None


def names_as_seated(sheet: Sheet, seating: int | None, position: int | None = None) -> list[str]:
    """The players' names, in the seats that they had then."""
    names, order = sheet.names(position), _order_since(sheet, seating)
    return [names[order.index(seat)] for seat in range(len(names))]
