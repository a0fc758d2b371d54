"""The card under a finished game, its picture, and a match's line."""

import json
import random
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.staticfiles import finders
from PIL import Image
from playwright.sync_api import expect

from games.features.common.services.links import link_for
from games.models import Round
from games.rules import PRESETS, Hand, Kind, credit, preset, replay
from games.rules.portable import entry_data, every_hand
from tests.browser.table import all_sent, open_game, shows
from tests.browser.test_phone_alone import go_offline, press, type_names
from tests.factories import (
    euchred,
    loner,
    made,
    make_club,
    make_game,
    make_night,
    make_players,
    organizer_client,
    play,
    waiting,
)
from tests.tournaments.making import make_tournament, start_next

pytestmark = pytest.mark.django_db(transaction=True)
SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files }) => { document.title = `${files[0].name} ${files[0].type}`; };
"""


def record_on(page):
    return page.locator(".recap p")


def win_alone(page, name, times=1):
    for _ in range(times):
        page.get_by_role("radio", name=name).first.press("Enter")
        page.locator(".outcomes:not(.waiting) button:visible", has_text="+4").first.press("Enter")


def test_the_picture_has_no_column_for_a_figure_that_nobody_noted(new_page):
    club = make_club()
    final = Hand(kind=Kind.FINAL, points=(10, 4), loners=(2, 0, 0, 1))
    game = make_game(make_night(club), make_players(club), hands=[final])
    page = new_page(client=organizer_client(club))
    page.add_init_script(
        "window.written = []; CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);"
    )
    page.goto(f"/games/{game.pk}/")
    expect(page.locator(".recap thead th")).to_have_text(["This game", "Loners"])
    press(page, "Share a picture")
    expect(page.locator("#phone-page img")).to_be_visible()
    written = page.evaluate("written")
    assert written[written.index("Loners") + 1 : -1] == ["Ann", 2, "Cy", 0, "Bob", 0, "Di", 1]


def test_a_long_name_in_the_picture_wraps_and_stays_readable(new_page):
    club = make_club()
    spaced, solid = "Wilhelmina Featherstonehaugh-Cholmondeley of Upper Sandusky", "W" * 60
    players = make_players(club, [spaced, "Bob", solid, "Di"])
    final = Hand(kind=Kind.FINAL, points=(10, 4), loners=(2, 0, 0, 1))
    game = make_game(make_night(club), players, hands=[final])
    page = new_page(client=organizer_client(club))
    page.add_init_script(
        """window.written = [];
        CanvasRenderingContext2D.prototype.fillText = function (text, x, y, room) {
          const size = parseFloat(this.font.match(/[\\d.]+px/));
          written.push([String(text), size, this.measureText(text).width - room]);
        };"""
    )
    page.goto(f"/games/{game.pk}/")
    press(page, "Share a picture")
    expect(page.locator("#phone-page img")).to_be_visible()
    texts, sizes, overflows = zip(*page.evaluate("written"), strict=True)
    assert solid in "".join(texts) and "Sandusky" in " ".join(texts)
    assert min(sizes[1:-1]) >= 33 and max(overflows) < 5


def test_a_clubs_record_and_the_picture_need_no_signal(new_page):
    club = make_club()
    night, players = make_night(club), make_players(club)
    for points in ((10, 4), (10, 4), (4, 10)):
        make_game(night, players, score=points)
    game = make_game(night, players, hands=[loner(0), euchred(1), euchred(2)])
    page = new_page()
    open_game(page, game).wait_for_function("() => library.all()[0].rivalry")
    go_offline(page)
    win_alone(page, "Cy")
    expect(record_on(page)).to_have_text("Head to head · At this clubAnn & Cy lead 3–1")
    expect(page.locator(".recap tbody tr")).to_have_text(["Ann11", "Cy11", "Bob01", "Di01"])

    press(page, "Share a picture")
    expect(page.locator("#phone-page img")).to_be_visible()
    with page.expect_download() as saved:
        press(page, "Save the picture", "link")
    assert Image.open(saved.value.path()).width == 1080
    press(page, "Back to the game")

    press(page, "Rematch")
    shows(page, 0, 0)
    win_alone(page, "Bob", 3)
    expect(record_on(page)).to_contain_text("At this clubAnn & Cy lead 3–2")
    with page.expect_response("**/rivalry/"):
        page.context.set_offline(False)
    all_sent(page)
    expect(record_on(page)).to_contain_text("At this clubAnn & Cy lead 3–2")


def test_the_phones_own_scorer_counts_its_notebook_and_uses_the_share_sheet(new_page, publish):
    page = new_page()
    page.add_init_script(SHARE_SHEET)
    page.goto(publish())
    page.evaluate("notebook.change({ sides: [['Di', 'Bob'], ['Ann', 'Cy']], wins: [40, 39] })")
    press(page, "Start a game", "link")
    type_names(page, ["Ann", "Bob", "Cy", "Di"])
    press(page, "Start")
    win_alone(page, "Ann", 3)
    expect(record_on(page)).to_contain_text("On this phoneTied at 40–40")
    press(page, "Share a picture")
    expect(page).to_have_title("euchre-game.png image/png")
    press(page, "Undo")
    expect(page.locator(".recap")).to_have_count(0)


def test_someone_who_only_watches_a_quick_game_gets_its_card(new_page):
    game = make_game(hands=[loner(0)] * 2)
    page = new_page()
    page.goto(f"/games/{link_for('watch', game=game).token}/")
    play(game, loner(2))
    expect(record_on(page)).to_contain_text("This eveningAnn & Cy lead 1–0")
    press(page, "Share a picture")
    expect(page.locator("#phone-page img")).to_be_visible()


@pytest.fixture
def table_in_a_round(new_page):
    """Its sides have met once, and its phone's clock stands still."""
    event = make_tournament(4)
    [game] = start_next(event)
    players = [seat.player for seat in game.seats.order_by("number")]
    night = make_night(event.club, date=game.date - timedelta(days=7))
    make_game(night, players, score=(10, 4))
    page, asked = new_page(), []
    page.clock.set_fixed_time(game.created_at)
    page.on("request", lambda request: request.url.endswith("/rivalry/") and asked.append(request))
    with page.expect_response("**/live/**"):
        open_game(page, game)

    def wait(seconds):
        with page.expect_response("**/rivalry/"):
            page.clock.set_fixed_time(game.created_at + timedelta(seconds=seconds))
        page.wait_for_function("() => library.all()[0].rivalry")

    leaders = f"At this club{players[0]} & {players[2]} lead"
    return SimpleNamespace(page=page, asked=asked, wait=wait, night=night, players=players, leaders=leaders)


def test_a_table_in_a_round_asks_for_its_record_after_a_while(table_in_a_round):
    table, page = table_in_a_round, table_in_a_round.page
    win_alone(page, str(table.players[0]))
    all_sent(page)
    assert not table.asked

    table.wait(41)
    go_offline(page)
    win_alone(page, str(table.players[0]), 2)
    expect(record_on(page)).to_contain_text(f"{table.leaders} 2–0")


def test_a_table_in_a_round_gets_its_record_with_its_result(table_in_a_round):
    table, page = table_in_a_round, table_in_a_round.page
    win_alone(page, str(table.players[0]), 3)
    expect(record_on(page)).to_contain_text(f"{table.leaders} 2–0")
    assert not table.asked


def test_a_tables_record_counts_what_was_entered_during_its_game(table_in_a_round):
    table, page = table_in_a_round, table_in_a_round.page
    table.wait(41)
    make_game(table.night, table.players, score=(10, 6))
    win_alone(page, str(table.players[0]), 3)
    expect(record_on(page)).to_contain_text(f"{table.leaders} 3–0")


def test_a_finished_game_that_is_opened_again_has_the_latest_record(table_in_a_round):
    table, page = table_in_a_round, table_in_a_round.page
    table.wait(41)
    win_alone(page, str(table.players[0]), 3)
    all_sent(page)
    make_game(table.night, table.players, score=(10, 6))
    page.reload()
    expect(record_on(page)).to_contain_text(f"{table.leaders} 3–0")


def test_a_match_goes_on_with_no_signal(new_page):
    [game] = start_next(make_tournament(2, "knockout", match_length=3))
    play(game, loner(1), loner(1))
    page = open_game(new_page(), game)
    go_offline(page)
    win_alone(page, str(game.seats.get(number=1).player))
    expect(page.locator(".match")).to_have_text(f"Game 1 of 3 · {game.match.away} lead 1–0")
    press(page, "Undo")
    expect(page.locator(".match")).to_have_text("Game 1 of 3 · Match score 0–0")


def test_a_tie_at_the_bell_is_played_off_with_no_signal(new_page):
    [game] = start_next(make_tournament(2, "knockout"))
    play(game, loner(0))
    Round.objects.update(bell_at=game.created_at)
    page = open_game(new_page(), game)
    go_offline(page)
    for _ in range(2):
        win_alone(page, str(game.seats.get(number=1).player))
    page.context.set_offline(False)
    all_sent(page)
    shows(page, 4, 8)
    assert waiting(game) == 0


def test_an_organizer_is_offered_the_notebook_only_once_the_phone_has_a_game(new_page):
    page = new_page(client=organizer_client(make_club()))
    fold = page.get_by_text("Start a record from a notebook")
    page.goto("/")
    expect(fold).to_be_hidden()
    open_game(page, make_game()).goto("/")
    expect(fold).to_be_visible()


def test_the_phone_counts_loners_and_euchres_as_the_engine_does(browser):
    page = browser.new_page()
    page.add_script_tag(path=finders.find("scoring/records.js"))
    page.add_script_tag(path=finders.find("scoring/recap.js"))
    rng, views, expected = random.Random(1), [], []
    for house in map(preset, PRESETS):
        choices = [hand for hand in every_hand(house) if hand.kind != Kind.FORFEIT]
        sheets = [rng.choices(choices, k=rng.randint(1, 12)) for _ in range(30)]
        if house == preset():
            sheets.append([Hand(kind="final", points=(10, 4))])
            sheets.append(
                [made(0), Hand(kind="final", points=(10, 4), loners=(1, None, 0, 0), euchres=(2, 1))]
            )
        for hands in sheets:
            game = replay(house, hands)
            views.append(
                {
                    "names": [""] * house.seats,
                    "sides": [""] * house.sides,
                    "entries": [entry_data(house, hand) for hand in hands],
                    "lines": [not line.after_the_end for line in game.lines],
                }
            )
            shares = [credit(game, seat) for seat in range(house.seats)]
            expected.append([[share.loners, share.euchres] for share in shares])
    count = "(views) => JSON.parse(views).map((view) => recap.featsOf(view).map((row) => row.slice(2)))"
    assert page.evaluate(count, json.dumps(views)) == expected
    page.close()
