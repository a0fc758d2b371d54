import datetime
from uuid import UUID

import pytest

from games.features.clubs.services.anonymity import make_anonymous
from games.features.clubs.services.players import update_player
from games.features.files.queries.exports import export_table
from games.features.files.services.importing.additions import outcome
from games.features.files.services.importing.plan import plan_import
from games.features.files.services.importing.undo import undo_import
from games.features.standings.queries.tables import club_table
from games.models import Player, RememberedName, Replacement
from games.rules import limits
from games.sheets.output.writing import as_csv
from games.sheets.records import BadFile
from games.sheets.report import Answers
from tests.factories import ORGANIZER, make_game, make_night, make_players
from tests.sheets.files import HEAD, bring, read

pytestmark = pytest.mark.django_db
MARCH_4 = datetime.date(2026, 3, 4)
CORRECT = {"*": "correct"}
DATED = f"""Date,{HEAD}
2026-03-04,Ann,Robert,10,Cy,Di,7
2026-03-04,Ann,Cy,4,Robert,Di,11
2026-03-11,Ann,Di,10,Robert,Cy,2
"""
UNDATED = "\n".join(line.partition(",")[2] for line in DATED.splitlines())
TOTALS = "Name,2026-03-04,2026-03-11\nAnn,50,40\nRobert,55,45\nCy,30,35\n"
WINNERS = "Date,Winner 1,Winner 2,Loser 1,Loser 2\n2026-03-04,Ann,Robert,Cy,Di\n2026-03-11,Ann,Cy,Robert,Di\n"
BALANCES = "Name,Played,Won,Lost,Points\nAnn,4,3,1,30\nRobert,4,1,3,23\nCy,4,2,2,25\n"
SHEETS = {"dated": DATED, "undated": UNDATED, "totals": TOTALS, "winners": WINNERS, "balances": BALANCES}
every_sheet = pytest.mark.parametrize("sheet", SHEETS.values(), ids=SHEETS)


def table(club):
    found = club_table(club)
    return {found.name(row): (row.totals.points, row.totals.all_wins) for row in found.rows}


def games(club):
    return club.games.filter(event__hidden=False).count()


def dates(club):
    return sorted(str(event.date) for event in club.events.all())


@every_sheet
@pytest.mark.parametrize("slip", ["Robret", "Bob"])
def test_a_mended_name_adds_nothing_and_can_correct_the_roster(club, sheet, slip):
    bring(club, sheet.replace("Robert", slip))
    before = table(club)
    plan = bring(club, sheet)
    assert (table(club), club.players.count()) == (before, len(before))
    assert "left out" in outcome(plan) and "already been imported" not in outcome(plan)
    bring(club, sheet, CORRECT)
    before["Robert"] = before.pop(slip)
    assert table(club) == before
    assert "already been imported" in outcome(bring(club, sheet))


@pytest.mark.parametrize("sheet", [DATED, UNDATED])
def test_a_name_that_was_misspelt_in_one_row(club, sheet):
    bring(club, sheet.replace("Robert", "Robret", 1))
    assert (len(bring(club, sheet).changed), club.games.count()) == (1, 3)
    bring(club, sheet, CORRECT)
    assert (table(club)["Robert"], club.players.count()) == ((23, 2), 4)


@pytest.mark.parametrize("sheet", [DATED, TOTALS, WINNERS], ids=["games", "totals", "winners"])
@pytest.mark.parametrize(("wrong", "times"), [("2026", -1), ("2026-03-11", 1), ("2026-03-04", 1)])
def test_a_mended_year_adds_nothing_and_can_move_the_results(club, sheet, wrong, times):
    bring(club, sheet.replace(wrong, wrong.replace("2026", "2025"), times))
    before = table(club)
    assert bring(club, sheet).changed and table(club) == before
    assert not bring(club, sheet, CORRECT).refused
    assert (table(club), dates(club)) == (before, ["2026-03-04", "2026-03-11"])
    assert "already been imported" in outcome(bring(club, sheet))


@every_sheet
def test_a_player_renamed_in_between(club, sheet):
    bring(club, sheet)
    player = club.players.get(name="Robert")
    update_player(player=player, actor=ORGANIZER, name="Zed", note="", retired=False)
    assert "already been imported" in outcome(bring(club, sheet))


@every_sheet
def test_an_erased_name_does_not_come_back(club, sheet):
    bring(club, sheet)
    make_anonymous(player=club.players.get(name="Robert"), actor=ORGANIZER)
    before = table(club)
    bring(club, sheet, CORRECT)
    assert table(club) == before
    bring(club, f"Date,{HEAD}\n2026-04-01,Ann,Robert,10,Cy,Di,0")
    assert "robert" not in str([*club.players.values(), *RememberedName.objects.values()]).lower()


@every_sheet
@pytest.mark.parametrize(
    "other", [{"season": "Fall"}, {"season": "Spring", "name": "Two"}, {"date": MARCH_4}, {}]
)
def test_another_season_or_night_adds_nothing(club, sheet, other):
    bring(club, sheet, season="Spring", name="One")
    before = table(club)
    bring(club, sheet, **other)
    assert table(club) == before


def test_another_season_can_move_the_nights(club):
    bring(club, DATED, season="Spring")
    bring(club, DATED, CORRECT, season="Fall")
    assert {str(event.season) for event in club.events.all()} == {"Fall"}


@pytest.mark.parametrize("name", ["", "Week 1", "Thursday"])
def test_a_game_scored_on_phones_with_a_slightly_different_score(club, name):
    stage = make_night(club, "Week 1", date=MARCH_4)
    game = make_game(stage, make_players(club, ["Cy", "Ann", "Di", "Robert"]), score=(6, 10))
    row = "\n".join(DATED.splitlines()[:2])
    assert bring(club, row, name=name).changed and club.games.count() == 1
    bring(club, row, CORRECT, name=name)
    game.refresh_from_db()
    assert (game.scores, club.games.count()) == ([7, 10], 1)


def test_a_forgotten_game_joins_its_night_only_on_the_organizers_word(club):
    bring(club, DATED)
    for sheet in (DATED + "2026-03-11,Ann,Cy,10,Robert,Di,5", f"Date,{HEAD}\n2026-03-04,Ed,Flo,10,Gus,Hal,5"):
        games = club.games.count()
        assert len(bring(club, sheet).changed) == 1 and club.games.count() == games
        bring(club, sheet, {"*": "add"})
    assert [event.games.count() for event in club.events.order_by("date")] == [3, 2]


def test_the_same_four_with_the_same_score_a_week_later_are_new(club):
    for day in ("04", "11"):
        bring(club, f"Date,{HEAD}\n2026-03-{day},Ann,Robert,10,Cy,Di,7")
    assert club.games.count() == 2


def test_a_file_that_is_planned_twice_still_gives_no_ids_of_its_own(club):
    bring(club, DATED, name="Week 1")
    parsed = read(DATED, name="Another name")
    first, second = (plan_import(club, parsed) for _ in range(2))
    assert (first.repeats, first.games) == (second.repeats, second.games) == (3, [])


def test_the_answer_about_a_near_name_is_remembered(club):
    bring(club, DATED)
    week = f"Date,{HEAD}\n2026-04-01,Ann,Rob,10,Cy,Di,0"
    (question,) = plan_import(club, read(week)).questions
    bring(club, week, {question.key: "keep"})
    assert not bring(club, week.replace("04-01", "04-08").replace(",0", ",1")).questions
    assert (club.players.count(), table(club)["Robert"]) == (4, (43, 4))


def test_a_changed_total_is_corrected_and_left_out_totals_are_not_called_imported(club):
    bring(club, TOTALS)
    bring(club, TOTALS.replace("50", "-5"), CORRECT)
    assert table(club)["Ann"] == (35, 0)
    make_game(make_night(club, date=datetime.date(2026, 4, 1)), make_players(club, "WXYZ"), score=(10, 4))
    assert (
        outcome(bring(club, "Date,Name,Points\n2026-04-01,Ann,9"))
        == "Nothing was added. 1 total is left out."
    )


def test_a_night_takes_no_more_than_its_limit(club, monkeypatch):
    monkeypatch.setattr(limits, "GAMES_PER_NIGHT", 2)
    bring(club, DATED)
    with pytest.raises(BadFile, match="A night can have 2 games"):
        bring(club, f"Date,{HEAD}\n2026-03-04,Ed,Flo,10,Gus,Hal,5", {"*": "add"})


def test_one_answer_for_a_whole_file_does_not_replace_a_night_with_a_part_of_it(club):
    bring(club, DATED)
    before = table(club)
    bring(club, f"Date,{HEAD}\n2026-03-04,Ann,Di,10,Robert,Cy,5", CORRECT)
    assert table(club) == before


def test_a_row_that_is_deleted_is_shown_and_can_be_removed(club):
    bring(club, DATED)
    shorter = DATED.replace("2026-03-04,Ann,Cy,4,Robert,Di,11\n", "")
    (night,) = bring(club, shorter).changed
    assert (night.only_club, night.only_file, games(club)) == (["Ann & Cy vs. Robert & Di, 4-11"], [], 3)
    bring(club, shorter, CORRECT)
    assert games(club) == 2


def test_a_row_whose_date_is_mended_to_a_new_night_is_one_change(club):
    bring(club, DATED)
    mended = DATED.replace("2026-03-04,Ann,Cy", "2026-03-18,Ann,Cy")
    assert len(bring(club, mended).changed) == 1 and games(club) == 3
    bring(club, mended, CORRECT)
    assert [event.games.count() for event in club.events.order_by("date")] == [1, 1, 1]


def test_games_can_replace_the_totals_that_a_sheet_brought(club):
    bring(club, TOTALS)
    before = table(club)
    assert len(bring(club, DATED).changed) == 2 and table(club) == before
    bring(club, DATED, {one.key: "correct" for one in bring(club, DATED).changed})
    assert (table(club)["Ann"], club.events.count()) == ((24, 2), 2)


def test_a_row_that_was_skipped_as_bad_does_not_take_its_game_away(club):
    bring(club, DATED)
    bring(club, DATED.replace("Di,11", "Di,x"), CORRECT, answers=Answers(skip_bad_rows=True))
    assert games(club) == 3


@pytest.mark.parametrize("times", [1, -1], ids=["a replaced player", "a renamed player"])
def test_making_someone_anonymous_erases_the_misspelling_that_was_kept_for_undo(club, times):
    bring(club, DATED.replace("Robert", "Robret", times))
    bring(club, DATED, CORRECT)
    make_anonymous(player=club.players.get(name="Robert"), actor=ORGANIZER)
    assert "Rob" not in str([*Player.with_hidden.values(), *Replacement.objects.values()])
    undo_import(done=club.imports.latest("pk"), actor=ORGANIZER)
    assert "Rob" not in str(table(club)) and games(club) == 3


def from_a_phone(number, score, third="Cy"):
    return f"date,game_id,{HEAD}\n2026-03-04,{UUID(int=number, version=4)},Ann,Bob,10,{third},Di,{score}\n"


@pytest.mark.parametrize("score", [7, 8])
def test_a_second_phones_game_by_the_same_pairs_is_another_game(club, score):
    for _ in range(2):
        for sheet in (from_a_phone(1, 7), from_a_phone(2, score)):
            assert not bring(club, sheet).changed
    assert sorted(game.scores for game in club.events.get().games.all()) == [[10, 7], [10, score]]


def test_a_sheet_never_replaces_a_phones_game(club):
    bring(club, from_a_phone(1, 7))
    sheet = f"Date,{HEAD}\n2026-03-04,Ann,Bob,10,Sy,Di,6\n"
    (night,) = bring(club, sheet, CORRECT).changed
    assert (set(night.options), table(club)["Cy"], games(club)) == ({"keep", "add"}, (7, 0), 1)


def test_a_game_with_an_id_keeps_it_when_its_players_are_mended(club):
    bring(club, from_a_phone(1, 7))
    bring(club, from_a_phone(1, 5, "Edward"), CORRECT)
    game = club.events.get().games.get()
    assert (game.uid, table(club)["Edward"]) == (UUID(int=1, version=4), (5, 0))
    undo_import(done=club.imports.latest("pk"), actor=ORGANIZER)
    assert (club.games.get().uid, table(club)["Cy"]) == (game.uid, (7, 0))


def test_a_download_from_before_a_replacement_doubles_nothing(club):
    bring(club, DATED)
    download, before = b"".join(as_csv(export_table("games", club))), table(club)
    bring(club, DATED.replace("Cy,Di,7", "Cy,Di,8"), CORRECT)
    assert len(bring(club, download).changed) == 1 and games(club) == 3
    bring(club, download, CORRECT)
    assert table(club) == before
