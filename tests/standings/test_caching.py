"""A long history is added up once. Whatever then changes, the figures are those of a fresh reading."""

import datetime
import io
from random import Random

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.db import transaction
from django.db.models import F
from django.test import override_settings

from games.features.clubs.services.anonymity import make_anonymous
from games.features.clubs.services.events import close_event
from games.features.clubs.services.players import merge_players
from games.features.common.queries import caching
from games.features.common.services.locks import changing_event
from games.features.files.services.importing.undo import undo_import
from games.features.hosting.services.simulation import simulate_game
from games.features.leagues.queries.seasons import season_table
from games.features.scoring.queries.games import load_sheet
from games.features.scoring.services.corrections import set_final_score
from games.features.scoring.services.games import draft_game, save_games
from games.features.scoring.services.hands import new_key
from games.features.scoring.services.removals import take_out_mistake
from games.features.scoring.services.table import seat_player
from games.features.standings.queries import ladders, sql
from games.features.standings.queries.results import Results
from games.features.standings.queries.tables import club_table, final_table
from games.features.statistics.queries.ratings import ratings
from games.features.statistics.queries.statistics import Names, all_figures, results_of
from games.models import Event, Game
from games.rules import Hand
from games.standings.statistics import summarize
from tests.factories import ORGANIZER, make_club, make_game, make_night, make_players
from tests.leagues.making import make_season
from tests.sheets.files import HEAD, bring

pytestmark = pytest.mark.django_db
FIRST_DAY = datetime.date(2025, 1, 1)
NO_CACHE = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}


@pytest.fixture
def ladder(monkeypatch):
    """45 games among 6 players, and a seventh who has none. Histories count as long from 20 games."""
    monkeypatch.setitem(caching.running_total.__kwdefaults__, "recent", 10)
    cache.clear()
    club, rng = make_club(), Random(1)
    players = make_players(club, 7)
    stage = make_night(club, date=FIRST_DAY, kind=Event.Kind.LADDER, ladder_order="rating")
    sheets = []
    for number in range(45):
        hands, day = simulate_game(rng, stage.rules, [0] * 4), FIRST_DAY + datetime.timedelta(number // 8)
        sheets.append(draft_game(stage=stage, players=rng.sample(players[:6], 4), hands=hands, date=day))
    save_games(sheets)
    return stage.event


def add_game(game, players):
    make_game(game.stage, players[:4], score=(10, 0))


def add_earlier_game(game, players):
    make_game(game.stage, players[:4], score=(10, 0), date=FIRST_DAY)


def correct_score(game, players):
    points = (0, 10) if game.winner == 0 else (10, 0)
    set_final_score(game=game, actor=ORGANIZER, key=new_key(), hand=Hand(kind="final", points=points))


def correct_player(game, players):
    seat_player(game=game, actor=ORGANIZER, key=new_key(), seat=0, player=players[6], substitute=False)


def take_out(game, players):
    take_out_mistake(load_sheet(game), ORGANIZER)


def merge(game, players):
    merge_players(player=players[0], into=players[6], actor=ORGANIZER)


@pytest.mark.parametrize("place", [0, 44], ids=["first game", "last game"])
@pytest.mark.parametrize(
    "change", [add_game, add_earlier_game, correct_score, correct_player, take_out, merge]
)
def test_a_change_made_by_another_process_shows_at_once(ladder, change, place):
    club, games = ladder.club, list(ladder.games.order_by("pk"))

    def read():
        table = ladders.Ladder(ladder)
        worths = [(rating.players, round(rating.worth, 6)) for rating in ratings(club)]
        moves = [table.moves(games[at]) for at in (43, 25, 2)]
        standings = final_table(ladder).export_rows(), club_table(club).export_rows()
        return moves, table.players(), table.pairs(), all_figures(club), worths, standings

    before = read()
    with override_settings(CACHES=NO_CACHE):
        change(games[place], list(club.players.order_by("pk")))
        afresh = read()
    assert read() == afresh != before


@pytest.mark.parametrize("change", [add_game, correct_score, correct_player, take_out, merge])
def test_a_change_to_a_closed_night_shows_at_once_in_the_all_time_standings(change):
    club = make_club()
    players = make_players(club, 7)
    game = make_game(make_night(club, date=FIRST_DAY), players[:4], score=(10, 3))
    make_game(make_night(club), players[:4], score=(10, 5))
    close_event(event=game.event, actor=ORGANIZER)
    before = club_table(club)
    assert before.row_of(players[1].pk).totals.points_for == 8
    with override_settings(CACHES=NO_CACHE):
        change(game, players)
        afresh = club_table(club).export_rows()
    assert club_table(club).export_rows() == afresh != before.export_rows()


@pytest.mark.parametrize("change", [add_game, correct_score, correct_player, take_out, merge])
def test_a_change_shows_at_once_in_a_seasons_standings_and_reads_only_its_night(change, monkeypatch):
    club = make_club()
    players, season = make_players(club, 7), make_season(club)
    game = make_game(make_night(club, date=FIRST_DAY, season=season), players[:4], score=(10, 3))
    make_game(make_night(club, season=season), players[:4], score=(10, 5))

    def read(*, so_far):
        return season_table(season, so_far=so_far).as_table().export_rows()

    before = read(so_far=True)
    with override_settings(CACHES=NO_CACHE):
        change(game, players)
    afresh = read(so_far=False)
    sums, nights_read = sql.sums, []
    monkeypatch.setattr(sql, "sums", lambda scope: nights_read.extend(scope.events) or sums(scope))
    assert read(so_far=True) == afresh != before
    assert change is merge or nights_read == [game.event_id]


def test_a_ladders_first_result_of_a_day_reads_its_latest_games_once(ladder, django_assert_num_queries):
    ladders.Ladder(ladder).players()
    next_day = FIRST_DAY + datetime.timedelta(30)
    game = make_game(ladder.stages.get(), list(ladder.club.players.all()[:4]), score=(10, 0), date=next_day)
    with django_assert_num_queries(10):
        ladders.Ladder(ladder).players()
    with django_assert_num_queries(7):
        ladders.Ladder(ladder).moves(game)


@pytest.mark.django_db(transaction=True)
def test_a_correction_made_after_a_restore_shows_at_once(ladder, settings, tmp_path):
    def read():
        standings = final_table(ladder).export_rows(), club_table(ladder.club).export_rows()
        return ladders.Ladder(ladder).players(), all_figures(ladder.club), standings

    settings.DATA_DIR, backup = tmp_path, tmp_path / "backup.zip"
    players = list(ladder.club.players.order_by("pk"))
    call_command("backup", backup, stdout=io.StringIO())
    correct_score(ladder.games.earliest("pk"), players)
    before = read()
    call_command("restore", backup, "--replace", stdout=io.StringIO())
    with override_settings(CACHES=NO_CACHE):
        correct_player(ladder.games.earliest("pk"), players)
        afresh = read()
    assert read() == afresh != before


def test_an_import_that_replaces_old_results_shows_at_once_and_so_does_its_undoing(monkeypatch):
    def read():
        worths = [(rating.players, round(rating.worth, 6)) for rating in ratings(club)]
        return club_table(club).export_rows(), all_figures(club), worths

    monkeypatch.setitem(caching.running_total.__kwdefaults__, "recent", 2)
    cache.clear()
    club, sheet = make_club(), f"Date,Round,Table,{HEAD}\n"
    for day in range(1, 9):
        sheet += f"2025-03-0{day},1,1,Ann,Bob,10,Cy,Di,{day}\n"
    bring(club, sheet)
    before = read()
    with override_settings(CACHES=NO_CACHE):
        bring(club, sheet.replace("Bob", "Zelda", 1), {"*": "correct"})
        afresh = read()
    assert club.imports.latest("pk").replacements.exists()
    assert read() == afresh != before
    undo_import(done=club.imports.latest("pk"), actor=ORGANIZER)
    assert read() == before


def test_a_refused_payout_leaves_nothing_under_the_next_version(ladder):
    with changing_event(ladder, ORGANIZER):
        before = final_table(ladder).export_rows()
        transaction.set_rollback(True)
    with override_settings(CACHES=NO_CACHE):
        correct_score(ladder.games.earliest("pk"), [])
        afresh = ladders.Ladder(ladder).players(), final_table(ladder).export_rows()
    assert (ladders.Ladder(ladder).players(), final_table(ladder).export_rows()) == afresh
    assert afresh[1] != before


def test_an_erased_name_leaves_a_ladders_table_at_once(ladder):
    player = ladder.club.players.earliest("pk")
    name = player.name
    assert name in str(final_table(ladder).export_rows())
    make_anonymous(player=player, actor=ORGANIZER)
    assert name not in str(final_table(ladder).export_rows())


def test_options_that_change_while_a_page_is_drawn_show_on_the_next(ladder):
    Event.objects.filter(pk=ladder.pk).update(standings_options={"substitute": "regular"})
    assert final_table(ladder).options.substitute != "regular"
    assert final_table(Event.objects.get(pk=ladder.pk)).options.substitute == "regular"


def test_a_result_that_lands_while_a_page_is_drawn_shows_on_the_next(ladder):
    page = ladders.Ladder(ladder)
    page.players()
    with override_settings(CACHES=NO_CACHE):
        correct_score(ladder.games.earliest("pk"), [])
        afresh = ladders.Ladder(ladder).pairs()
    page.pairs()
    assert ladders.Ladder(ladder).pairs() == afresh


def test_figures_that_carry_on_are_those_of_one_reading(ladder):
    names = Names(ladder.club_id, "player")
    results = results_of(ladder.club, names, min(names.shown))
    whole = summarize(results)
    for split in range(len(results) + 1):
        assert summarize(results[split:], summarize(results[:split])) == whole


def test_a_new_result_reads_only_the_latest_games(ladder, monkeypatch):
    ladders.Ladder(ladder).players()
    game = make_game(ladder.stages.get(), list(ladder.club.players.all()[:4]), score=(10, 0))
    read, games_read = ladders.Ladder._read, []
    monkeypatch.setattr(ladders.Ladder, "_read", lambda self, ids: games_read.extend(ids) or read(self, ids))
    assert len(ladders.Ladder(ladder).moves(game)) == 4
    assert len(games_read) == 11
    make_game(ladder.stages.get(), list(ladder.club.players.all()[:4]), score=(10, 0))
    assert len(ladders.Ladder(ladder).moves(game)) == 4
    assert len(games_read) == 11


def moves_afresh(ladder, game):
    with override_settings(CACHES=NO_CACHE):
        return ladders.Ladder(ladder).moves(game)


def test_the_first_look_at_each_new_game_lists_only_the_latest(ladder, django_assert_num_queries):
    stage, players, rng = ladder.stages.get(), list(ladder.club.players.all()), Random(2)
    game = ladder.games.latest("pk")
    ladders.Ladder(ladder).moves(game)
    for number in range(25):
        # Starting the next game at a table does this to the last.
        ladder.games.filter(pk=game.pk).update(version=F("version") + 1)
        day = FIRST_DAY + datetime.timedelta(30 + number // 3)
        game = make_game(stage, rng.sample(players, 4), score=(10, number % 10), date=day)
        if number == 12:
            ladders.Ladder(ladder).moves(ladder.games.earliest("pk"))
        page = ladders.Ladder(ladder)
        with django_assert_num_queries(5):
            moves = page.moves(game)
        assert len(page._known) <= 20
        assert moves == moves_afresh(ladder, game) != []


def move_to_the_end(game, players):
    Game.objects.filter(pk=game.pk).update(date=FIRST_DAY + datetime.timedelta(99))


@pytest.mark.parametrize("place", [0, 34, 35, 44])
@pytest.mark.parametrize(
    "change", [add_earlier_game, correct_score, correct_player, take_out, merge, move_to_the_end]
)
def test_the_next_game_to_finish_counts_a_change_to_an_earlier_one(ladder, change, place):
    games, players = list(ladder.games.order_by("pk")), list(ladder.club.players.order_by("pk"))
    ladders.Ladder(ladder).moves(games[-1])
    game = make_game(games[0].stage, players[3:], score=(10, 0), date=FIRST_DAY + datetime.timedelta(30))
    unchanged = moves_afresh(ladder, game)
    with override_settings(CACHES=NO_CACHE):
        change(games[place], players)
    assert ladders.Ladder(ladder).moves(game) == moves_afresh(ladder, game) != unchanged


def test_a_new_result_adds_only_the_latest_games_to_a_ladders_table(ladder, monkeypatch):
    final_table(ladder)
    make_game(ladder.stages.get(), list(ladder.club.players.all()[:4]), score=(10, 0))
    whole = Results(sql.Scope(club=ladder.club_id), {}).overall.totals
    sums, games_read = sql.sums, []
    monkeypatch.setattr(sql, "sums", lambda scope: games_read.append(len(scope.games)) or sums(scope))
    for table in (final_table(ladder), club_table(ladder.club)):
        assert {row.competitor: row.totals for row in table.rows} == whole
    assert games_read == [11, 11]


def test_an_import_that_corrects_a_ladder_shows_at_once_and_so_does_its_undoing(monkeypatch):
    def bobs_games():
        whole = Results(sql.Scope(club=club.pk), {}).overall.totals
        for table in (final_table(ladder), club_table(club)):
            assert {row.competitor: row.totals for row in table.rows} == whole
        return whole[club.players.get(name="Bob").pk].games

    monkeypatch.setitem(caching.running_total.__kwdefaults__, "recent", 2)
    cache.clear()
    club, sheet = make_club(), f"Date,{HEAD}\n"
    ladder = make_night(club, date=FIRST_DAY, kind=Event.Kind.LADDER).event
    for day in range(1, 9):
        sheet += f"2025-03-0{day},Ann,Bob,10,Cy,Di,{day}\n"
    bring(club, sheet)
    assert bobs_games() == 8
    bring(club, sheet.replace("Bob", "Zelda", 1), {"*": "correct"})
    assert bobs_games() == 7
    undo_import(done=club.imports.latest("pk"), actor=ORGANIZER)
    assert bobs_games() == 8
