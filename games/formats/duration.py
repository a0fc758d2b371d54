"""Roughly how long a tournament takes. `docs/running-a-night.md` gives the method."""

from games import seating
from games.formats.summaries import SetUp, rounds_in
from games.rules import Rules

_MINUTES_A_HAND = 2.5
#: For writing down scores and changing tables.
_MINUTES_BETWEEN_ROUNDS = 5
#: A round waits for its slowest table, which needs about this many hands for each point of the target.
_HANDS_A_POINT, _HANDS_A_POINT_IN_BID_EUCHRE = 1.3, 0.35
_USUAL_HANDS = 8


def minutes_needed(set_up: SetUp, *, is_knockout: bool, club_rules: Rules) -> int:
    """To the nearest ten minutes. A closing knockout is played under `club_rules`."""
    options = set_up.options
    if is_knockout:
        rounds = _knockout(set_up, set_up.entrants, set_up.rules)
    else:
        pools = [len(pool) for pool in seating.split_pools(range(set_up.entrants), options.pools)]
        rounds = [_round(set_up, set_up.rules, options.games)] * rounds_in(set_up, pools)
        if options.playoff:
            rounds += _knockout(set_up, options.playoff, club_rules)
    minutes = sum(rounds) + _MINUTES_BETWEEN_ROUNDS * (len(rounds) - 1)
    return max(10, int(minutes / 10 + 0.5) * 10)


def _knockout(set_up: SetUp, teams: int, rules: Rules) -> list[float]:
    """Each round's minutes, if one of its matches goes to its full length."""
    bracket = set_up.options.bracket(range(1, teams + 1))
    games: dict[int, int] = {}
    for match in (match for match in bracket.matches if not match.if_needed):
        games[match.round] = max(games.get(match.round, 0), set_up.options.length_of(bracket, match.code))
    return [_round(set_up, rules, count) for count in games.values()]


def _round(set_up: SetUp, rules: Rules, games: int) -> float:
    rate = _HANDS_A_POINT_IN_BID_EUCHRE if rules.is_bid else _HANDS_A_POINT
    limits = [hands for hands in (rules.hand_limit, rules.target and rules.target * rate) if hands]
    clock = set_up.options.minutes
    if clock and not limits:
        return clock
    minutes = games * min(limits, default=_USUAL_HANDS) * _MINUTES_A_HAND
    return min(minutes, clock or minutes)
