"""Swiss pairing: teams with like scores meet, by a minimum-cost matching."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from random import Random

from games.seating.byes import ByeQueue
from games.seating.team_tables import Pair, assign_tables, times_met
from games.seating.values import TeamRound, check_teams

# Matching all 19,900 pairs of 200 teams is slow, and a team's best opponent is always near it in the table.
NEAREST = 12
REMATCH = 10**15
SMALL_FIELD = 24
LOOK_AHEAD_STEPS = 30_000


def swiss_round(
    teams: Sequence[int],
    *,
    scores: Mapping[int, float] | None = None,
    played: Sequence[TeamRound] = (),
    pins: Mapping[int, int] | None = None,
    seed: int = 0,
    rounds_to_come: int = 0,
) -> TeamRound:
    """The next round, with the leaders at table 1. The first round is drawn by lot.

    `teams` are in order of standing, best first, and `scores` is what they are grouped by, usually wins.
    Of the teams whose turn it is, the lowest gets the bye, unless that would force a rematch. With few teams,
    one round's pairings can force a rematch later. To avoid that, give the number of `rounds_to_come`.
    """
    check_teams(teams)
    score = {team: (scores or {}).get(team, 0) for team in teams}
    order = list(teams) if played else Random(seed).sample(sorted(teams), len(teams))
    order.sort(key=lambda team: -score[team])
    level = {value: i for i, value in enumerate(sorted(set(score.values())))}
    levels = [level[score[team]] for team in order]
    rank = {team: i for i, team in enumerate(order)}
    met: Counter[Pair] = Counter()
    for pair, times in times_met(played).items():
        if pair <= rank.keys():
            high, low = sorted(rank[team] for team in pair)
            met[high, low] = times

    size = len(order)
    queue = ByeQueue(order, played)
    soonest = min(map(queue.turn, order))
    may_rest = [i for i, team in enumerate(order) if size % 2 and queue.turn(team) == soonest]

    def cost(pair: Pair) -> int:
        a, b = pair
        if b == size:
            return (size - a) * REMATCH // 1000
        return met[pair] * REMATCH + (levels[a] - levels[b]) ** 2 * size**2 + (b - a) ** 2

    near = [
        (a, b) for a in range(size) for b in islice((b for b in range(a + 1, size) if not met[a, b]), NEAREST)
    ]
    rests = [(a, size) for a in may_rest]
    pairs = _match({pair: cost(pair) for pair in near + rests})
    if 2 * len(pairs) < size:
        pairs = _match({pair: cost(pair) for pair in [*combinations(range(size), 2), *rests]})
    if rounds_to_come > 0 and size <= SMALL_FIELD:
        fresh = [pair for pair in combinations(range(size), 2) if not met[pair]] + rests
        fresh.sort(key=cost)
        nodes = size + size % 2
        ahead = min(rounds_to_come, 2 * len(fresh) // nodes - 1)
        if ahead > 0 and not _rounds_from([pair for pair in fresh if pair not in pairs], nodes, ahead):
            ways = _rounds_from(fresh, nodes, ahead + 1)
            pairs = min(ways, key=lambda way: sum(map(cost, way)), default=pairs)
    matches = [(order[a], order[b]) for a, b in pairs if b < size]
    return TeamRound(assign_tables(matches, pins or {}), tuple(order[a] for a, b in pairs if b == size))


def _match(costs: Mapping[Pair, int]) -> list[Pair]:
    """As many pairs as possible, at the least total cost."""
    # Imported here because it takes longer to load than the rest of the site, and only Swiss needs it.
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, cost) for (a, b), cost in costs.items())
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))


def _rounds_from(pairs: Sequence[Pair], nodes: int, count: int) -> list[list[Pair]]:
    """`count` full rounds that use no pair twice, earlier pairs first; none if a short search fails."""
    everyone = frozenset(range(nodes))
    unused: list[set[int]] = [set() for _ in range(nodes)]
    for a, b in pairs:
        unused[a].add(b)
        unused[b].add(a)
    preference = {pair: i for i, pair in enumerate(pairs)}
    chosen: list[Pair] = []
    steps = LOOK_AHEAD_STEPS

    def extend(standing: frozenset[int]) -> bool:
        nonlocal steps
        if 2 * len(chosen) == nodes * count:
            return True
        steps -= 1
        team = min(standing, key=lambda one: (len(unused[one] & standing), one))
        options = ((min(team, other), max(team, other)) for other in unused[team] & standing)
        for a, b in sorted(options, key=preference.__getitem__) if steps > 0 else ():
            chosen.append((a, b))
            unused[a].remove(b)
            unused[b].remove(a)
            if extend(standing - {a, b} or everyone):
                return True
            chosen.pop()
            unused[a].add(b)
            unused[b].add(a)
        return False

    half = nodes // 2
    return [sorted(chosen[i : i + half]) for i in range(0, len(chosen), half)] if extend(everyone) else []
