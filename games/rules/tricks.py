"""What a played hand's facts say about its tricks."""

from typing import NamedTuple

from games.rules.hand import Hand, IllegalHand
from games.rules.house import Rules


class Take(NamedTuple):
    """One way the tricks may have fallen."""

    makers: int
    #: Only in a seven-trick euchre.
    best_defenders: tuple[int, ...] = ()


def class_of(rules: Rules, tricks: int) -> str:
    if tricks == rules.tricks:
        return "all"
    return "made" if tricks >= rules.tricks_to_make else "euchred"


def result_of(rules: Rules, hand: Hand) -> str | None:
    """The class of a legal played hand: "euchred", "made" or "all". `None` for any other entry."""
    if hand.kind != "played":
        return None
    return hand.result or class_of(rules, possible_takes(rules, hand)[0].makers)


def possible_takes(rules: Rules, hand: Hand) -> list[Take]:
    """Every take that fits all the known facts. Raises `IllegalHand` if none does."""
    assert hand.maker is not None
    counts = set(range(rules.tricks + 1))
    if hand.tricks is not None:
        counts &= {hand.tricks}
    if hand.result is not None:
        counts = {count for count in counts if class_of(rules, count) == hand.result}
    if hand.tricks_between is not None:
        counts &= set(range(hand.tricks_between[0], hand.tricks_between[1] + 1))
    if hand.tricks_by_seat is not None:
        _check_by_seat(rules, hand, hand.tricks_by_seat)
        counts &= {sum(hand.tricks_by_seat[rules.side_of(hand.maker) :: rules.sides])}
    takes = [take for count in sorted(counts) for take in _takes(rules, hand, count)]
    if hand.best_defenders is not None:
        takes = [take for take in takes if take.best_defenders == tuple(sorted(hand.best_defenders))]
    if not takes:
        raise IllegalHand("tricks-disagree", "The tricks and the result given can't both be right.")
    return takes


def _takes(rules: Rules, hand: Hand, makers: int) -> list[Take]:
    if rules.table != "three-seven" or makers >= rules.tricks_to_make:
        return [Take(makers)]
    defenders = tuple(seat for seat in range(rules.seats) if seat != hand.maker)
    if by_seat := hand.tricks_by_seat:
        most = max(by_seat[seat] for seat in defenders)
        return [Take(makers, tuple(seat for seat in defenders if by_seat[seat] == most))]
    level = [Take(makers, defenders)] if (rules.tricks - makers) % 2 == 0 else []
    return [Take(makers, (seat,)) for seat in defenders] + level


def _check_by_seat(rules: Rules, hand: Hand, by_seat: tuple[int, ...]) -> None:
    if len(by_seat) != rules.seats or None in by_seat or sum(by_seat) != rules.tricks:
        raise IllegalHand(
            "impossible-tricks", f"Give tricks for all {rules.seats} seats, adding up to {rules.tricks}."
        )
    for lone in (hand.lone_player, hand.lone_defender):
        partner = None if lone is None else rules.partner_of(lone)
        if partner is not None and by_seat[partner]:
            raise IllegalHand("impossible-tricks", "A lone player's partner sits out, and takes no tricks.")
