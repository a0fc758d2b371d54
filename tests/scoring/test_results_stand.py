"""A link changes a finished club game for 15 minutes, and never over an organizer or the other side."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.features.clubs.services.sharing import team_link
from games.features.leagues.queries.fixtures import load_state, usual_pairs
from games.features.leagues.services import fixture_games, forfeits
from games.features.scoring.services.hands import new_key, record_hand
from games.features.tournaments.services.codes import make_table_links, replace_code
from games.features.tournaments.services.paper import type_score
from games.features.tournaments.services.rounds import close_round
from games.models import Game
from games.rules import Hand
from tests.factories import (
    ORGANIZER,
    loner,
    make_club,
    make_game,
    make_night,
    organizer_client,
    phone,
    play,
    waiting,
)
from tests.leagues.making import captain, first_fixture, make_league, type_scores
from tests.scoring.phones import Phone, sheet_of, words_of
from tests.tournaments.making import make_tournament, score, start_next

pytestmark = pytest.mark.django_db
A_WIN = ("0-all-alone", "0-all-alone", "0-all")


@pytest.fixture
def game():
    return make_game(make_night(make_club()))


def desk(game):
    return Phone(game, organizer_client(game.club))


def wait(**time):
    Game.objects.exclude(ending="").update(finished_at=timezone.now() - timedelta(**time))


def results(game):
    seats = game.seats.filter(counted=True).order_by("player__name")
    return list(seats.values_list("player__name", "outcome", "points_for"))


def test_the_loser_cannot_undo_a_settled_dispute(game):
    winner, loser, organizer = Phone(game), Phone(game), desk(game)
    winner.save("final-score/", points0=10, points1=6)
    loser.save("final-score/", points0=6, points1=10)
    organizer.press("Keep this")
    settled = results(game)
    assert settled[0] == ("Ann", "W", 10)
    loser.undo()
    assert "The result stands" in words_of(loser.save("final-score/", points0=6, points1=10))
    assert (results(game), waiting(game)) == (settled, 2)
    assert "asks you to change" in organizer.client.get(game.event.get_absolute_url()).text
    organizer.press("Keep the result")
    organizer.press("Keep this")
    assert (results(game), waiting(game)) == (settled, 0)
    assert "Request declined" in organizer.reads("history/")


def change(phone, way):
    hand = f"hands/{sheet_of(phone.game).live[0].pk}/"
    match way:
        case "undo":
            phone.undo()
        case "correct":
            phone.save(hand, maker=1, result="made")
        case "remove":
            phone.save(f"{hand}remove/", {"key": new_key()})
        case "insert":
            phone.save(f"{hand}before/", maker=1, result="made")
        case "swap":
            phone.save("seats/", swap="", one=0, other=1)
        case "player":
            phone.save("seats/", newcomer="", seat=0, name="Gus", why="wrong")


@pytest.mark.parametrize("way", ["undo", "correct", "remove", "insert", "swap", "player"])
def test_a_late_change_is_held_and_does_the_same_once_granted(game, way):
    players = [seat.player for seat in sheet_of(game).seats]
    early, late = Phone(make_game(game.stage, players)), Phone(game)
    early.taps(*A_WIN)
    late.taps(*A_WIN)
    won = results(game)
    wait(minutes=14)
    change(early, way)
    assert results(early.game) != won
    wait(minutes=16)
    change(late, way)
    change(late, way)
    assert (results(game), waiting(game)) == (won, 1)
    desk(game).press("Make the change")
    assert (results(game), waiting(game)) == (results(early.game), 0)


def test_only_its_sender_withdraws_a_request_and_no_link_grants_it(game):
    play(game, *[loner(0)] * 3)
    asker, other = Phone(game), Phone(game)
    asker.undo()
    answer = {"key": new_key(), "request": sheet_of(game).requests[0].key}
    assert "organizer decides" in asker.save("decide/", answer, decision="use").text
    assert "organizer decides" in other.save("decide/", answer, decision="drop").text
    asker.press("Withdraw the request")
    assert (sheet_of(game).game.scores, waiting(game)) == ([12, 0], 0)


def test_a_request_is_closed_when_the_organizer_makes_that_change_another_way(game):
    play(game, *[loner(0)] * 3)
    Phone(game).undo()
    desk(game).undo()
    assert (sheet_of(game).game.scores, waiting(game)) == ([8, 0], 0)


def test_a_quick_game_can_always_be_changed():
    phone = Phone(make_game(hands=[loner(0)] * 3))
    wait(days=30)
    phone.undo()
    assert sheet_of(phone.game).game.scores == [8, 0]


@pytest.mark.parametrize("phone_sent_it_too", [False, True])
def test_a_score_typed_from_paper_stands_against_the_api(client, phone_sent_it_too):
    event = make_tournament(4)
    [game] = start_next(event)
    phone = Phone(game)
    if phone_sent_it_too:
        phone.save("final-score/", points0=10, points1=4)
    typed = type_score(game=game, actor=ORGANIZER, hand=Hand(kind="final", points=(10, 4))).last_key
    headers = {"Authorization": f"Bearer {phone.url.split('/')[2]}"}
    for path, body in [
        ("undo", {"hand": typed}),
        ("hands", {"follows": "", "kind": "final", "points": [4, 10]}),
    ]:
        answer = client.post(
            f"/api/v1/games/{game.pk}/{path}", {"key": new_key(), **body}, "application/json", headers=headers
        )
        assert (answer.status_code, answer.json()["state"], answer.json()["scores"]) == (409, "held", [10, 4])
    assert len(results(game)) == 4
    desk = organizer_client(event.club).get(event.get_absolute_url(), follow=True).text
    assert "needs your decision" in desk and "A phone has sent a change to a result" in desk


def test_the_desk_calls_a_hand_that_was_held_in_mid_game_held_after_the_game_ends():
    event = make_tournament(4)
    [game] = start_next(event)
    for device, maker in (("one", 0), ("other", 1)):
        record_hand(game=game, actor=phone(game, device), hand=loner(maker), key=new_key(), follows="")
    play(game, loner(0), loner(0))
    desk = organizer_client(event.club).get(event.get_absolute_url(), follow=True).text
    assert Game.objects.get().finished
    assert "is being held" in desk and "sent a change" not in desk


@pytest.mark.parametrize("because", ["three weeks", "both teams typed it"])
def test_a_team_cannot_reverse_a_result_and_the_log_names_it(because):
    season = make_league()
    fixture = first_fixture(season)
    home, away = fixture.teams
    type_scores(fixture, (10, 5), actor=captain(season, home))
    game = Game.objects.get()
    assert (game.set_by, game.set_by_team) == ("link", home)
    if because == "three weeks":
        wait(weeks=3)
    else:
        pairs, same = usual_pairs(load_state(fixture)), Hand(kind="final", points=(10, 5))
        fixture_games.enter_score(
            fixture=fixture, actor=captain(season, away), number=1, pairs=pairs, hand=same, key=new_key()
        )
    loser = Phone(game, parent=team_link(season, away))
    loser.undo()
    loser.save("final-score/", points0=5, points1=10)
    assert load_state(fixture).games[0].outcome == "W"
    assert f"A phone with {away}'s link" in desk(game).reads("history/")


def test_a_team_cannot_turn_the_organizers_forfeit_round(client):
    season = make_league()
    fixture = first_fixture(season)
    home, away = fixture.teams
    forfeits.forfeit(fixture=fixture, actor=ORGANIZER, team=home)
    assert not forfeits.undo_forfeit(fixture=fixture, actor=captain(season, home))
    state = load_state(fixture)
    assert (state.forfeited_by, state.winner) == (home, away)
    assert all(one.game.awaits_decision for one in state.games)


def test_the_log_names_the_table_and_the_player():
    event = make_tournament(4)
    [game] = start_next(event)
    make_table_links(event=event, actor=ORGANIZER, tables=1)
    Phone(game, parent=event.links.get(scope="table")).tap("0-made")
    log = words_of(organizer_client(event.club).get(f"/events/{event.pk}/log/?hands"))
    assert "A phone at table 1" in log
    assert "Checked in number 3 : Player 003" in log


@pytest.mark.parametrize("replaced", [0, 1])
def test_an_evenings_links_are_replaced_together_and_that_phone_stays_in(replaced):
    owner, stranger = Phone(make_game(hands=[loner(0)] * 3)), Client()
    owner.reads()
    old = [owner.url, owner.press("Rematch").redirect_chain[-1][0]]
    assert stranger.get(f"{old[0]}next/", follow=True).status_code == 200
    owner.client.post(f"{old[replaced]}share/")
    tap = {"key": new_key(), "choice": "0-made", "follows": ""}
    for url in old:
        assert stranger.get(f"{url}next/", follow=True).status_code == 404
        assert stranger.post(f"{url}tap/", tap).status_code == 404
    home = owner.client.get("/").text
    for game in Game.objects.all():
        assert game.links.valid().get(scope="game").token in home
    if replaced == 0:
        owner.client.post(f"{old[1]}tap/", tap)
        assert Game.objects.latest("pk").scores == [1, 0]


@pytest.mark.parametrize("is_closed", [False, True])
def test_scanning_a_replaced_sign_delivers_the_last_rounds_hands(is_closed):
    event = make_tournament(8)
    game, other = start_next(event)
    make_table_links(event=event, actor=ORGANIZER, tables=2)
    phone = Phone(game, parent=event.links.get(scope="table", table=1))
    replace_code(event=event, actor=ORGANIZER, table=1)
    score(other)
    if is_closed:
        close_round(event=event, actor=ORGANIZER, number=1)
    start_next(event)
    for table, status in [(2, 404), (1, 200)]:
        phone.client.get(f"/t/{event.links.valid().get(scope='table', table=table).token}/")
        phone.taps("0-all", "1-made")
        assert phone.answer.status_code == status
    if is_closed:
        desk(game).press("Put it on the sheet")
    assert sheet_of(game).game.scores == [2, 1]
