"""Keeping each hand's dealer in step with the rotation."""

from dataclasses import replace

from games import rules
from games.features.scoring.queries.dealers import out_of_turn, turns
from games.features.scoring.queries.games import Sheet
from games.models import Hand


def with_dealer(sheet: Sheet, hand: rules.Hand, place: int | None) -> rules.Hand:
    """The hand, with its dealer taken from the rotation at that place if it names none."""
    if hand.dealer is not None or hand.kind not in rules.DEALT_KINDS or place is None:
        return hand
    return replace(hand, dealer=sheet.dealer if place >= len(sheet.live) else turns(sheet)[place])


def note_named_dealers(sheet: Sheet) -> None:
    """Before a correction, note which dealers were named, for the hands that were stored without saying."""
    unknown = [row for row in sheet.live if row.dealer_named is None and row.value.dealer is not None]
    named = out_of_turn(sheet) if unknown else []
    for row in unknown:
        row.dealer_named = row in named
    Hand.objects.bulk_update(unknown, ["dealer_named"])


def follow_rotation(sheet: Sheet) -> int:
    """Give each hand the dealer whose turn it was, and return how many changed.

    A dealer whom someone named stays, and so does one whose hand would be illegal under the new dealer.
    """
    house, turn, moved = sheet.game.rules, sheet.game.first_dealer, []
    for row in sheet.live:
        is_out_of_turn = row.dealer_named is False and row.value.dealer not in (None, turn)
        if is_out_of_turn and rules.legal(house, hand := replace(row.value, dealer=turn)):
            row.facts = Hand.encode(hand)
            moved.append(row)
        turn = rules.next_dealer(house, row.value, turn)
    if moved:
        Hand.objects.bulk_update(moved, ["facts"])
        sheet.changed()
    return len(moved)
