"""Whether two phones entered the same hand."""

from games.rules.game import replay
from games.rules.hand import Hand, Kind
from games.rules.house import Rules
from games.rules.scoring import legal, score_hand


def combine(rules: Rules, first: Hand, second: Hand) -> Hand | None:
    """One hand with the facts of both, or `None` if they disagree on any fact."""
    if score_hand(rules, first) != score_hand(rules, second):
        return None
    if first.kind == second.kind == Kind.FINAL and first.maker != second.maker:
        # Leaving out who made the last bid says that the higher score won.
        one_way, other_way = (replay(rules, [hand]).winner for hand in (first, second))
        if one_way != other_way:
            return None
    one, other = first.facts(), second.facts()
    if {first.kind, second.kind} == {Kind.PLAYED, Kind.POINTS}:
        for facts in (one, other):
            facts.pop("points", None)
            facts["kind"] = Kind.PLAYED
    elif (first.lone_player, first.lone_defender, first.alone) != (
        second.lone_player,
        second.lone_defender,
        second.alone,
    ):
        return None
    if any(one[name] != other[name] for name in one.keys() & other.keys()):
        return None
    both = Hand(**other | one)
    return both if legal(rules, both) else None
