from itertools import combinations
from random import Random

import pytest

from games.seating import designs
from games.seating.design_search import exact


@pytest.mark.parametrize("size", designs.stored()["perfect"])
def test_nobody_meets_twice_in_a_perfect_design(size):
    players, rounds = map(int, size.split("x"))
    design = designs.stored()["perfect"][size]
    assert [sorted(order) for order in design] == [list(range(players))] * rounds
    tables = [sorted(order[i : i + 4]) for order in design for i in range(0, players, 4)]
    assert len({pair for table in tables for pair in combinations(table, 2)}) == 6 * len(tables)


def test_the_search_finds_the_stored_designs_again():
    stored = designs.stored()
    assert exact.whist(9, Random(9)) == stored["whist"]["9x9"]
    assert exact.whist(16, Random(16)) == stored["whist"]["16x15"]
    assert exact.perfect(24, Random(24)) == stored["perfect"]["24x7"]
    assert exact.doubled(exact.affine_plane(), Random(32)) == stored["perfect"]["32x10"]
