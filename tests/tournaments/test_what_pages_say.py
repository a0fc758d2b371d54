"""A game with no score shows no zeros, an open question is marked, and the log names people."""

import pytest

from games.features.scoring.queries.evenings import evening_totals
from games.features.scoring.services.corrections import set_final_score
from games.features.tournaments.queries.cards import CardLine
from games.features.tournaments.services.paper import type_card_line, type_score
from games.features.tournaments.services.swaps import swap_seats
from games.models import Club
from games.rules import Hand
from tests.factories import ORGANISER, organiser_client
from tests.scoring.phones import words_of
from tests.tournaments.making import make_tournament, numbered, start_next

pytestmark = pytest.mark.django_db


def test_a_game_with_no_score_shows_no_zeros():
    event = make_tournament(2, "knockout")
    (game,) = start_next(event)
    set_final_score(game=game, actor=ORGANISER, key="winner-only", hand=Hand(kind="final", winner=1))
    Club.objects.update(is_public=True)
    client = organiser_client(event.club)
    paper = client.get(f"/events/{event.pk}/paper/?round=1")
    assert "won, with no score" in paper.text and 'value="0"' not in paper.text
    pages = [client.get(f"/events/{event.pk}/{page}").text for page in ("", "standings/", "desk/")]
    assert any("<span>W</span>" in page for page in pages)
    assert not any("<span>0</span>" in page for page in pages)
    assert "0–0" not in client.get(game.get_absolute_url()).text
    (listed,) = client.get(f"/api/v1/events/{event.pk}/games").json()["items"]
    assert (listed["scores"], listed["winner"], listed["hands"][0]["points"]) == ([], 1, [])
    assert {total.points for total in evening_totals(game)} == {None}


def type_card(event, game, side, *score):
    player = game.seats.get(number=side).player
    number = event.entrants.get(player=player).number
    type_card_line(game=game, actor=ORGANISER, number=number, player_id=player.pk, line=CardLine(*score))
    return player


def test_check_in_and_paper_pages_mark_what_is_unsettled():
    event = make_tournament(4)
    (game,) = start_next(event)
    type_card(event, game, 0, 10, 4)
    type_card(event, game, 1, 10, 4)
    client = organiser_client(event.club)

    def marked():
        pages = (client.get(f"/events/{event.pk}/{page}/") for page in ("check-in", "paper", "paper/cards"))
        return ["not final" in page.text.lower() for page in pages]

    assert marked() == [True] * 3
    type_score(game=game, actor=ORGANISER, hand=Hand(kind="final", points=(10, 4)))
    assert marked() == [False] * 3


def test_the_log_names_who_was_swapped_and_whose_card_was_typed():
    event = make_tournament(8)
    game, _ = start_next(event)
    swap_seats(event=event, actor=ORGANISER, number=1, one=1, other=2)
    player = type_card(event, game, 0, 10, 4)
    page = organiser_client(event.club).get(f"/events/{event.pk}/log/")
    assert f"in round 1 : {numbered(event, 1)}, {numbered(event, 2)}" in words_of(page).replace("1:", "1 :")
    assert f"10 points : {player}" in words_of(page).replace("points:", "points :")
    assert player.name not in str(list(event.changes.values_list("before", "after")))
