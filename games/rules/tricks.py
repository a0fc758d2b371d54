"""How many tricks the makers may have taken."""

from games.rules.hand import Hand, IllegalHand
from games.rules.house import Rules


def makers_tricks(rules: Rules, hand: Hand) -> set[int]:
    """Every number that fits what the hand says about tricks, leaving its `result` aside."""
    assert hand.maker is not None
    counts = set(range(rules.tricks + 1))
    if hand.tricks is not None:
        counts &= {hand.tricks}
    if hand.tricks_between is not None:
        counts &= set(range(hand.tricks_between[0], hand.tricks_between[1] + 1))
    if hand.tricks_by_seat is not None:
        _check_by_seat(rules, hand, hand.tricks_by_seat)
        counts &= {sum(hand.tricks_by_seat[rules.side_of(hand.maker) :: rules.sides])}
    return counts


def _check_by_seat(rules: Rules, hand: Hand, by_seat: tuple[int, ...]) -> None:
    if len(by_seat) != rules.seats or None in by_seat or sum(by_seat) != rules.tricks:
        raise IllegalHand(
            "impossible-tricks", f"Give tricks for all {rules.seats} seats, adding up to {rules.tricks}."
        )
    for lone in (hand.lone_player, hand.lone_defender):
        if lone is not None and any(by_seat[partner] for partner in rules.partners_of(lone)):
            raise IllegalHand("impossible-tricks", "A lone player's partner sits out, and takes no tricks.")
