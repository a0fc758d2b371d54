import csv
import datetime
import io

import pytest
from django.test import Client

from games.models import Season
from games.rules import Hand
from games.services.corrections import set_final_score
from games.services.seasons import create_season
from tests.factories import ORGANISER, make_club, make_game, make_night, make_players, organiser_client

pytestmark = pytest.mark.django_db


@pytest.fixture
def season():
    return create_season(club=make_club(), actor=ORGANISER, name="Winter")


def night(season, day):
    return make_night(season.club, f"Night {day}", datetime.date(2026, 3, day), season=season)


def standings(season, query=""):
    response = organiser_client(season.club).get(f"/seasons/{season.pk}/standings.csv{query}")
    rows = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    return [(row["rank"], row["player"], row["wins"], row["points_for"]) for row in rows]


def test_an_organiser_opens_a_season_once():
    club = make_club()
    client, url = organiser_client(club), f"/clubs/{club.pk}/seasons/new/"
    response = client.post(url, {"name": "Winter", "scheme": "wins"}, follow=True)
    assert "no nights yet" in response.text
    assert "already has a season called winter" in client.post(url, {"name": "winter", "scheme": "wins"}).text
    assert Season.objects.count() == 1


def test_the_table_adds_up_its_own_nights_and_follows_a_correction(season):
    ann, bob, cy, di = make_players(season.club)
    make_game(night(season, 4), [ann, bob, cy, di], score=(10, 9))
    game = make_game(night(season, 11), [ann, cy, bob, di], score=(10, 9))
    make_game(make_night(season.club), [ann, bob, cy, di], score=(0, 10))
    assert standings(season) == [
        ("1", "Ann", "2", "20"),
        ("2", "Bob", "1", "19"),
        ("2", "Cy", "1", "19"),
        ("4", "Di", "0", "18"),
    ]
    set_final_score(game=game, actor=ORGANISER, key="corrected", hand=Hand(kind="final", points=(2, 10)))
    assert [row[:2] for row in standings(season)] == [("1", "Cy"), ("2", "Di"), ("3", "Ann"), ("4", "Bob")]
    by_wins = [row[:2] for row in standings(season, "?by=wins")]
    assert by_wins == [("1", "Cy"), ("2", "Ann"), ("2", "Di"), ("4", "Bob")]


def test_the_table_takes_at_most_eight_queries(season, django_assert_max_num_queries):
    season.standings_options = {"criteria": ["points", "head_to_head"]}
    season.save()
    players = make_players(season.club, 24)
    for day in range(1, 6):
        stage = night(season, day)
        for first in range(0, 24, 4):
            make_game(stage, players[first : first + 4], score=(10, day))
    client = organiser_client(season.club)
    with django_assert_max_num_queries(8):
        assert "Player 024" in client.get(f"/seasons/{season.pk}/").text


@pytest.mark.parametrize("page", ["", "standings.csv", "nights/"])
def test_a_private_season_is_hidden_from_outsiders(season, page):
    url = f"/seasons/{season.pk}/{page}"
    assert organiser_client(season.club).get(url).status_code == 200
    assert Client().get(url).status_code == 404
    assert organiser_client(make_club("Other")).get(url).status_code == 404
