"""What a played hand's facts say about its tricks."""

from typing import NamedTuple

from games.rules.hand import Hand, IllegalHand
from games.rules.house import Rules
from games.rules.tricks import makers_tricks


class TrickSplit(NamedTuple):
    """One way the tricks may have fallen."""

    makers: int
    #: The defenders with the most tricks. It matters only in a euchre at a seven-card table.
    best_defenders: tuple[int, ...] = ()


def result_for_tricks(rules: Rules, tricks: int) -> str:
    if tricks == rules.tricks:
        return "all"
    return "made" if tricks >= rules.tricks_to_make else "euchred"


def result(rules: Rules, hand: Hand) -> str:
    return hand.result or result_for_tricks(rules, possible_splits(rules, hand)[0].makers)


def possible_splits(rules: Rules, hand: Hand) -> list[TrickSplit]:
    """Every split of the tricks that fits the known facts. Raises `IllegalHand` if none does."""
    counts = makers_tricks(rules, hand)
    if hand.result is not None:
        counts = {count for count in counts if result_for_tricks(rules, count) == hand.result}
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
