import gzip
import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games.features.clubs.services.players import merge_players
from games.features.common.services.links import link_for
from games.features.scoring.queries.games import load_sheet
from games.features.scoring.services.hands import new_key
from games.models import Game, Link
from games.rules import PRESETS, choices, preset
from tests.factories import (
    ORGANIZER,
    loner,
    made,
    make_club,
    make_game,
    make_night,
    make_players,
    organizer_client,
    phone,
    play,
)

pytestmark = pytest.mark.django_db
SCRIPT = {"HX-Request": "true"}


def address(game, scope="game"):
    return f"/games/{link_for(scope, game=game).token}/"


def sheet_of(game):
    return load_sheet(Game.objects.get(pk=game.pk))


def statements(captured):
    return [
        query["sql"] for query in captured if not re.match("SAVEPOINT|RELEASE|BEGIN|COMMIT", query["sql"])
    ]


def test_a_quick_game_needs_nothing_typed_and_is_found_again(client):
    page = client.post("/games/new/", {}, follow=True)
    assert "North" in page.text
    assert page.redirect_chain[0][0] in client.get("/").text
    assert page.redirect_chain[0][0] not in Client().get("/").text


def test_house_rules_are_taken_from_the_form(client):
    client.post("/games/new/?players=3", {"rules-preset": "three-seven", "rules-target": 15, "name1": "Zoë"})
    game = Game.objects.get()
    assert game.rules == preset("three-seven", target=15)
    assert sheet_of(game).names() == ["Player 1", "Zoë", "Player 3"]


def test_unplayable_house_rules_keep_what_was_typed(client):
    page = client.post("/games/new/", {"rules-target": 0, "rules-win_by": "2", "name0": "Zoë"})
    assert "needs a score to play to" in page.text
    assert 'value="Zoë"' in page.text


@pytest.mark.parametrize("name", PRESETS)
def test_the_page_offers_the_engines_choices_and_every_other_page_opens(client, name):
    game = make_game(rules=preset(name))
    row = play(game, next(c.hand for c in choices(game.rules).values() if c.hand.maker == 1)).live[0]
    url = address(game)
    buttons = re.findall(r'name="choice" value="([^"]+)"( disabled)?', client.get(url).text)
    # The bidders share one set of buttons.
    legal = {c.code[2 * bool(c.bid) :] for c in choices(game.rules).values() if c.next_dealers[1] is not None}
    assert {code for code, disabled in buttons if not disabled} == legal - {"bell"}
    for page in (
        "menu",
        "share",
        "rules",
        "seats",
        "history",
        "final-score",
        "next",
        "hands/new",
        f"hands/{row.pk}",
    ):
        assert client.get(f"{url}{page}/").status_code == 200


def test_a_plain_form_sent_twice_stores_one_hand(client):
    game = make_game()
    for _ in range(2):
        answer = client.post(
            f"{address(game)}tap/", {"page_key": "one-page", "choice": "0-all", "follows": ""}
        )
        assert answer.status_code == 302
    assert sheet_of(game).replay.scores == (2, 0)


@pytest.mark.parametrize("who", ["link", "organizer"])
def test_recording_a_hand_takes_twelve_queries_at_most_and_a_small_reply(who):
    club = make_club()
    game = make_game(make_night(club))
    client = organizer_client(club)
    url = address(game) if who == "link" else game.get_absolute_url()
    follows = ""
    for number in range(19):
        tap = {"key": new_key(), "choice": f"{number % 4}-made", "follows": follows}
        with CaptureQueriesContext(connection) as captured:
            answer = client.post(f"{url}tap/", tap, headers=SCRIPT)
        assert len(statements(captured)) <= 12
        assert len(gzip.compress(answer.content)) < 5000
        follows = tap["key"]
    assert sheet_of(game).game.finished


def test_merged_players_cost_a_sheet_one_query_however_many_they_are(django_assert_num_queries):
    club = make_club()
    players = make_players(club, ["Ann", "Bob", "Cy", "Di", "Anne", "Robert"])
    game = make_game(make_night(club), players[:4], hands=[made(0)])
    for old, new in zip(players[:2], players[4:], strict=True):
        merge_players(player=old, into=new, actor=ORGANIZER)
    with django_assert_num_queries(3):
        assert load_sheet(game).names() == ["Anne", "Robert", "Cy", "Di"]


def test_a_poll_is_one_query_until_something_changes(client, django_assert_num_queries):
    game = make_game()
    url = f"{address(game, 'watch')}live/?version={game.version}"
    with django_assert_num_queries(1):
        assert client.get(url).status_code == 204
    play(game, made(0))
    assert "Ann called and made it: 1 to Ann &amp; Cy." in client.get(url).text


def test_a_watcher_is_shown_no_scoring_token_and_cannot_score(client):
    game = make_game(hands=[loner(0)] * 3)
    token, url = link_for("game", game=game).token, address(game, "watch")
    for page in ("", "share/", "menu/", "history/"):
        assert token not in client.get(url + page).text
    assert client.post(f"{url}tap/", {"key": new_key(), "choice": "0-made"}).status_code == 403
    assert client.get(game.get_absolute_url()).status_code == 404


def test_names_stay_text(client):
    game = make_game(
        players=make_players(None, ["<b>x</b>", '"><i>', "李明", "O'Neil, Jr."]), hands=[made(0)]
    )
    page = client.get(address(game)).text
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page
    assert '"><i>"' not in page


def test_a_correction_keeps_the_facts_it_does_not_touch_and_shows_in_the_history(client):
    game = make_game()
    url = address(game)
    client.post(
        f"{url}hands/new/", {"key": new_key(), "maker": 1, "result": "made", "tricks": 4, "trump": "S"}
    )
    edit = f"{url}hands/{game.hands.get().pk}/"
    client.post(edit, {"key": new_key(), "maker": 1, "result": "all", "tricks": 4, "trump": "S", "dealer": 0})
    history = client.get(f"{url}history/").text
    assert "Bob called spades and took all five: 2 to Bob &amp; Di." in history
    assert "Before: Bob called spades and made it with 4 tricks" in history


def test_a_refused_hand_says_why_and_keeps_the_form(client):
    hand = {"key": new_key(), "maker": 1, "result": "made", "trump": "H", "upcard_suit": "H", "bid_round": 2}
    page = client.post(f"{address(make_game())}hands/new/", hand).text
    assert "hearts was turned down" in page
    assert '<option value="2" selected>' in page


def test_the_history_names_the_right_player_after_a_seat_swap(client):
    game = make_game()
    play(game, loner(1))
    client.post(f"{address(game)}seats/", {"swap": "", "key": new_key(), "one": 1, "other": 2})
    assert "Bob called alone" in client.get(f"{address(game)}history/").text


def test_an_evening_of_rematches_keeps_each_persons_tally(client):
    game = make_game(hands=[loner(0)] * 3)
    first = address(game)
    second = client.post(f"{first}next/", {"how": "partners"}).url
    assert (
        Client().post(f"{first}next/", {"how": "rematch"}).url == second == Client().get(f"{first}next/").url
    )
    game = Game.objects.latest("pk")
    assert play(game, *[loner(0)] * 3).side_names() == ["Ann & Bob", "Di & Cy"]
    third = client.post(f"{second}next/", {"key": new_key(), "seat": 1, "name": "Gus"}).url
    play(Game.objects.latest("pk"), *[loner(1)] * 3)
    tally = [tuple(row) for row in client.get(third).context["tally"]]
    assert tally == [
        ("Ann", 2, 3, 24),
        ("Cy", 2, 3, 24),
        ("Bob", 1, 3, 12),
        ("Gus", 1, 1, 12),
        ("Di", 0, 2, 0),
    ]


def test_a_watcher_follows_to_the_next_game_still_only_watching(client):
    game = make_game(hands=[loner(0)] * 3)
    client.post(f"{address(game)}next/", {"how": "rematch"})
    token = client.get(f"{address(game, 'watch')}next/").url.split("/")[2]
    assert Link.objects.get(token=token).scope == "watch"


def test_replacing_the_links_locks_out_the_old_ones(client):
    game = make_game()
    old, watching = address(game), address(game, "watch")
    fresh = client.post(f"{old}share/").url
    assert [client.get(url).status_code for url in (old, watching, f"{old}live/", fresh)] == [
        404,
        404,
        404,
        200,
    ]


def test_an_impossible_final_score_is_refused_until_the_organizer_gives_a_reason():
    club = make_club()
    game = make_game(make_night(club))
    score = {"key": new_key(), "points0": 14, "points1": 3, "reason": "played on by mistake"}
    assert "can&#x27;t end 14-3" in Client().post(f"{address(game)}final-score/", score).text
    client = organizer_client(club)
    client.post(f"{game.get_absolute_url()}final-score/", score)
    assert sheet_of(game).game.scores == [14, 3]
    assert "played on by mistake" in client.get(f"/events/{game.event_id}/log/").text


@pytest.mark.parametrize(("table", "games"), [("standard", 3), ("six-handed", 5)])
def test_new_partners_go_through_every_partnership(client, table, games):
    game, pairs = make_game(rules=preset(table)), set()
    for _ in range(games):
        names, sides = play(game, *[loner(0)] * 3).names(), game.rules.sides
        pairs |= {frozenset(names[side::sides]) for side in range(sides)}
        client.post(f"{address(game)}next/", {"how": "partners"})
        game = Game.objects.latest("pk")
    assert len(pairs) == games * game.rules.sides


def test_a_form_reached_by_back_can_be_answered_differently_but_not_twice(client):
    game, key = make_game(), new_key()
    row = play(game, made(0)).live[0]
    for result in ("all", "euchred"):
        client.post(f"{address(game)}hands/{row.pk}/", {"key": key, "maker": 0, "result": result})
    assert sheet_of(game).replay.scores == (0, 2)
    for _ in range(2):
        client.post(f"{address(game)}hands/{row.pk}/before/", {"key": key, "maker": 0, "result": "made"})
    assert sheet_of(game).replay.scores == (1, 2)


@pytest.mark.parametrize("players", [2, 3, 4, 6])
def test_points_for_three_players_are_offered_only_to_three(client, players):
    assert ("Points for three players" in client.get(f"/games/new/?players={players}").text) == (players == 3)


@pytest.mark.parametrize(("page", "fields"), [("next/", {}), ("seats/", {"newcomer": "", "why": "wrong"})])
def test_a_name_typed_at_the_table_goes_through_the_roster(client, page, fields):
    club = make_club()
    stage, players = make_night(club), make_players(club)
    retired = club.players.create(name="Gus", retired=True)
    for typed in ("gus", "Hal  Roe"):
        game = make_game(stage, players)
        play(game, *[loner(0)] * 3, actor=phone(game))
        client.post(address(game) + page, {"key": new_key(), "seat": 1, "name": typed, **fields})
    assert retired.seats.count() == 1
    assert [player.name for player in club.players.filter(pk__gt=retired.pk)] == ["Hal Roe"]
    assert club.changes.filter(action="players.added").count() == 1


def test_replacing_a_games_links_is_in_its_history():
    club = make_club()
    game, organizer = make_game(make_night(club)), organizer_client(club)
    organizer.post(f"{game.get_absolute_url()}share/")
    assert "Replaced the game&#x27;s links" in organizer.get(f"{game.get_absolute_url()}history/").text
