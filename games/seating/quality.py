"""Figures that say how good a chart is, and what changed between two."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from games.seating.chart import pairs_at
from games.seating.values import Round


@dataclass(frozen=True)
class Quality:
    fewest_byes: int
    most_byes: int
    repeat_partners: int
    most_times_opposed: int
    repeat_meetings: int


@dataclass(frozen=True)
class Move:
    """`round` counts from 0 within the plans compared. A table of None is a bye, or not being there."""

    round: int
    player: int
    old_table: int | None
    new_table: int | None


def measure(rounds: Sequence[Round]) -> Quality:
    """A repeat is each time that two people partner, or share a table, after their first."""
    partners: Counter[frozenset[int]] = Counter()
    opponents: Counter[frozenset[int]] = Counter()
    for table in (table for round_ in rounds for table in round_.tables):
        for a, b, together in pairs_at(table.seats):
            (partners if together else opponents)[frozenset((a, b))] += 1
    meetings = partners + opponents
    byes = Counter({player: 0 for round_ in rounds for player in round_.seated})
    byes.update(player for round_ in rounds for player in round_.byes)
    return Quality(
        fewest_byes=min(byes.values(), default=0),
        most_byes=max(byes.values(), default=0),
        repeat_partners=partners.total() - len(partners),
        most_times_opposed=max(opponents.values(), default=0),
        repeat_meetings=meetings.total() - len(meetings),
    )


def fewest_repeat_meetings(players: int, rounds: int) -> int:
    """The night's meetings less the number of pairs. No chart has fewer repeats, and some need more."""
    return max(0, 6 * (players // 4) * rounds - comb(players, 2))


def moves(old: Sequence[Round], new: Sequence[Round]) -> tuple[Move, ...]:
    """Everyone in the new plan whose table or partner differs from the old plan's, round by round."""

    def places(round_: Round) -> dict[int, tuple[int, int]]:
        return {one: (t.number, t.seats[i - 2]) for t in round_.tables for i, one in enumerate(t.seats)}

    found = []
    for index, (before, after) in enumerate(zip(old, new, strict=False)):
        was, now = places(before), places(after)
        for player in sorted((*after.seated, *after.byes)):
            if was.get(player) != now.get(player):
                found.append(Move(index, player, was.get(player, (None,))[0], now.get(player, (None,))[0]))
    return tuple(found)
