import random

import numpy as np
import pytest

from games.standings import ratings
from games.standings.ratings import Evidence, RatedGame, game_length, rate, worth_of_each

#: Of a hand's points, these average 1.5, as at a real card night.
POINTS = (1,) * 12 + (2,) * 7 + (4,)
#: How much a point of planted skill tilts each hand, so that it is worth about a point in a game to 10.
TILT = 0.032


def rated(games):
    return rate(Evidence(games))


def play_out(rng, edge, *, target=10, hands=None):
    scores, played = [0, 0], 0
    while played < hands if hands else max(scores) < target:
        scores[rng.random() >= 0.5 + TILT * edge] += rng.choice(POINTS)
        played += 1
    return scores


def simulate(seed, *, players=24, rounds=50, spread=0.7, lengths=((10, None),)):
    """Planted skills, and the games of a club that draws for partners and plays hand by hand."""
    rng = random.Random(seed)
    skill = np.array([rng.gauss(0, spread) for _ in range(players)])
    planted, games = skill.tolist(), []
    for number in range(rounds):
        target, hands = lengths[number % len(lengths)]
        order = rng.sample(range(players), players)
        for a, b, c, d in zip(*[iter(order)] * 4, strict=True):
            scores = play_out(
                rng, planted[a] + planted[b] - planted[c] - planted[d], target=target, hands=hands
            )
            games.append(RatedGame([(a, b), (c, d)], scores, game_length(target, hands, scores, bell=False)))
    return skill - skill.mean(), games


def trial(clubs, **options):
    """The mean rank correlation with planted skill, and the share of intervals that hold it."""
    correlations, covered = [], []
    for seed in range(clubs):
        skill, games = simulate(seed, **options)
        found = sorted(rated(games))
        ranks = np.argsort(np.argsort([skill, [rating.worth for rating in found]]))
        correlations.append(np.corrcoef(ranks)[0, 1])
        covered += [rating.low <= true <= rating.high for rating, true in zip(found, skill, strict=True)]
    return np.mean(correlations), np.mean(covered)


def test_the_simulation_plants_points_of_margin():
    rng = random.Random(1)
    margins = [one - other for one, other in (play_out(rng, 2) for _ in range(10_000))]
    assert np.mean(margins) == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize(
    ("options", "least"),
    [
        ({"rounds": 50}, 0.5),
        ({"rounds": 200}, 0.75),
        ({"rounds": 200, "spread": 0.35}, 0.55),
        ({"rounds": 100, "spread": 1.0}, 0.75),
        ({"rounds": 50, "lengths": ((5, None), (None, 8), (21, None))}, 0.5),
    ],
)
def test_planted_skill_is_recovered_and_intervals_cover_about_80_percent(options, least):
    correlation, coverage = trial(60, **options)
    assert correlation > least
    assert 0.75 < coverage < 0.85


def test_one_game_gives_the_ridge_solution():
    found = rated([RatedGame([(1,), (2,)], (10, 4))])
    assert [rating.worth for rating in found] == pytest.approx([6 / 82, -6 / 82])


def test_a_game_twice_as_long_counts_as_two():
    long = rated([RatedGame([(1,), (2,)], (20, 8), 2)])
    two = rated([RatedGame([(1,), (2,)], (10, 4))] * 2)
    assert long[0].worth == pytest.approx(two[0].worth)


def test_the_order_of_games_and_of_seats_does_not_matter():
    _, games = simulate(1, rounds=10)
    turned = [RatedGame([side[::-1] for side in game.sides[::-1]], game.scores[::-1]) for game in games]
    random.Random(2).shuffle(turned)
    for one, other in zip(rated(games), rated(turned), strict=True):
        assert one.players == other.players
        assert one[1:] == pytest.approx(other[1:])


def test_a_strong_partner_is_allowed_for():
    # 2 and 3 do equally well beside 1, and 1 wins with either; 3 is just given more games beside 1.
    games = [RatedGame([(1, 2), (3, 4)], (10, 2))] * 100 + [RatedGame([(1, 3), (2, 4)], (10, 2))] * 900
    worth = {rating.players[0]: rating.worth for rating in rated(games)}
    assert worth[1] > 3
    assert abs(worth[3] - worth[2]) < 2 < worth[1] - worth[3]


def test_partners_who_never_play_apart_are_rated_as_a_team():
    games = [RatedGame([(1, 2), (3, 4)], (10, 5)), RatedGame([(2, 1), (3, 5)], (10, 7))]
    found = rated(games)
    assert sorted(rating.players for rating in found) == [(1, 2), (3,), (4,), (5,)]
    assert sum(rating.worth for rating in found) == pytest.approx(0)
    apart = rated([*games, RatedGame([(1, 3), (2, 4)], (10, 5))])
    assert all(len(rating.players) == 1 for rating in apart)


@pytest.mark.parametrize(("games", "provisional"), [(49, True), (50, False)])
def test_provisional_below_50_games(games, provisional):
    assert rated([RatedGame([(1,), (2,)], (10, 4))] * games)[0].provisional is provisional


def test_three_sides_are_rated():
    assert [rating.players for rating in rated([RatedGame([(1,), (2,), (3,)], (4, 10, 7))])] == [
        (2,),
        (3,),
        (1,),
    ]


def test_past_the_limit_the_least_active_are_not_rated(monkeypatch):
    monkeypatch.setattr(ratings, "MOST_RATED", 3)
    games = [RatedGame([(1,), (2,)], (10, 4))] * 3 + [RatedGame([(3,), (4,)], (10, 4))]
    assert [rating.players for rating in rated(games)] == [(1,), (2,)]


def test_no_games_no_ratings():
    assert rated([]) == []


@pytest.mark.parametrize(
    ("target", "limit", "scores", "bell", "length"),
    [
        (10, None, (12, 3), False, 1),
        (15, None, (15, 3), False, 1.5),
        (None, 21, (20, 11), False, 2),
        (10, None, (5, 3), True, 0.5),
        (None, 12, (5, 3), True, 0.5),
        (None, None, (0, 0), True, 1 / 10.5),
    ],
)
def test_game_length(target, limit, scores, bell, length):
    assert game_length(target, limit, scores, bell=bell) == pytest.approx(length)


def test_equal_ratings_have_no_noise_that_could_round_them_apart():
    """Each of two fixed pairs' players is worth the sum of the margins over 80 + 4 * games."""
    for games in range(1, 30):
        evidence = Evidence([RatedGame([(1, 2), (3, 4)], [(80 + 4 * games) / 8 / games, 0])] * games)
        assert worth_of_each(evidence) == {1: 0.125, 2: 0.125, 3: -0.125, 4: -0.125}
        assert [rating.worth for rating in rate(evidence)] == [0.25, -0.25]
