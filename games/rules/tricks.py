"""What a played hand's facts say about its tricks."""

from typing import NamedTuple

from games.rules.hand import Hand, IllegalHand
from games.rules.house import Rules


class TrickSplit(NamedTuple):
    """One way the tricks may have fallen."""

    makers: int
    #: The defenders with the most tricks. It matters only in a euchre at a seven-card table.
    best_defenders: tuple[int, ...] = ()


def result_for_tricks(rules: Rules, tricks: int) -> str:
    if tricks == rules.tricks:
        return "all"
    return "made" if tricks >= rules.tricks_to_make else "euchred"


def result_of(rules: Rules, hand: Hand) -> str | None:
    """The result of a legal played hand: "euchred", "made" or "all". `None` for any other entry."""
    if hand.kind != "played":
        return None
    return hand.result or result_for_tricks(rules, possible_splits(rules, hand)[0].makers)


def possible_splits(rules: Rules, hand: Hand) -> list[TrickSplit]:
    """Every split of the tricks that fits the known facts. Raises `IllegalHand` if none does."""
    assert hand.maker is not None
    counts = set(range(rules.tricks + 1))
    if hand.tricks is not None:
        counts &= {hand.tricks}
    if hand.result is not None:
        counts = {count for count in counts if result_for_tricks(rules, count) == hand.result}
    if hand.tricks_between is not None:
        counts &= set(range(hand.tricks_between[0], hand.tricks_between[1] + 1))
    if hand.tricks_by_seat is not None:
        _check_by_seat(rules, hand, hand.tricks_by_seat)
        counts &= {sum(hand.tricks_by_seat[rules.side_of(hand.maker) :: rules.sides])}
    splits = [split for count in sorted(counts) for split in _splits(rules, hand, count)]
    if hand.best_defenders is not None:
        splits = [split for split in splits if split.best_defenders == tuple(sorted(hand.best_defenders))]
    if not splits:
        raise IllegalHand("tricks-disagree", "The tricks and the result given can't both be right.")
    return splits


def _splits(rules: Rules, hand: Hand, makers: int) -> list[TrickSplit]:
    if rules.table != "three-seven" or makers >= rules.tricks_to_make:
        return [TrickSplit(makers)]
    defenders = tuple(seat for seat in range(rules.seats) if seat != hand.maker)
    if by_seat := hand.tricks_by_seat:
        most = max(by_seat[seat] for seat in defenders)
        return [TrickSplit(makers, tuple(seat for seat in defenders if by_seat[seat] == most))]
    level = [TrickSplit(makers, defenders)] if (rules.tricks - makers) % 2 == 0 else []
    return [TrickSplit(makers, (seat,)) for seat in defenders] + level


def _check_by_seat(rules: Rules, hand: Hand, by_seat: tuple[int, ...]) -> None:
    if len(by_seat) != rules.seats or None in by_seat or sum(by_seat) != rules.tricks:
        raise IllegalHand(
            "impossible-tricks", f"Give tricks for all {rules.seats} seats, adding up to {rules.tricks}."
        )
    for lone in (hand.lone_player, hand.lone_defender):
        partner = None if lone is None else rules.partner_of(lone)
        if partner is not None and by_seat[partner]:
            raise IllegalHand("impossible-tricks", "A lone player's partner sits out, and takes no tricks.")
