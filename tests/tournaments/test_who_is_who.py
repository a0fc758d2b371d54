"""Pages say who is who, and which round they mean."""

import pytest

from games.features.tournaments.services.codes import event_link
from tests.factories import made, organiser_client, play
from tests.tournaments.making import make_tournament, score, start_next
from tests.tournaments.test_matches import phone_of, text
from tests.tournaments.test_table_link import code, game_behind

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "page", ["desk", "check-in", "rounds", "standings", "paper", "print/standings", "board/?slide=standings&"]
)
def test_a_team_is_shown_with_its_players(page):
    event = make_tournament(2, "knockout")
    score(start_next(event)[0])
    shown = text(organiser_client(event.club), f"/events/{event.pk}/{page}/")
    assert "Team 001" in shown
    assert "Player 001a &amp; Player 001b" in shown


@pytest.mark.parametrize("page", ["paper/", "paper/cards/?card=1", "print/sheets/", "print/chart/?by=table"])
def test_paper_pages_put_card_numbers_beside_names(page):
    event = make_tournament(4, rounds=1)
    start_next(event)
    shown = text(organiser_client(event.club), f"/events/{event.pk}/{page}")
    assert all(f"{number}. Player 00{number}" in shown for number in (2, 3, 4))


def test_the_board_shows_partners():
    event = make_tournament(4)
    names = [seat.player.name for seat in start_next(event)[0].seats.order_by("number")]
    assert f"{names[0]} with {names[2]} 1" in text(organiser_client(event.club), f"/events/{event.pk}/board/")


def test_a_sign_says_that_last_rounds_game_is_unfinished_and_offers_this_rounds(client):
    event = make_tournament(8)
    old = start_next(event)[0]
    play(old, made(0))
    new = start_next(event)[0]
    page = client.get(code(event))
    assert "Round 1's game here is not finished" in page.text
    assert [game_behind(page.context[name]["address"]) for name in ("unfinished", "playing")] == [old, new]


def test_a_sign_leads_straight_to_a_dispute(client):
    event = make_tournament(4)
    score(start_next(event)[0])
    page = client.get(code(event))
    address = f"{page.context['last']['address']}final-score/"
    assert f'href="{address}">Dispute this result' in page.text
    assert client.get(address).status_code == 200


def test_a_phone_shows_no_clock_beside_the_next_round(client):
    event = make_tournament(8, minutes=20)
    done, playing = start_next(event)
    score(done)
    shown = phone_of(client, event, done, 0)
    assert "Next: round 2" in shown and "20:00" not in shown and "19:5" not in shown
    phone_of(client, event, playing, 0)
    assert "data-countdown" in client.get(f"/e/{event_link(event).token}/").text


def test_a_phone_has_a_way_back_from_the_standings(client):
    event = make_tournament(4)
    address = f"/e/{event_link(event).token}/"
    client.get(address)
    for page in ("standings", "rounds"):
        assert f'href="{address}"' in client.get(f"/events/{event.pk}/{page}/").text
