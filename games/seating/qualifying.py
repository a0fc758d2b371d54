"""From a stage's standings to the next stage's seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from games.seating.values import SeatingError, check_distinct


@dataclass(frozen=True)
class Cut:
    """Who is `through` for certain. If there is a tie for the last places, the `tied` share `places`."""

    through: tuple[int, ...]
    tied: tuple[int, ...] = ()
    places: int = 0


def by_lot(seed: int, one: int) -> float:
    """A key that orders those who are level, the same each time it is asked."""
    return Random(f"{seed} {one}").random()


def cut(ranked: Sequence[tuple[int, int]], places: int) -> Cut:
    """Take the top `places` of (rank, id) rows, in which those who are level share a rank."""
    if not 1 <= places <= len(ranked):
        raise SeatingError(f"The top {places} cannot go through when {len(ranked)} are ranked.")
    rows = sorted(ranked, key=lambda row: row[0])
    last = rows[places - 1][0]
    if places == len(rows) or rows[places][0] != last:
        return Cut(tuple(one for _, one in rows[:places]))
    through = tuple(one for rank, one in rows if rank < last)
    return Cut(through, tuple(one for rank, one in rows if rank == last), places - len(through))


def pair_off(players: Sequence[int], *, balanced: bool = True) -> tuple[tuple[int, int], ...]:
    """Teams in seed order from players best first: first with last if `balanced`, else first with second."""
    check_distinct(players, "player")
    if len(players) < 4 or len(players) % 2:
        raise SeatingError(f"Pairing off needs an even number of players, 4 or more, not {len(players)}.")
    if balanced:
        return tuple((players[i], players[-1 - i]) for i in range(len(players) // 2))
    return tuple(zip(players[::2], players[1::2], strict=True))
