"""Which bids are allowed, and what a played hand scores."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from games.rules.english import listed
from games.rules.hand import Hand, IllegalHand, Kind, Points
from games.rules.house import Rules
from games.rules.tricks import makers_tricks


def check(rules: Rules, hand: Hand) -> None:
    if hand.upcard_suit is not None or hand.bid_round is not None:
        raise IllegalHand("no-upcard", "Bid euchre has no upcard, and only one round of bidding.")
    if hand.lone_defender is not None:
        raise IllegalHand("no-lone-defence", "This game's rules don't allow defending alone.")
    if hand.loner not in (None, hand.maker):
        raise IllegalHand("only-maker-alone", "Only the player who named trump may go alone.")
    if hand.bid is not None and hand.call is not None:
        raise IllegalHand("bid-and-call", "A hand has a bid or a call, but not both.")
    if hand.kind == Kind.PLAYED and hand.bid is None and hand.call is None:
        raise IllegalHand("bid-needed", "Say what was bid: it decides the points.")
    if hand.bid is not None:
        if type(hand.bid) is not int or not rules.lowest_bid <= hand.bid <= rules.tricks:
            raise IllegalHand(
                "impossible-bid",
                f"A bid is from {rules.lowest_bid} to {rules.tricks} tricks, not {hand.bid}.",
            )
        if hand.alone or hand.loner is not None:
            raise IllegalHand("alone-needs-call", "Only a call is played alone in bid euchre, never a bid.")
    if hand.call is not None and hand.call not in rules.calls:
        allowed = f"A call must be {listed(rules.calls, 'or')}." if rules.calls else "This game has no calls."
        raise IllegalHand("unknown-call", allowed)


def stake(rules: Rules, hand: Hand) -> int:
    """What the makers lose if they fail."""
    return rules.calls[hand.call] if hand.call else hand.bid or 0


def _result(rules: Rules, hand: Hand, tricks: int) -> str:
    if tricks == rules.tricks:
        return "all"
    return "made" if tricks >= (hand.bid or rules.tricks) else "euchred"


def _possible_tricks(rules: Rules, hand: Hand) -> list[int]:
    # To take every trick is also to make the bid.
    fitting = {None: ("euchred", "made", "all"), "made": ("made", "all")}.get(hand.result, (hand.result,))
    counts = [tricks for tricks in makers_tricks(rules, hand) if _result(rules, hand, tricks) in fitting]
    if not counts or hand.best_defenders is not None:
        raise IllegalHand("tricks-disagree", "The tricks and the result given can't both be right.")
    return counts


def _award(rules: Rules, hand: Hand, tricks: int) -> Points:
    assert hand.maker is not None
    if _result(rules, hand, tricks) == "euchred":
        makers = -stake(rules, hand)
    else:
        makers = stake(rules, hand) if hand.call or rules.made_bid_scores == "bid" else tricks
    defenders = rules.tricks - tricks if rules.defenders_score else 0
    return (defenders, makers) if rules.side_of(hand.maker) else (makers, defenders)


def points(rules: Rules, hand: Hand) -> Points:
    worth = {_award(rules, hand, tricks) for tricks in _possible_tricks(rules, hand)}
    if len(worth) > 1:
        raise IllegalHand("tricks-needed", "Say how many tricks the makers took: it decides the points.")
    return worth.pop()


def result(rules: Rules, hand: Hand) -> str:
    return _result(rules, hand, min(_possible_tricks(rules, hand)))


def played_hands(rules: Rules, maker: int) -> Iterator[Hand]:
    """Each bid and then each call, with every number of tricks."""
    bids = [Hand(maker=maker, bid=bid) for bid in range(rules.lowest_bid, rules.tricks + 1)]
    for hand in (*bids, *(Hand(maker=maker, call=call) for call in rules.calls)):
        for tricks in range(rules.tricks + 1):
            yield replace(hand, tricks=tricks)


@lru_cache(maxsize=256)
def awards_when_bidding(rules: Rules, side: int) -> frozenset[Points]:
    return frozenset(points(rules, hand) for hand in played_hands(rules, side))


@lru_cache(maxsize=256)
def awards(rules: Rules) -> frozenset[Points]:
    return awards_when_bidding(rules, 0) | awards_when_bidding(rules, 1)


def goes_out(rules: Rules, hand: Hand) -> int | None:
    """The side that made its bid, if that is known. Under win by two, only the lead counts."""
    if rules.target is None or rules.win_by > 1:
        return None
    if hand.kind == Kind.POINTS and hand.points:
        bidders = [side for side in (0, 1) if hand.points in awards_when_bidding(rules, side)]
        return bidders[0] if len(bidders) == 1 and hand.points[bidders[0]] > 0 else None
    if hand.kind == Kind.FINAL or (hand.kind == Kind.PLAYED and result(rules, hand) != "euchred"):
        return None if hand.maker is None else rules.side_of(hand.maker)
    return None
