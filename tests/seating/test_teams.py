from collections import Counter
from itertools import combinations
from random import Random

import pytest

from games.seating import (
    Pairing,
    SeatingError,
    TeamRound,
    pool_round_robin,
    round_robin,
    split_pools,
    swiss_round,
)
from tests.seating.counting import assert_fair_byes


def met(rounds):
    return Counter(frozenset(pairing.teams) for round_ in rounds for pairing in round_.pairings)


def every_pair(teams, times=1):
    return dict.fromkeys(map(frozenset, combinations(teams, 2)), times)


def assert_each_once(round_, teams):
    assert sorted([*round_.seated, *round_.byes]) == sorted(teams)
    assert len({pairing.table for pairing in round_.pairings}) == len(round_.pairings)


@pytest.mark.parametrize("size", range(2, 22))
def test_a_round_robin_has_every_match_once_in_the_fewest_rounds(size):
    rounds = round_robin(range(size))
    assert met(rounds) == every_pair(range(size))
    assert len(rounds) == size - 1 + size % 2
    for round_ in rounds:
        assert_each_once(round_, range(size))
    assert_fair_byes(rounds, range(size))
    at_home = Counter(pairing.teams[0] for round_ in rounds for pairing in round_.pairings)
    assert {at_home[team] for team in range(size)} <= {(size - 1) // 2, size // 2}
    visits = Counter((team, p.table) for round_ in rounds for p in round_.pairings for team in p.teams)
    assert max(visits.values()) <= 3


def test_a_double_round_robin_is_home_and_away():
    rounds = round_robin(range(7), cycles=2)
    assert met(rounds[:7]) == met(rounds[7:]) == every_pair(range(7))
    assert len({pairing.teams for round_ in rounds for pairing in round_.pairings}) == 42


def test_pools_are_even_in_strength_and_play_side_by_side():
    pools = split_pools(range(1, 10), 2)
    assert pools == ((1, 4, 5, 8, 9), (2, 3, 6, 7))
    rounds = pool_round_robin(pools)
    assert met(rounds) == every_pair(pools[0]) | every_pair(pools[1])
    assert sorted(team for round_ in rounds for team in round_.byes) == list(pools[0])


def test_a_pinned_team_keeps_its_table():
    for round_ in (*round_robin(range(8), pins={3: 2}), swiss_round(range(8), pins={3: 2})):
        assert [pairing.table for pairing in round_.pairings if 3 in pairing.teams] == [2]


def test_replanning_an_unchanged_round_robin_keeps_its_matches():
    rounds = round_robin(range(9), cycles=2)
    rest = round_robin(range(9), cycles=2, played=rounds[:4])
    assert [met([round_]) for round_ in rest] == [met([round_]) for round_ in rounds[4:]]
    assert round_robin(range(9), cycles=2, played=rounds) == ()


@pytest.mark.parametrize("seed", range(40))
def test_a_round_robin_is_finished_around_arrivals_and_departures(seed):
    rng = Random(seed)
    size, cycles = rng.randint(4, 16), rng.randint(1, 2)
    played = round_robin(range(size), cycles=cycles)[: rng.randint(1, size - 2)]
    teams = rng.sample(range(size), size - rng.randint(0, 1)) + [99] * rng.randint(0, 1)
    rest = round_robin(teams, cycles=cycles, played=played)
    assert {pair: n for pair, n in met(played + rest).items() if pair <= set(teams)} == every_pair(
        teams, cycles
    )
    for round_ in rest:
        assert_each_once(round_, teams)
    assert 99 not in rest[0].byes
    busiest = max(Counter(team for round_ in rest for team in round_.seated).values())
    assert len(rest) <= max(busiest + 1, -(-met(rest).total() // (len(teams) // 2)))


def test_swiss_pairs_like_scores_with_the_leaders_at_table_one():
    first = TeamRound((Pairing(1, (1, 2)), Pairing(2, (3, 4))), (5,))
    round_ = swiss_round([1, 3, 5, 2, 4], scores={1: 1, 3: 1, 5: 1}, played=[first])
    assert round_ == TeamRound((Pairing(1, (1, 3)), Pairing(2, (5, 2))), (4,))


def play_swiss(size, rounds, seed):
    rng, wins, played = Random(seed), Counter(), []
    for left in reversed(range(rounds)):
        teams = sorted(range(size), key=lambda team: -wins[team])
        round_ = swiss_round(teams, scores=wins, played=played, seed=seed, rounds_to_come=left)
        assert_each_once(round_, teams)
        wins.update([*(rng.choice(pairing.teams) for pairing in round_.pairings), *round_.byes])
        played.append(round_)
    assert_fair_byes(played, range(size))
    return played


@pytest.mark.parametrize(
    ("size", "rounds"), [(2, 1), (5, 5), (6, 4), (6, 5), (7, 7), (10, 9), (13, 12), (41, 8)]
)
def test_swiss_has_no_rematch_while_one_can_be_avoided(size, rounds):
    for seed in range(80 // size):
        assert set(met(play_swiss(size, rounds, seed)).values()) == {1}


def test_swiss_spreads_rematches_once_everyone_has_met():
    assert met(play_swiss(4, 6, 0)) == every_pair(range(4), 2)


def test_a_late_team_does_not_get_the_swiss_bye():
    played = play_swiss(6, 2, 0)
    assert swiss_round(range(7), played=played).byes == (5,)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: round_robin([1]), "At least 2 teams"),
        (lambda: swiss_round([1, 2, 2]), "listed twice"),
        (lambda: swiss_round(range(201)), "At most 200"),
        (lambda: round_robin(range(4), cycles=0), "from 1 to 20 times"),
        (lambda: round_robin(range(200), cycles=2), "20,000 matches"),
        (lambda: split_pools(range(5), 3), "cannot make 3 pools"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(ask, words):
    with pytest.raises(SeatingError, match=words):
        ask()
