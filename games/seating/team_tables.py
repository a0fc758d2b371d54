"""Give matches between fixed teams their tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from games.seating.values import Pairing, SeatingError, TeamRound

Pair = tuple[int, int]


def times_met(played: Iterable[TeamRound]) -> Counter[frozenset[int]]:
    return Counter(frozenset(pairing.teams) for round_ in played for pairing in round_.pairings)


def assign_tables(
    pairs: Sequence[Pair], pins: Mapping[int, int], visits: Counter[tuple[int, int]] | None = None
) -> tuple[Pairing, ...]:
    """Give each match a table. A pinned team gets its own table, unless an earlier match has taken it.

    If both teams are pinned, the lower table wins. The other matches take the free tables in order. If
    `visits` counts the games so far by (team, table), they go to the tables that they have used least.
    """
    if min(pins.values(), default=1) < 1:
        raise SeatingError("Tables are numbered from 1.")
    tables: dict[int, Pair] = {}
    free = []
    for pair in pairs:
        if wanted := [pins[team] for team in pair if team in pins and pins[team] not in tables]:
            tables[min(wanted)] = pair
        else:
            free.append(pair)
    numbers = [number for number in range(1, len(pairs) + 1) if number not in tables][: len(free)]
    if visits is not None:
        _spread(free, numbers, visits)
    tables.update(zip(numbers, free, strict=True))
    return tuple(Pairing(number, tables[number]) for number in sorted(tables))


def _spread(pairs: list[Pair], numbers: Sequence[int], visits: Counter[tuple[int, int]]) -> None:
    def repeat_visits(pair: Pair, number: int) -> int:
        return visits.get((pair[0], number), 0) ** 2 + visits.get((pair[1], number), 0) ** 2

    # Looking only a few tables along keeps 200 teams quick, and covers every table of a usual field.
    for _ in range(3 if len(pairs) <= 25 else 1):
        for i, here in enumerate(numbers):
            for j, there in enumerate(numbers[i + 1 : i + 16], i + 1):
                now = repeat_visits(pairs[i], here) + repeat_visits(pairs[j], there)
                if repeat_visits(pairs[i], there) + repeat_visits(pairs[j], here) < now:
                    pairs[i], pairs[j] = pairs[j], pairs[i]
