import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.standings import Competitor, Options, Override, Totals, rank
from games.standings.charts import night_chart
from games.standings.chasing import gap, goal
from games.standings.season import Scoring, SeasonNight, SeasonTables

NAMES = dict(enumerate(map(Competitor, ("Ann", "Bob", "Cy", "Di"))))


def gaps(*points, ranked_by="points", criteria=("points",), **more):
    totals = {one: Totals(games=1, wins=one, points_for=its) for one, its in enumerate(points)}
    rows = rank(totals, criteria, **more)
    return [gap(row, rows, NAMES, ranked_by) for row in rows]


def line(nights, scoring):
    tables = SeasonTables([SeasonNight({0: one}, ranks={0: 1}) for one in nights], scoring, Options(), [0])
    return tables.table()[0]


def night(points, games=4):
    return Totals(games=games, wins=points // 10, points_for=points)


@pytest.mark.parametrize(("points", "said"), [(9, "1 point ahead of Bob Q."), (10, "Tied with Bob Q.")])
def test_a_name_that_ends_with_a_period_gets_no_second_one(points, said):
    rows = rank({0: night(10), 1: night(points)}, ("points",))
    assert gap(rows[0], rows, {0: Competitor("Ann"), 1: Competitor("Bob Q.")}, "points") == said


def test_the_gap_is_to_the_next_place_up_or_for_a_leader_down():
    assert gaps(30, 29, 29, 20) == [
        "1 point ahead of Bob and 1 other.",
        "1 point behind Ann (1st).",
        "1 point behind Ann (1st).",
        "9 points behind Bob and 1 other (2nd).",
    ]
    assert gaps(30, 30) == ["Tied with Bob.", "Tied with Ann."]
    assert gaps(30) == [""]


def test_a_tie_break_or_a_set_rank_is_no_gap_in_points():
    assert gaps(30, 30, criteria=("points", "wins")) == [
        "Ahead of Ann on a tie-break.",
        "Behind Bob (1st) only on a tie-break.",
    ]
    assert gaps(30, 20, overrides={1: Override(1, "Playoff")}) == [
        "Ahead of Ann.",
        "Next to catch: Bob (1st).",
    ]


def test_a_gap_never_rounds_to_nothing():
    said = gaps(1, 1, ranked_by="game_average", lead={0: 7.504, 1: 7.5})
    assert said[1] == "Less than 0.01 points a game behind Ann (1st)."


@pytest.mark.parametrize(
    ("scoring", "sentence"),
    [
        ({"best_nights": 2}, "A night of more than 28 points improves their best 2 nights."),
        ({"best_nights": 3}, "A night of more than 12 points improves their best 3 nights."),
        ({"best_nights": 1}, "A night of more than 32 points improves their best night."),
        ({"best_nights": 5}, "Every night counts until they have 5. So far they have 3."),
        ({"scheme": "wins", "best_nights": 3}, "A night of more than 1 win improves their best 3 nights."),
        (
            {"scheme": "league", "best_nights": 2},
            "A night of more than 4 league points improves their best 2 nights.",
        ),
        ({"scheme": "night_average"}, "A night of more than 24 points raises their average."),
        (
            {"scheme": "game_average", "best_nights": 4},
            "A night of more than 6 points a game raises their average.",
        ),
        (
            {"scheme": "game_average", "best_nights": 2},
            "A night of more than 7 points a game replaces the lowest of their best 2 nights.",
        ),
        (
            {"scheme": "placings", "placing_points": (10, 5), "best_nights": 2},
            "No night can improve their best 2 nights.",
        ),
        ({}, None),
    ],
)
def test_the_goal_under_each_way_of_ranking(scoring, sentence):
    scoring = Scoring(**scoring)
    found = goal(line([night(28), night(12), night(32)], scoring), scoring)
    assert (found and found.sentence) == sentence


def test_an_opening_balance_is_not_a_night_to_beat():
    scoring = Scoring(best_nights=2)
    nights = [Totals(opening_balances=1, bare_points=5), night(28)]
    assert goal(line(nights, scoring), scoring).to_beat is None
    assert goal(line([*nights, night(30)], scoring), scoring).to_beat == 28


@given(
    st.lists(st.integers(-20, 60), min_size=1, max_size=6),
    st.sampled_from(["points", "night_average"]),
    st.sampled_from([None, 1, 2, 4]),
    st.integers(-20, 60),
)
def test_a_night_helps_exactly_when_it_passes_the_goal(points, scheme, best, next_night):
    scoring, nights = Scoring(scheme=scheme, best_nights=best), [night(one) for one in points]
    before, after = line(nights, scoring), line([*nights, night(next_night)], scoring)
    found = goal(before, scoring)
    if found and found.to_beat is not None:
        assert (after.row.figure > before.row.figure) == (next_night > found.to_beat)
    else:
        assert not any(cell.dropped for cell in after.cells.values())


def test_the_chart_tells_a_missed_night_from_a_night_of_nothing():
    chart = night_chart([("a", 10, False), ("b", None, False), ("c", 0, True), ("d", -10, True)], 10)
    assert [(bar.text, bar.dropped) for bar in chart.bars] == [("10", False), ("0", True), ("−10", True)]
    assert (chart.to_beat, chart.zero) == ("10.0", "97.0")
