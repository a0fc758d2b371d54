"""The points for one hand."""

from functools import lru_cache

from games.rules.checks import check
from games.rules.english import score_text
from games.rules.hand import Hand, IllegalHand, Kind, Points
from games.rules.house import Rules
from games.rules.methods import method_of


@lru_cache(maxsize=8192)
def score_hand(rules: Rules, hand: Hand) -> Points:
    """What each side scores. Raises `IllegalHand` for a hand that can't happen under these rules.

    A final score scores nothing here, because `replay` applies it.
    """
    check(rules, hand)
    match hand.kind:
        case Kind.PLAYED:
            return method_of(rules).points(rules, hand)
        case Kind.POINTS:
            if hand.points not in hand_awards(rules):
                given = score_text(hand.points or (), dash="-")
                raise IllegalHand("impossible-points", f"No hand scores {given} under this game's rules.")
            return hand.points
        case Kind.RENEGE:
            return _renege(rules, hand)
        case Kind.ADJUSTMENT:
            assert hand.points is not None
            return hand.points
    return (0,) * rules.sides


def _renege(rules: Rules, hand: Hand) -> Points:
    assert hand.offender is not None
    penalty = rules.loner_renege_points if hand.is_lone_hand else rules.renege_points
    to_offenders = 0 if rules.renege == "award" else -penalty
    to_others = 0 if rules.renege == "deduct" else penalty
    offenders = rules.side_of(hand.offender)
    return tuple(to_offenders if side == offenders else to_others for side in range(rules.sides))


def legal(rules: Rules, hand: Hand) -> bool:
    try:
        score_hand(rules, hand)
    except IllegalHand:
        return False
    return True


def hand_awards(rules: Rules) -> frozenset[Points]:
    """Every way that one played hand can score."""
    return method_of(rules).awards(rules)


def result_of(rules: Rules, hand: Hand) -> str | None:
    """The result of a legal played hand: "euchred", "made" or "all". `None` for any other entry."""
    return method_of(rules).result(rules, hand) if hand.kind == Kind.PLAYED else None


def goes_out(rules: Rules, hand: Hand) -> int | None:
    """The side that wins, whatever the scores, if every side has the target after this legal hand."""
    return method_of(rules).goes_out(rules, hand)
