from games.queries.standings import club_table, event_table, nightly_results
from tests.factories import make_club, make_game, make_night, make_players


def test_a_finished_game_is_in_every_table(db):
    club = make_club(standings_options={"criteria": ["wins", "head_to_head", "strength"]})
    stage, players = make_night(club, standings_options=club.standings_options), make_players(club)
    make_game(stage, players, score=(10, 4))
    nightly = nightly_results([stage.event], until=stage.event.date).table(stage.event.pk)
    for table in (event_table(stage.event), event_table(stage.event, stage=stage), club_table(club), nightly):
        assert [row[:8] for row in table.export_rows()] == [
            (1, "Ann", 1, 1, 0, 0, 10, 4),
            (1, "Cy", 1, 1, 0, 0, 10, 4),
            (3, "Bob", 1, 0, 1, 0, 4, 10),
            (3, "Di", 1, 0, 1, 0, 4, 10),
        ]
