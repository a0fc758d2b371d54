"""What a game's page is told of its rivalry and of its match."""

import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.features.clubs.services.players import merge_players
from games.features.common.services.links import link_for
from games.features.leagues.queries.fixtures import load_state
from games.features.scoring.queries.matches import match_lines
from games.features.tournaments.services.matches import start_next_games
from games.models import Club, Event, Fixture, Game, Link, Question
from games.rules import Hand, preset
from tests.factories import (
    ORGANIZER,
    ask_about,
    euchred,
    loner,
    made,
    make_club,
    make_game,
    make_night,
    make_players,
    play,
)
from tests.leagues.making import first_fixture, make_league, type_scores
from tests.scoring.test_phone_alone import address, send, state_in
from tests.tournaments.making import make_tournament, score, start_next

pytestmark = pytest.mark.django_db


def wins_before(client, game):
    return client.get(f"{address(game)}rivalry/").json()["wins"]


def test_a_rivalry_is_the_earlier_games_of_the_same_sides_in_any_seats(client):
    club = make_club()
    night = make_night(club)
    ann, bob, cy, di, ed, annie = make_players(club, ["Ann", "Bob", "Cy", "Di", "Ed", "Annie"])
    make_game(night, [ann, bob, cy, di], score=(10, 4))
    make_game(night, [di, cy, bob, annie], score=(4, 10))
    make_game(night, [bob, ann, di, cy], score=(10, 4))
    make_game(night, [ann, bob, di, cy], score=(10, 4))
    make_game(night, [ann, bob, cy, ed], score=(10, 4))
    make_game(night, [ann, bob, cy, di], hands=[Hand(kind="forfeit", offender=1)])
    make_game(night, [ann, bob, cy, di], hands=[made(0)])
    ask_about(make_game(night, [ann, bob, cy, di], score=(10, 4)), Question.Kind.DISPUTED)
    hidden = make_game(make_night(club), [ann, bob, cy, di], score=(10, 4))
    Event.objects.filter(pk=hidden.event_id).update(hidden=True)
    game = make_game(night, [ann, bob, cy, di], score=(10, 4))
    make_game(night, [ann, bob, cy, di], score=(10, 4))
    assert wins_before(client, game) == [1, 1]
    merge_players(player=annie, into=ann, actor=ORGANIZER)
    assert wins_before(client, game) == [2, 1]
    make_game(make_night(club, date=datetime.date(2025, 1, 1)), [ann, bob, cy, di], score=(4, 10))
    assert wins_before(client, game) == [2, 2]


@pytest.mark.parametrize(
    ("is_public", "scope", "start"),
    [(False, Link.Scope.WATCH, ""), (False, Link.Scope.GAME, "Elks · "), (True, Link.Scope.WATCH, "Elks · ")],
)
def test_a_link_for_watching_does_not_learn_a_private_clubs_name(client, is_public, scope, start):
    game = make_game(make_night(make_club("Elks", is_public=is_public)), score=(10, 4))
    answer = client.get(f"/games/{link_for(scope, game=game).token}/rivalry/").json()
    assert answer["where"] == f"{start}Card night · March 4, 2026"


@pytest.mark.parametrize(("scope", "names_club"), [(Link.Scope.WATCH, False), (Link.Scope.GAME, True)])
def test_a_rounds_game_brings_its_rivalry_once_it_is_finished(client, scope, names_club):
    event = make_tournament(4)
    Club.objects.update(is_public=False)
    [game] = start_next(event)
    players = [seat.player for seat in game.seats.order_by("number")]
    make_game(make_night(event.club, date=datetime.date(2025, 1, 1)), players, score=(4, 10))
    url = f"/games/{link_for(scope, game=game).token}/"
    assert "rivalry" not in state_in(client.get(url))

    play(game, loner(0), loner(0), loner(0))
    rivalry = state_in(client.get(url))["rivalry"]
    assert rivalry == client.get(f"{url}rivalry/").json()
    assert rivalry["wins"] == [0, 1]
    assert (event.club.name in rivalry["where"]) == names_club


def test_two_of_three_players_are_not_the_same_rivalry(client):
    club = make_club(rules=preset("three-dummy"))
    night, players = make_night(club), make_players(club)
    make_game(night, players[:3], hands=[made(2)] * 10)
    make_game(night, [*players[:2], players[3]], hands=[made(0)] * 10)
    assert wins_before(client, make_game(night, players[:3])) == [0, 0, 1]


def test_a_rivalry_takes_the_same_queries_however_long_it_is(client, django_assert_num_queries):
    club = make_club()
    night, players = make_night(club), make_players(club)
    for _ in range(5):
        url = address(make_game(night, players, score=(10, 4)))
    with django_assert_num_queries(3):
        assert client.get(f"{url}rivalry/").json()["wins"] == [4, 0]


def test_the_hand_that_ends_a_game_brings_each_players_loners_and_euchres(client):
    game = make_game(hands=[loner(0), euchred(1), euchred(2)])
    state = state_in(send(client, address(game), hand=loner(2).facts(), follows="entry-003"))
    assert state["feats"] == [["Ann", 0, 1, 1], ["Bob", 1, 0, 1], ["Cy", 0, 1, 1], ["Di", 1, 0, 1]]


def line_of(game):
    return match_lines(Game.objects.get(pk=game.pk)).now


def test_a_knockouts_phones_follow_the_match(client):
    event = make_tournament(2, "knockout", match_length=3)
    [game] = start_next(event)
    home = game.match.home
    assert "Game 1 of 3 · Match score 0–0" in client.get(address(game)).text
    score(game, (10, 4))
    assert line_of(game) == f"Game 1 of 3 · {home} lead 1–0"
    start_next_games(event=event, actor=ORGANIZER)
    second = event.games.latest("pk")
    with CaptureQueriesContext(connection) as queries:
        lines = match_lines(second)
    assert len(queries) == 1
    assert lines.now == lines.playing == f"Game 2 of 3 · {home} lead 1–0"
    assert lines.after == [
        f"Game 2 of 3 · {home} win the match 2–0",
        "Game 2 of 3 · Match score 1–1",
        lines.playing,
    ]
    play(second, *[loner(0)] * 3)
    assert line_of(second) == lines.after[0]
    ask_about(second, Question.Kind.DISPUTED)
    assert line_of(second) == lines.playing


def test_a_league_match_on_points_names_the_winner_that_its_sheet_does():
    fixture = first_fixture(make_league(length=3, best_of=False))
    Fixture.objects.filter(pk=fixture.pk).update(on_points=True)
    type_scores(fixture, (10, 8), (10, 8), (0, 10))
    state = load_state(fixture)
    assert line_of(state.games[2].game) == f"Game 3 of 3 · {state.winner} win the match 26–20 on points"
    assert state.winner == fixture.match.away


def test_a_match_of_one_game_adds_nothing():
    [game] = start_next(make_tournament(2, "knockout"))
    assert match_lines(game) is None


def test_a_knockouts_tied_game_is_played_again_under_its_number():
    event = make_tournament(2, "knockout", match_length=3)
    [game] = start_next(event)
    play(game, Hand(kind="final", points=(4, 4), reason="The hall closed"))
    start_next_games(event=event, actor=ORGANIZER)
    assert event.games.count() == 2
    assert line_of(event.games.latest("pk")) == "Game 1 of 3 · Match score 0–0"
