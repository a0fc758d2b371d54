"""Which tie-breaks and prizes a season's new night gets."""

import datetime

import pytest

from games.features.clubs.services.events import close_event, create_event, reopen_event
from games.features.leagues.services.seasons import repeat_night, update_season
from games.features.standings.services import set_club_options, set_event_options
from games.models import Event, Season
from games.standings import Options
from games.standings.season import Scoring
from tests.factories import ORGANIZER, make_club
from tests.leagues.making import make_season

pytestmark = pytest.mark.django_db


def add_night(season):
    season = Season.objects.get(pk=season.pk)
    date = datetime.date(2026, 3, 4)
    return create_event(club=season.club, actor=ORGANIZER, name="Week 1", date=date, season=season)


def choose_prizes(season, *prizes):
    settings = {"name": season.name, "ranks_teams": False, "scoring": Scoring()}
    update_season(season=season, actor=ORGANIZER, options=Options(prizes=prizes), **settings)


def prizes_of(night):
    return Options.from_json(night.standings_options).prizes


def test_a_season_with_the_usual_options_does_not_give_its_night_the_clubs():
    season = make_season(make_club())
    choose_prizes(season, *Options().prizes)
    set_club_options(club=season.club, actor=ORGANIZER, options=Options(prizes=("loners",)))
    assert prizes_of(add_night(season)) == Options().prizes


@pytest.mark.parametrize(("its_own", "expected"), [(None, ("loners",)), ((), ())])
def test_a_change_after_the_last_night_closed_reaches_the_next_unless_it_had_its_own(its_own, expected):
    season = make_season(make_club())
    last = add_night(season)
    if its_own is not None:
        set_event_options(event=last, actor=ORGANIZER, options=Options(prizes=its_own))
    close_event(event=last, actor=ORGANIZER)
    choose_prizes(season, "euchres")
    choose_prizes(season, "loners")
    last = Event.objects.get()
    following = repeat_night(season=season, actor=ORGANIZER, last=last, date=datetime.date(2026, 3, 11))
    assert prizes_of(following) == expected
    assert prizes_of(last) == (Options().prizes if its_own is None else its_own)


def repeated(night):
    night = Event.objects.get(pk=night.pk)
    date = night.date + datetime.timedelta(days=7)
    return repeat_night(season=night.season, actor=ORGANIZER, last=night, date=date)


@pytest.mark.parametrize("closes_again", [False, True])
def test_reopening_the_last_night_loses_no_change_that_it_missed(closes_again):
    season = make_season(make_club())
    last = add_night(season)
    close_event(event=last, actor=ORGANIZER)
    choose_prizes(season, "loners")
    reopen_event(event=last, actor=ORGANIZER)
    if closes_again:
        close_event(event=last, actor=ORGANIZER)
    assert prizes_of(repeated(last)) == ("loners",)


def test_a_night_that_went_back_to_its_seasons_old_options_hands_them_on():
    season = make_season(make_club())
    choose_prizes(season, "euchres")
    first = add_night(season)
    choose_prizes(season, "loners")
    set_event_options(event=first, actor=ORGANIZER, options=Options(prizes=("euchres",)))
    second = repeated(first)
    assert prizes_of(second) == prizes_of(repeated(second)) == ("euchres",)
