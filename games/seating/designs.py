"""Charts that a short search would not find: stored ones, and one family built on demand.

A design is a list of rounds, each listing the seated players from 0, four to a table.
"""

import json
from functools import cache
from itertools import combinations
from math import gcd
from pathlib import Path
from random import Random

Design = list[list[int]]
STORE = Path(__file__).with_name("designs.json")


@cache
def stored() -> dict[str, dict[str, Design]]:
    """By kind (`whist`, `perfect` or `best`), then by size as in "24x8"."""
    kinds: dict[str, dict[str, Design]] = json.loads(STORE.read_text(encoding="utf-8"))
    return kinds


def _find(kind: str, players: int) -> list[Design]:
    return [design for size, design in stored()[kind].items() if size.startswith(f"{players}x")]


def is_stored(players: int, rounds: int) -> bool:
    return any(f"{players}x{rounds}" in designs for designs in stored().values())


def starts(players: int, rounds: int, rng: Random) -> list[Design]:
    """Designs worth starting from. One may have too few rounds, and the caller shares out the byes."""
    seats = players - players % 4
    found = [design[:rounds] for design in _find("best", players) if abs(len(design) - rounds) <= 1]
    for whist in _find("whist", players):
        if rounds >= len(whist) // 2:
            tries = 1 if rounds >= len(whist) else 12
            found += [rng.sample(whist, min(rounds, len(whist))) for _ in range(tries)]
    perfect = _find("perfect", seats)
    if players % 4 == 3:
        # Take one player out of a larger design, and that player's table becomes the byes.
        perfect += [
            [_without(order, players) for order in design] for design in _find("perfect", players + 1)
        ]
    if seats >= 20 and not any(len(design) >= rounds for design in perfect):
        perfect.append(_shifted_columns(seats // 4, rounds, rng))
    return found + [design[:rounds] for design in perfect if 3 * len(design) >= 2 * rounds]


def _without(order: list[int], player: int) -> list[int]:
    start = order.index(player) // 4 * 4
    return order[:start] + order[start + 4 :]


def _shifted_columns(tables: int, rounds: int, rng: Random) -> Design:
    """Four columns of players, each moved on by its own number of tables in each round.

    Nobody meets twice so long as no two columns are the same distance apart twice.
    """
    if gcd(tables, 6) == 1 or tables > 3 * rounds:
        shifts = [(0, r, 2 * r, 3 * r) for r in range(min(rounds, tables))]
    else:
        shifts = _search_shifts(tables, rounds, rng)
    design = []
    for r, shift in enumerate(shifts):
        columns = ((0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))[r % 3]
        design.append([c * tables + (table + shift[c]) % tables for table in range(tables) for c in columns])
    return design


def _search_shifts(tables: int, rounds: int, rng: Random) -> list[tuple[int, int, int, int]]:
    """Add rounds while one fits, and take a random one out whenever none does."""

    def gaps(shift: tuple[int, ...]) -> list[int]:
        return [(b - a) % tables for a, b in combinations(shift, 2)]

    chosen: list[tuple[int, int, int, int]] = []
    best = chosen[:]
    free = [set(range(tables)) for _ in range(6)]
    for _ in range(3000):
        if len(best) >= min(rounds, tables):
            break
        bs, cs, ds = (rng.sample(sorted(gap), len(gap)) for gap in free[:3])
        fits = (
            (0, b, c, d)
            for b in bs
            for c in cs
            if (c - b) % tables in free[3]
            for d in ds
            if (d - b) % tables in free[4] and (d - c) % tables in free[5]
        )
        if shift := next(fits, None):
            chosen.append(shift)
            for unused, gap in zip(free, gaps(shift), strict=True):
                unused.remove(gap)
            best = max(best, chosen[:], key=len)
        else:
            for _ in range(min(2, len(chosen))):
                for unused, gap in zip(free, gaps(chosen.pop(rng.randrange(len(chosen)))), strict=True):
                    unused.add(gap)
    return best
