"""Charts counted afresh, with none of the code under test."""

from collections import Counter
from itertools import combinations


def partners(rounds):
    return Counter(frozenset(t.seats[i::2]) for r in rounds for t in r.tables for i in (0, 1))


def opponents(rounds):
    return Counter(
        frozenset((t.seats[i - 1], t.seats[i])) for r in rounds for t in r.tables for i in range(4)
    )


def meetings(rounds):
    return Counter(frozenset(pair) for r in rounds for t in r.tables for pair in combinations(t.seats, 2))


def repeats(counts):
    return counts.total() - len(counts)


def table_of(round_, player):
    return next((table.number for table in round_.tables if player in table.seats), None)


def assert_everyone_once(round_, players):
    assert sorted([*(p for table in round_.tables for p in table.seats), *round_.byes]) == sorted(players)
    assert [len(table.seats) for table in round_.tables] == [4] * (len(players) // 4)
    assert len({table.number for table in round_.tables}) == len(round_.tables)


def assert_fair_byes(rounds, players):
    """After every round, so that a night cut short is fair too."""
    byes = Counter()
    for round_ in rounds:
        byes.update(round_.byes)
        counts = [byes[player] for player in players]
        assert max(counts) - min(counts) <= 1
