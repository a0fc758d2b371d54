"""A whole game, replayed from its entries."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from games.rules.ending import Ending, ending_at, lead, reachable, why_unreachable
from games.rules.hand import Hand, IllegalHand, Kind
from games.rules.house import Rules
from games.rules.scoring import Points, score_hand


class Line(NamedTuple):
    """One entry as the score sheet shows it. `scores` are the totals after it."""

    hand: Hand
    points: Points
    scores: Points
    after_the_end: bool = False


@dataclass(frozen=True)
class Replay:
    rules: Rules
    lines: tuple[Line, ...]
    scores: Points
    #: Hands that count toward the hand limit.
    played: int
    #: Who deals next.
    dealer: int
    bell_rang: bool
    ending: Ending | None
    #: The side that forfeited, if one did.
    forfeiter: int | None

    @property
    def finished(self) -> bool:
        return self.ending is not None

    @property
    def leaders(self) -> tuple[int, ...]:
        sides = [side for side in range(self.rules.sides) if side != self.forfeiter]
        best = max(self.scores[side] for side in sides)
        return tuple(side for side in sides if self.scores[side] == best)

    @property
    def winner(self) -> int | None:
        return self.leaders[0] if self.finished and len(self.leaders) == 1 else None

    @property
    def hands_left(self) -> int | None:
        limit = self.rules.hand_limit
        return None if limit is None else max(limit - self.played, 0)

    @property
    def playing_off(self) -> bool:
        return not self.finished and not lead(self.scores) and (self.bell_rang or self.hands_left == 0)

    def needs(self, side: int) -> int | None:
        """The score at which this side wins, if no other side scores again."""
        if self.rules.target is None:
            return None
        best_other = max(score for other, score in enumerate(self.scores) if other != side)
        return max(self.rules.target, best_other + self.rules.win_by)


def next_dealer(rules: Rules, hand: Hand, dealer: int) -> int:
    """Who deals after this entry, given whose turn it was."""
    moves = (
        hand.counts_as_played
        or (hand.kind == Kind.THROWN_IN and not rules.same_dealer_after_pass)
        or (hand.kind == Kind.MISDEAL and rules.misdeal_loses_deal)
    )
    return ((dealer if hand.dealer is None else hand.dealer) + moves) % rules.seats


def check_final_score(rules: Rules, hand: Hand) -> None:
    """Raise `IllegalHand` if play can't reach this final score and its counts, unless it gives a reason."""
    score_hand(rules, hand)
    assert hand.points is not None
    if hand.reason:
        return
    if not reachable(rules, hand.points, bell=hand.bell):
        raise IllegalHand("unreachable-score", why_unreachable(rules, hand.points))
    per_euchre = rules.level_euchre_points if rules.table == "three-seven" else rules.euchre_points
    for side, score in enumerate(hand.points):
        loners = sum(count or 0 for count in (hand.loners or ())[side :: rules.sides])
        euchres = (hand.euchres[side] or 0) if hand.euchres else 0
        if (worth := loners * rules.loner_points + euchres * per_euchre) > score:
            raise IllegalHand(
                "impossible-counts",
                f"Those loners and euchres are worth {worth}, but the side scored {score}.",
            )


def replay(rules: Rules, hands: Iterable[Hand], *, first_dealer: int = 0) -> Replay:
    """Add up a game. Entries after its end are kept and marked, but not counted.

    A final score typed from paper replaces the score before it, even if the game had already finished.
    """
    nothing: Points = (0,) * rules.sides
    lines: list[Line] = []
    scores, played, dealer, bell = nothing, 0, first_dealer, False
    ending: Ending | None = None
    forfeiter: int | None = None
    for hand in hands:
        points = score_hand(rules, hand)
        if hand.kind == Kind.FINAL:
            check_final_score(rules, hand)
            scores, ending, forfeiter = hand.points or nothing, Ending.FINAL_SCORE, None
        elif ending:
            lines.append(Line(hand, points, scores, after_the_end=True))
            continue
        elif hand.kind == Kind.FORFEIT:
            ending, forfeiter = Ending.FORFEIT, rules.side_of(hand.offender or 0)
        else:
            scores = tuple(map(int.__add__, scores, points))
            played += hand.counts_as_played
            dealer = next_dealer(rules, hand, dealer)
            bell = bell or hand.kind == Kind.BELL
            ending = ending_at(rules, scores, played, bell=bell)
        lines.append(Line(hand, points, scores))
    return Replay(rules, tuple(lines), scores, played, dealer, bell, ending, forfeiter)
