from collections import Counter
from itertools import combinations, pairwise
from math import comb

import pytest

from games.seating import Quality, Round, SeatingError, Table, measure, plan_rotation
from tests.depth import sampled
from tests.seating.counting import (
    assert_everyone_once,
    assert_fair_byes,
    meetings,
    opponents,
    partners,
    repeats,
)

# Players, rounds, most times as opponents, most repeat meetings.
PROMISED = [
    (8, 7, 2, 56), (12, 11, 2, 132), (16, 15, 2, 240), (10, 10, 3, 76), (13, 8, 2, 67), (16, 5, 1, 0),
    (16, 8, 2, 73), (20, 8, 2, 51), (24, 8, 2, 18), (28, 8, 1, 0), (32, 10, 1, 0), (40, 8, 1, 0),
    (400, 10, 1, 0),
]  # fmt: skip


def chart(players, rounds, **options):
    everyone = range(1, players + 1)
    plan = plan_rotation(everyone, rounds, **options)
    assert len(plan) == rounds
    for round_ in plan:
        assert_everyone_once(round_, everyone)
    assert_fair_byes(plan, everyone)
    return plan


@pytest.mark.parametrize(("players", "rounds", "opposed", "repeated"), PROMISED)
def test_the_promised_figures_hold_for_any_seed(players, rounds, opposed, repeated):
    for seed in (0, -7, 10**30, *sampled(range(1, 400 // players), every=8)):
        plan = chart(players, rounds, seed=seed)
        assert repeats(partners(plan)) == 0
        assert max(opponents(plan).values()) <= opposed
        assert repeats(meetings(plan)) <= repeated


@pytest.mark.parametrize("players", [n for n in range(4, 37) if n % 4 < 2])
def test_a_full_rotation_partners_everyone_once_and_opposes_them_twice(players):
    plan = chart(players, players - 1 + players % 4, seed=players)
    pairs = [frozenset(pair) for pair in combinations(range(1, players + 1), 2)]
    assert partners(plan) == dict.fromkeys(pairs, 1)
    assert opponents(plan) == dict.fromkeys(pairs, 2)


def test_ten_players_in_ten_rounds_each_sit_out_twice_and_have_eight_partners():
    plan = chart(10, 10)
    assert set(Counter(player for round_ in plan for player in round_.byes).values()) == {2}
    assert set(Counter(player for pair in partners(plan) for player in pair).values()) == {8}


@pytest.mark.parametrize("players", sampled([*range(7, 19), *range(31, 46), 58, 79, 203], every=3))
def test_eight_rounds_come_within_one_of_the_counting_bound(players):
    plan = chart(players, 8, seed=3)
    assert repeats(partners(plan)) == max(0, players // 4 * 16 - comb(players, 2))
    assert repeats(meetings(plan)) <= max(0, players // 4 * 48 - comb(players, 2)) + 1


@pytest.mark.parametrize("players", sampled([6, 7, 10, 11, 14, 22, 15, 37], every=3))
def test_no_partner_is_repeated_until_one_must_be(players):
    possible = comb(players, 2) // (players // 4 * 2)
    plan = chart(players, possible + 2, effort=0.4)
    assert repeats(partners(plan[:possible])) == 0
    assert max(partners(plan).values()) == 2


def test_a_second_rotation_is_as_even_as_the_first():
    plan = chart(8, 14)
    assert set(partners(plan).values()) == {2}
    assert set(opponents(plan).values()) == {4}


@pytest.mark.parametrize(("players", "rounds"), [(9, 14), (10, 12), (11, 9), (15, 12)])
def test_nobody_sits_out_twice_running(players, rounds):
    plan = chart(players, rounds, effort=0.2)
    assert not any(set(first.byes) & set(second.byes) for first, second in pairwise(plan))


@pytest.mark.parametrize("players", [14, 16, 120])
def test_a_seed_gives_its_own_chart_every_time(players):
    assert chart(players, 6, seed=1) == chart(players, 6, seed=1) != chart(players, 6, seed=2)


@pytest.mark.parametrize(
    ("players", "rounds", "options", "words"),
    [
        (range(3), 8, {}, "three-handed game"),
        (range(0), 8, {}, "At least 4 players"),
        (range(401), 8, {}, "At most 400"),
        (range(8), 0, {}, "from 1 to 50"),
        (range(8), 51, {}, "from 1 to 50"),
        ([1, 2, 3, 3], 1, {}, "listed twice"),
        (range(8), 3, {"pins": dict.fromkeys(range(5), 1)}, "5 players are pinned"),
        (range(8), 3, {"pins": {0: 1, 1: 2, 2: 3}}, "only 2 are in play"),
        (range(8), 3, {"pins": {0: 0}}, "numbered from 1"),
        (range(4), 3, {"apart": [(0, 1), (0, 2), (0, 3)]}, "cannot all be kept apart"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(players, rounds, options, words):
    with pytest.raises(SeatingError, match=words):
        plan_rotation(players, rounds, **options)


def test_measure_counts_each_time_after_the_first():
    rounds = [Round((Table(1, seats),), (bye,)) for seats, bye in [((1, 2, 3, 4), 5), ((1, 2, 3, 5), 4)]]
    assert measure(rounds) == Quality(
        fewest_byes=0, most_byes=1, repeat_partners=1, most_times_opposed=2, repeat_meetings=3
    )
