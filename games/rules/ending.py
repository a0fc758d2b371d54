"""When a game is over, and which final scores play can reach."""

from enum import StrEnum
from functools import lru_cache
from math import gcd

from games.rules import limits
from games.rules.house import Rules
from games.rules.scoring import Points, hand_awards


class Ending(StrEnum):
    TARGET = "target"
    HAND_LIMIT = "hand-limit"
    BELL = "bell"
    FORFEIT = "forfeit"
    FINAL_SCORE = "final-score"


def lead(scores: Points) -> int:
    """How far the best score is ahead of the next."""
    *_, second, first = sorted(scores)
    return first - second


def ending_at(rules: Rules, scores: Points, played: int, *, bell: bool = False) -> Ending | None:
    """Why a game with these scores after this many played hands is over, if it is."""
    ahead = lead(scores)
    if rules.target is not None and max(scores) >= rules.target and ahead >= rules.win_by:
        return Ending.TARGET
    if rules.play_off_ties and not ahead:
        return None
    if rules.hand_limit is not None and played >= rules.hand_limit:
        return Ending.HAND_LIMIT
    return Ending.BELL if bell else None


def reachable(rules: Rules, scores: Points, *, bell: bool = False) -> bool:
    """Whether some sequence of played hands ends the game on these scores.

    With `bell`, the game may also have been stopped there. A game with neither a target nor a hand
    limit can end in no other way, so there the bell is taken for granted.
    """
    if len(scores) != rules.sides or not all(0 <= score <= limits.SCORE for score in scores):
        return False
    bell = bell or (rules.target is None and rules.hand_limit is None)
    return _reachable(rules, tuple(scores), bell)


@lru_cache(maxsize=4096)
def _reachable(rules: Rules, scores: Points, bell: bool) -> bool:
    """Search backwards from the final score to 0-0, taking off one hand at a time.

    The game must be unfinished at every earlier score. Hands past the hand limit, which play off a tie, are
    all numbered as the limit, because no rule tells them apart.
    """
    awards = sorted(hand_awards(rules), key=sum)
    if any(score % gcd(*(points for award in awards for points in award)) for score in scores):
        return False
    limit = rules.hand_limit or 0
    # What each number of hands can add up to, overall and for one side. These cut the search short.
    totals, for_one = [{0}], [{0}]
    for _ in range(limit):
        totals.append({total + sum(award) for total in totals[-1] for award in awards})
        for_one.append({total + award[0] for total in for_one[-1] for award in awards})

    def fits(before: Points, played: int) -> bool:
        if not limit or (played == limit and rules.play_off_ties):
            return min(before) >= 0 and sum(before) >= min(totals[played])
        return sum(before) in totals[played] and for_one[played].issuperset(before)

    stack = [
        (scores, played)
        for played in range(limit + 1)
        if fits(scores, played) and ending_at(rules, scores, played, bell=bell)
    ]
    visited = set(stack)
    while stack:
        after, played = stack.pop()
        if not any(after):
            return True
        for earlier in {played - 1, played} if played == limit else {played - 1}:
            for award in awards:
                before = tuple(score - points for score, points in zip(after, award, strict=True))
                state = (before, earlier)
                if earlier >= 0 and state not in visited and fits(*state) and not ending_at(rules, *state):
                    visited.add(state)
                    stack.append(state)
    return False


def why_unreachable(rules: Rules, scores: Points) -> str:
    """A sentence on what is wrong with a final score that `reachable` refuses."""
    given = "-".join(map(str, scores))
    most = max(map(max, hand_awards(rules)))
    target, limit, top = rules.target, rules.hand_limit, max(scores)
    if min(scores) < 0:
        cause = "played hands never take a side below 0"
    elif rules.play_off_ties and not lead(scores):
        cause = "ties are played off"
    elif limit is not None:
        stop = "" if target is None else f", stopping at {target} points,"
        least = min(map(max, hand_awards(rules)))
        cause = f"no {limit} hands{stop} add up to it, at {least} to {most} points each"
        if sum(scores) < least * limit:
            cause += ". If time ran out, say that the bell ended it"
    elif target is None:
        cause = "no hands add up to it"
    elif top < target:
        cause = f"nobody has reached {target}. If time ran out, say that the bell ended it"
    elif lead(scores) < rules.win_by:
        cause = "the winner must lead by two" if rules.win_by > 1 else "a game to a target has one winner"
    else:
        cause = f"it would have been over sooner, as the game is to {target} and a hand scores {most} at most"
    return f"A game can't end {given}: {cause}."
