"""Round robins for fixed teams: on one night, in pools, or as a league's fixture list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from random import Random

from games.seating.team_tables import Pair, assign_tables, times_met
from games.seating.values import SeatingError, TeamRound, check_teams

MAX_CYCLES = 20
MAX_MATCHES = 20_000


def split_pools(teams: Sequence[int], count: int) -> tuple[tuple[int, ...], ...]:
    """Deal teams, best first, into pools in snake order (1, 2, 3, 3, 2, 1), so that the pools are even."""
    check_teams(teams)
    if not 1 <= count <= len(teams) // 2:
        raise SeatingError(f"A pool needs 2 teams, so {len(teams)} teams cannot make {count} pools.")
    lap = 2 * count
    return tuple(
        tuple(team for i, team in enumerate(teams) if i % lap in (pool, lap - 1 - pool))
        for pool in range(count)
    )


def round_robin(
    teams: Sequence[int],
    *,
    cycles: int = 1,
    played: Sequence[TeamRound] = (),
    pins: Mapping[int, int] | None = None,
    seed: int = 0,
) -> tuple[TeamRound, ...]:
    """The rounds still needed for every team to meet every other `cycles` times.

    Home and away alternate between cycles. `played` may name teams that have left. `pins` maps a team to a
    table number. The result is empty when nothing is left to play.
    """
    return pool_round_robin([teams], cycles=cycles, played=played, pins=pins, seed=seed)


def pool_round_robin(
    pools: Sequence[Sequence[int]],
    *,
    cycles: int = 1,
    played: Sequence[TeamRound] = (),
    pins: Mapping[int, int] | None = None,
    seed: int = 0,
) -> tuple[TeamRound, ...]:
    """As `round_robin`, within each pool, side by side. A team whose pool has finished gets no bye."""
    check_teams(team for pool in pools for team in pool)
    if not 1 <= cycles <= MAX_CYCLES:
        raise SeatingError(f"Teams can meet from 1 to {MAX_CYCLES} times each.")
    if cycles * sum(len(pool) * (len(pool) - 1) // 2 for pool in pools) > MAX_MATCHES:
        raise SeatingError(f"That would be more than {MAX_MATCHES:,} matches; use pools or fewer meetings.")
    rng = Random(seed)
    schedules = [_remaining(pool, cycles, played, rng) for pool in pools]
    visits = Counter((team, p.table) for round_ in played for p in round_.pairings for team in p.teams)
    rounds = []
    for by_pool in zip_longest(*schedules, fillvalue=()):
        pairs = [pair for matches in by_pool for pair in matches]
        rng.shuffle(pairs)
        pairings = assign_tables(pairs, pins or {}, visits)
        visits.update((team, pairing.table) for pairing in pairings for team in pairing.teams)
        busy = {team for pair in pairs for team in pair}
        active = (team for pool, matches in zip(pools, by_pool, strict=True) if matches for team in pool)
        rounds.append(TeamRound(pairings, tuple(team for team in active if team not in busy)))
    return tuple(rounds)


def _circle(teams: Sequence[int], cycles: int) -> list[list[Pair]]:
    """The circle method, turned so that teams alternate between home and away as far as they can."""
    ring = len(teams) - 1 + len(teams) % 2
    rounds = []
    for r in range(ring):
        pairs = [(teams[(r + k) % ring], teams[(r - k) % ring]) for k in range(1, ring // 2 + 1)]
        pairs = [(a, b) if k % 2 else (b, a) for k, (a, b) in enumerate(pairs)]
        if ring < len(teams):
            pairs.append((teams[-1], teams[r]) if r % 2 else (teams[r], teams[-1]))
        rounds.append(pairs)
    return [
        [(b, a) if cycle % 2 else (a, b) for a, b in pairs] for cycle in range(cycles) for pairs in rounds
    ]


def _remaining(
    teams: Sequence[int], cycles: int, played: Sequence[TeamRound], rng: Random
) -> list[list[Pair]]:
    met = times_met(played)
    hosted = Counter(pairing.teams for round_ in played for pairing in round_.pairings)
    rounds = []
    for pairs in _circle(teams, cycles):
        left = []
        for a, b in pairs:
            if met[frozenset((a, b))]:
                met[frozenset((a, b))] -= 1
                continue
            home, away = (b, a) if hosted[a, b] > hosted[b, a] else (a, b)
            hosted[home, away] += 1
            left.append((home, away))
        if left:
            rounds.append(left)
    matches = [pair for pairs in rounds for pair in pairs]
    if not matches:
        return []
    to_play = Counter(team for pair in matches for team in pair)
    fewest = max(*to_play.values(), -(-len(matches) // (len(to_play) // 2)))
    for count in range(fewest, min(len(rounds), fewest + 3)):
        if packed := pack(matches, count, rng, start=rounds):
            rounds = packed
            break
    if cycles == 1:
        # A late team's extra matches leave some rounds nearly empty. They go last, so that few teams wait.
        rounds.sort(key=len, reverse=True)
    # A team that has just arrived should not begin by sitting out.
    known = {team for round_ in played for team in (*round_.seated, *round_.byes)}
    if known and (new := set(teams) - known):
        first = max(rounds, key=lambda pairs: sum(team in new for pair in pairs for team in pair))
        rounds.insert(0, rounds.pop(rounds.index(first)))
    return rounds


def pack(
    matches: Sequence[Pair], count: int, rng: Random, start: Sequence[Sequence[Pair]]
) -> list[list[Pair]] | None:
    """Fit the matches into `count` rounds, or None if a bounded search cannot.

    The fullest rounds of `start` are kept. Each other match goes into a round in which at least one of its
    teams is free. A match that is in its way is taken out, and waits to be placed again.
    """
    fullest = sorted(sorted(range(len(start)), key=lambda r: -len(start[r]))[:count])
    rounds = [{team: pair for pair in start[r] for team in pair} for r in fullest]
    waiting = [pair for r, pairs in enumerate(start) if r not in fullest for pair in pairs]
    free = {
        team: {r for r, busy in enumerate(rounds) if team not in busy}
        for team in {team for pair in matches for team in pair}
    }
    for _ in range(min(100_000, 2000 + 100 * len(matches))):
        if not waiting:
            return [list(dict.fromkeys(busy.values())) for busy in rounds if busy]
        a, b = pair = waiting.pop(rng.randrange(len(waiting)))
        r = rng.choice(sorted(free[a] & free[b] or free[a] | free[b]))
        if evicted := rounds[r].get(a) or rounds[r].get(b):
            waiting.append(evicted)
            for team in evicted:
                del rounds[r][team]
                free[team].add(r)
        for team in pair:
            rounds[r][team] = pair
            free[team].remove(r)
    return None
