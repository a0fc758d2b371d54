"""Each reader is told of the next night that is theirs."""

import datetime

import pytest
from django.utils import timezone

from games.features.clubs.services.players import merge_players
from games.features.common.queries.own_player import own_ids
from games.features.leagues.queries.fixtures import fixtures_of
from games.features.leagues.services.divisions import set_divisions
from games.features.leagues.services.fixtures import enter_teams
from games.features.leagues.services.schedules import plan_schedule
from games.features.leagues.services.seasons import close_season, start_next_season
from games.features.news.queries.outings import next_outing
from games.features.news.queries.posts import night_post, season_post
from games.models import Team
from tests.factories import ORGANIZER, make_game, make_night, make_players
from tests.leagues.making import TEAMS, make_season, type_scores

pytestmark = pytest.mark.django_db


def in_days(days):
    return timezone.localdate() + datetime.timedelta(days=days)


def make_weekly_league(club, name, played_days_ago):
    season = make_season(club, name)
    last = make_night(club, f"{name} 1", in_days(-played_days_ago), season=season)
    players = make_players(club, [f"{name} {letter}" for letter in "ABCD"])
    make_game(last, players, score=(10, 4))
    make_night(club, f"{name} 2", in_days(7 - played_days_ago), season=season)
    club.is_readable = True
    last.event.club = club
    return season, last.event, players[0]


def test_with_two_leagues_each_is_told_of_its_own_night(club):
    _, _, on_mondays = make_weekly_league(club, "Monday", played_days_ago=3)
    thursdays, tonight, on_thursdays = make_weekly_league(club, "Thursday", played_days_ago=0)
    assert night_post(tonight).next.title == "Thursday 2"
    assert season_post(thursdays).next.title == "Thursday 2"
    assert next_outing(club, on_mondays).title == "Monday 2"
    tonight.date = in_days(-1)
    tonight.save()
    assert next_outing(club, on_thursdays).title == "Thursday 2"
    (newcomer,) = make_players(club, ["Newcomer"])
    assert next_outing(club, newcomer).title == "Monday 2"


def test_a_player_is_told_of_the_league_that_they_played_in_under_another_name(club):
    make_weekly_league(club, "Monday", played_days_ago=3)
    _, _, alias = make_weekly_league(club, "Thursday", played_days_ago=1)
    (player,) = make_players(club, ["Newcomer"])
    merge_players(player=alias, into=player, actor=ORGANIZER)
    assert next_outing(club, player).title == "Thursday 2"


def test_a_players_ids_leave_out_a_team_that_an_import_still_hides(club, django_assert_num_queries):
    player, alias = make_players(club, ["Ann", "Annie"])
    merge_players(player=alias, into=player, actor=ORGANIZER)
    shown = Team.objects.create(club=club, name="Aces")
    hidden = Team.objects.create(club=club, name="Kings", hidden=True)
    alias.teams.add(shown, hidden)
    with django_assert_num_queries(1):
        assert own_ids(player) == ({player.pk, alias.pk}, {shown.pk})
        assert own_ids(shown) == (set(), {shown.pk})


def test_a_leagues_last_night_leads_to_its_next_season(club):
    make_weekly_league(club, "Monday", played_days_ago=3)
    thursdays, last, player = make_weekly_league(club, "Thursday", played_days_ago=1)
    close_season(season=thursdays, actor=ORGANIZER)
    assert night_post(last).next is None
    spring = start_next_season(season=thursdays, actor=ORGANIZER, name="Spring")
    make_night(club, "Spring 1", in_days(13), season=spring)
    assert night_post(last).next.title == next_outing(club, player).title == "Spring 1"


def test_two_divisions_on_one_evening_have_played_one_night(club):
    season = make_season(club, teams=True, scheme="league")
    new = [(name, [f"{name} one", f"{name} two"]) for name in TEAMS[:4]]
    enter_teams(season=season, actor=ORGANIZER, teams=[], new=new)
    places = {team.pk: 1 + (team.name in TEAMS[2:]) for team in season.teams.all()}
    set_divisions(season=season, actor=ORGANIZER, names=["Premier", "Second"], places=places)
    for division in season.divisions.all():
        plan_schedule(
            season=season, actor=ORGANIZER, first_date=in_days(0), meetings=2, length=1, division=division
        )
    assert season.events.filter(date=in_days(0)).count() == 2
    for tonights in fixtures_of(season).filter(event__date=in_days(0)):
        type_scores(tonights, (10, 4))
    post = season_post(season)
    assert (post.subtitle, post.next.date) == ("after 1 night", in_days(7))
    for night in season.events.filter(date=in_days(0)):
        night.club.is_readable = True
        assert night_post(night).next.date == in_days(7)
