"""A season's teams stay distinct, and so do its awards."""

import pytest

from games.features.common.services.base import Refused
from games.features.common.services.roster import create_team, update_team
from games.features.leagues.queries.fixtures import fixtures_of
from games.features.leagues.services.fixtures import enter_teams, set_teams
from games.features.leagues.services.seasons import close_season
from games.models import Playoff
from tests.factories import ORGANISER, make_club, make_players, organiser_client
from tests.leagues.making import make_league, make_season, type_scores
from tests.leagues.test_playoffs import seed

pytestmark = pytest.mark.django_db


def paste(season, name, *members):
    enter_teams(season=season, actor=ORGANISER, teams=list(season.teams.all()), new=[(name, members)])


def played_league(teams):
    season = make_league(teams, length=1)
    for fixture in fixtures_of(season):
        type_scores(fixture, (10, 0) if fixture.match.home.name < fixture.match.away.name else (0, 10))
    return season


def test_two_teams_cannot_share_a_name():
    club = make_club()
    players = make_players(club)
    create_team(club=club, actor=ORGANISER, members=players[:2], name="Aces")
    with pytest.raises(Refused, match="already a team called Aces, with Ann and Bob"):
        create_team(club=club, actor=ORGANISER, members=players[2:], name="ACES")
    other = create_team(club=club, actor=ORGANISER, members=players[2:], name="Ann & Cy")
    with pytest.raises(Refused, match="already a team called Aces"):
        update_team(team=other, actor=ORGANISER, members=players[2:], name="aces")
    assert create_team(club=club, actor=ORGANISER, members=players[::2]).name == "Ann & Cy (2)"


@pytest.mark.parametrize(("name", "called"), [("Aces", "Aces"), ("", "Ann & Bob & Cy")])
def test_pasting_a_team_with_one_more_member_adds_the_member(name, called):
    season = make_season(teams=True)
    paste(season, name, "Ann", "Bob")
    paste(season, name, "Ann", "Bob", "Cy")
    team = season.club.teams.get()
    assert (team.name, team.members.count()) == (called, 3)


def test_a_player_in_two_teams_of_a_season_is_pointed_out():
    season = make_season(teams=True)
    paste(season, "Aces", "Ann", "Bob")
    paste(season, "Kings", "Ann", "Cy")
    page = organiser_client(season.club).get(f"/seasons/{season.pk}/teams/").text
    assert "Ann is in more than one team in Winter: Aces and Kings." in page


def test_an_award_of_ones_own_cannot_take_an_automatic_ones_name():
    season = played_league(2)
    loser = season.teams.get(name="Bowers")
    with pytest.raises(Refused, match="already has an award called “champion”"):
        close_season(season=season, actor=ORGANISER, extra=[("champion", loser.pk)])
    assert not season.awards.exists()


def test_a_team_that_left_is_not_offered_as_a_seed():
    season = played_league(3)
    left = season.teams.get(name="Aces")
    set_teams(season=season, actor=ORGANISER, teams=season.teams.exclude(pk=left.pk))
    assert seed(season, seed1=left.pk).context["form"].has_error("seed1")
    seed(season, final_length=5)
    event = Playoff.objects.get().event
    assert [str(entrant) for entrant in event.entrants.order_by("number")] == ["Bowers", "Clubs"]
    assert event.stages.get().settings.final_length == 5
