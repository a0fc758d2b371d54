"""Who meets whom when two squads play on several tables at once."""

from typing import NamedTuple


class Slot(NamedTuple):
    """One game of the match. Everything counts from 1, and the home pair at a table has its number."""

    number: int
    round: int
    table: int
    away_pair: int


def slots(length: int, tables: int) -> list[Slot]:
    """The home pairs stay put, and the away pairs move round so as to meet each of them equally often.

    Where the rounds divide evenly, two pairs play all their games against each other before moving.
    """
    rounds = length // tables
    stay = rounds // tables if rounds % tables == 0 else 1
    return [
        Slot(round_ * tables + table + 1, round_ + 1, table + 1, (table + round_ // stay) % tables + 1)
        for round_ in range(rounds)
        for table in range(tables)
    ]
