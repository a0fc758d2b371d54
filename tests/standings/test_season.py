from random import Random

import pytest

from games.standings import Meeting, Options, Side, Totals
from games.standings.matches import MatchScore
from games.standings.season import SCHEMES, Scoring, SeasonNight, SeasonTables


def scored(points, games=1, **more):
    return Totals(games=games, points_for=points, **more)


def tables(nights, criteria=("points",), **scoring):
    nights = [night if isinstance(night, SeasonNight) else SeasonNight(night) for night in nights]
    everyone = sorted({one for night in nights for one in night.totals})
    return SeasonTables(nights, Scoring(**scoring), Options(criteria=criteria), everyone)


def summary(lines):
    return [(line.row.competitor, line.row.rank, line.row.figure) for line in lines]


def test_only_the_best_nights_count_and_the_rest_are_marked():
    nights = [{1: scored(5), 2: scored(9)}, {1: scored(8)}, {1: scored(7), 2: scored(7)}]
    first, second = tables(nights, best_nights=2).table()
    assert summary([first, second]) == [(2, 1, 16), (1, 2, 15)]
    assert second.cells == {0: (5, True), 1: (8, False), 2: (7, False)}
    assert first.cells == {0: (9, False), 2: (7, False)}


def test_those_short_of_nights_are_below_the_line_whatever_they_scored():
    nights = [{1: scored(1), 2: scored(50), 3: scored(60)}, {1: scored(1), 2: scored(50)}, {1: scored(1)}]
    lines = tables(nights, min_nights=3).table()
    assert summary(lines) == [(1, 1, 3), (2, None, 100), (3, None, 60)]
    assert [line.needs for line in lines] == [0, 1, 2]


def test_movement_is_since_the_night_before_and_a_newcomer_has_none():
    lines = tables([{1: scored(9), 2: scored(5)}, {2: scored(9), 3: scored(10)}]).table()
    assert [(line.row.competitor, line.moved) for line in lines] == [(2, 1), (3, None), (1, -2)]
    assert [line.is_new for line in lines] == [False, True, False]


def test_an_average_per_game_weighs_each_night_by_its_games():
    nights = [
        {1: scored(10, games=1)},
        {1: scored(20, games=4)},
        {1: Totals(forfeit_wins=1, forfeit_points=10)},
    ]
    assert summary(tables(nights, scheme="game_average").table()) == [(1, 1, 6)]
    assert summary(tables(nights, scheme="night_average").table()) == [(1, 1, 15)]


@pytest.mark.parametrize(
    ("scale", "expected"), [((), [5, 3.5, 3.5, 2, 1]), ((10, 7, 4, 1), [10, 5.5, 5.5, 1, 1]), ((3,), [3] * 5)]
)
def test_those_who_share_a_placing_share_its_points(scale, expected):
    night = SeasonNight({one: scored(1) for one in range(5)}, ranks=dict(enumerate([1, 2, 2, 4, 5])))
    lines = tables([night], scheme="placings", placing_points=scale).table()
    assert [line.row.figure for line in lines] == expected


def test_thirds_that_add_up_to_a_whole_are_level_with_it():
    nights = [{1: scored(3, bye_points=1 / 3), 2: scored(points)} for points in (3, 3, 4)]
    assert summary(tables(nights).table()) == [(1, 1, 10), (2, 1, 10)]


def test_a_tie_is_broken_by_the_events_own_tie_breaks_which_say_so():
    game = Meeting((Side((1,), 4, False), Side((2,), 10, True)))
    nights = [
        SeasonNight({1: scored(4), 2: scored(10)}, meetings=lambda _: [game]),
        SeasonNight({1: scored(6)}),
    ]
    assert summary(tables(nights).table()) == [(1, 1, 10), (2, 1, 10)]
    lines = tables(nights, criteria=("points", "head_to_head")).table()
    assert summary(lines) == [(2, 1, 10), (1, 2, 10)]
    assert lines[0].row.why == "Head-to-head wins: 1 against 0"


def test_the_race_ranks_from_the_first_night_those_who_go_on_to_qualify():
    nights = [{1: scored(2), 2: scored(3), 3: scored(9)}, {1: scored(5), 2: scored(1)}]
    assert tables(nights, min_nights=2).race() == [
        {2: (1, 3), 1: (2, 2), 3: (None, 9)},
        {1: (1, 7), 2: (2, 4), 3: (None, 9)},
    ]


@pytest.mark.parametrize(
    ("length", "best_of", "games", "outcome"),
    [
        (3, True, "WW", "W"),
        (3, False, "WW", ""),
        (3, False, "WWL", "W"),
        (3, True, "WT", ""),
        (3, True, "WTL", "T"),
        (5, True, "LTLT", "L"),
        (2, False, "WL", "T"),
    ],
)
def test_when_a_match_is_decided(length, best_of, games, outcome):
    score = MatchScore(length, best_of)
    for game in games:
        score = score.after(game)
    assert score.outcome == outcome


def test_a_forfeits_worth_enters_no_average():
    nights = [{1: scored(20, games=2, forfeit_wins=1, forfeit_points=10)}, {1: scored(16, games=2)}]
    assert summary(tables(nights, scheme="night_average").table()) == [(1, 1, 18)]
    assert summary(tables(nights, scheme="game_average").table()) == [(1, 1, 9)]
    assert summary(tables(nights).table()) == [(1, 1, 46)]


@pytest.mark.parametrize("best_nights", [None, 3])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_race_is_the_table_after_each_night_and_reads_each_nights_games_once(scheme, best_nights):
    rng, nights, reads = Random(1), [], []
    for index in range(12):
        here, totals, games = rng.sample(range(1, 8), 4), {}, []
        for winner, loser in (here[:2], here[2:]):
            lost = rng.choice((8, 9))
            totals[winner], totals[loser] = scored(10, wins=1), scored(lost, losses=1)
            games.append(Meeting((Side((winner,), 10, True), Side((loser,), lost, False))))

        def meetings(_, index=index, games=games):
            reads.append(index)
            return games

        nights.append(SeasonNight(totals, dict(zip(here, (1, 3, 1, 3), strict=True)), meetings=meetings))
    season = tables(nights, ("wins", "head_to_head", "strength"), scheme=scheme, best_nights=best_nights)
    race = season.race()
    # The last night's table is worked out twice more, from the start.
    assert 1 <= reads.count(0) <= 3
    assert [[(one, *place) for one, place in night.items()] for night in race] == [
        summary(season.after(count)) for count in range(1, 13)
    ]
