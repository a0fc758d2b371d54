"""How a player is doing, in a line: "2nd last night, 21st overall"."""

from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from games.features.common.queries.own_player import own_ids, row_among
from games.features.leagues.queries.fixtures import fixtures_of, load_states
from games.features.leagues.queries.seasons import season_table
from games.features.news.queries.own_nights import nights_played
from games.features.standings.queries.tables import club_table, final_table
from games.models import Club, Event, Player, Season, Seat
from games.rules.english import counted, ordinal, score_text
from games.rules.regions import day_of_week, short_date
from games.standings import Row

_A_WEEK = 7


class Phrase(NamedTuple):
    text: str
    address: str


def own_news(club: Club, player: Player) -> list[Phrase]:
    """Their last night, and their place in their latest season or, if they are in none, of all time."""
    own = own_ids(player)
    seats = Seat.objects.filter(player__in=own.players, counted=True)
    nights = nights_played(club, own).select_related("season").order_by("-date", "-pk")
    ladders = [
        _night(one, player, None) for one in nights.filter(kind=Event.Kind.LADDER, state=Event.State.OPEN)
    ]
    last = nights.exclude(kind=Event.Kind.LADDER).first()
    if last is None:
        return [phrase for phrase in ladders if phrase]
    in_season = last if last.season else nights.filter(season__isnull=False, season__closed_at=None).first()
    season = in_season.season if in_season else None
    sat_for = seats.filter(game__event=last).values_list("team", flat=True).order_by("pk").last()
    phrases = (
        _match(last, sat_for) if last.kind == Event.Kind.FIXTURES else _night(last, player, sat_for),
        _in_season(season, player) if season else _of_all_time(club, player),
        *ladders,
    )
    return [phrase for phrase in phrases if phrase]


def _place(row: Row) -> str:
    return f"{'tied ' * row.tied}{ordinal(row.rank or 0)}"


def _day(night: Event) -> str:
    if night.is_ladder:
        return "on the ladder"
    days = (timezone.localdate() - night.date).days
    if days in (0, 1):
        return "last night" if days else "tonight"
    return (
        f"on {day_of_week(night.date)}"
        if 0 < days < _A_WEEK
        else f"on {short_date(night.date, year=days > 300)}"
    )


def _night(night: Event, player: Player, team: int | None) -> Phrase | None:
    table = final_table(night)
    row = table.row_of((team or 0) if table.teams else player.pk)
    if not (row and row.rank):
        return None
    return Phrase(f"{_place(row)} {_day(night)}", reverse("event-standings", args=[night.pk]))


def _match(night: Event, team: int | None) -> Phrase | None:
    theirs = fixtures_of().filter(Q(match__home=team) | Q(match__away=team), event=night)
    for state in load_states(theirs) if team else ():
        if state.score.decided and not state.is_called_off:
            is_home = state.fixture.match.home_id == team
            verb = "tied" if state.winner is None else "won" if state.winner.pk == team else "lost"
            score = score_text(state.score.figures[:: 1 if is_home else -1])
            return Phrase(f"{verb} your last match {score}", state.fixture.get_absolute_url())
    return None


def _in_season(season: Season, player: Player) -> Phrase | None:
    table = season_table(season, so_far=True)
    own = row_among(player, {line.row.competitor for line in table.lines}, teams=table.teams)
    for part in table.parts:
        for line in (line for line in part.lines if line.row.competitor == own):
            where = f"in {part.division or season}" if part.division or season.closed_at else "overall"
            if part.is_so_far:
                where = f"in {part.division} so far" if part.division else "so far"
            if line.row.rank:
                return Phrase(f"{_place(line.row)} {where}", season.get_absolute_url())
            if line.needs and not season.closed_at:
                return Phrase(f"{counted(line.needs, 'more night')} to qualify", season.get_absolute_url())
    return None


def _of_all_time(club: Club, player: Player) -> Phrase | None:
    row = club_table(club).row_of(player.pk)
    address = reverse("club-standings", args=[club.pk])
    return Phrase(f"{_place(row)} overall", address) if row and row.rank else None
