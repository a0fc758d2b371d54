"""Where a player or a team stands, and the nights that put them there. Every figure is the standings' own."""

import datetime
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse

from games.features.common.queries.own_player import OwnIds, own_ids
from games.features.common.queries.publication import once_if_publishing
from games.features.leagues.queries.current_seasons import is_running, prominence, with_dates
from games.features.leagues.queries.seasons import SeasonTable, season_table
from games.features.standings.queries.ladders import Ladder
from games.features.standings.queries.tables import club_table, final_table, final_tables
from games.features.statistics.queries.ladder_days import LadderDay, latest_days
from games.models import Club, Event, NightTotal, OpeningBalance, Player, Season, Seat, Team
from games.standings import Row, Table
from games.standings.chasing import Goal, amount, gap, goal, night_figures
from games.standings.criteria import CRITERIA, number
from games.standings.season import SeasonLine

#: Somebody who only filled in has games in a season, and no line in its table.
_SEASONS_SEARCHED = 3
_NIGHTS_OUTSIDE_SEASONS = 20


class Night(NamedTuple):
    event: Event
    #: It is `None` for a night that they missed, or that has nothing to average.
    figure: float | None
    #: The figure with its unit.
    text: str = ""
    dropped: bool = False


@dataclass(frozen=True, kw_only=True)
class Standing:
    #: What they are placed in, and the address of its table.
    title: str
    address: str
    row: Row
    #: How many have a place.
    ranked: int
    #: What the table is ranked by, and their figure in it.
    heading: str
    figure: str
    gap: str
    #: In order, and what their figures are in.
    nights: list[Night] = field(default_factory=list)
    nights_heading: str = ""
    #: A ladder has these instead of nights.
    days: list[LadderDay] = field(default_factory=list)
    season: Season | None = None
    table: SeasonTable | None = None
    line: SeasonLine | None = None
    goal: Goal | None = None
    #: The places gained or, below 0, lost on the last night or, on a ladder, on the day `moved_on`.
    moved: int | None = None
    moved_on: datetime.date | None = None
    #: Nobody has qualified yet, so everyone has a place for now.
    is_so_far: bool = False
    #: Nights still to attend in order to qualify.
    needs: int = 0
    #: The name of the team whose place it is, on a player's page.
    team: str = ""

    @property
    def played(self) -> list[Night]:
        return [night for night in self.nights if night.figure is not None]

    @property
    def best_night(self) -> Night | None:
        return max(self.played, key=lambda night: night.figure or 0, default=None)


def _took_part(who: OwnIds, of_event: str) -> Q:
    """A filter for the events ("event") or the seasons ("event__season") in which they have a result."""
    names, teams = who
    if not names:
        return Q(pk__in=Seat.objects.filter(team__in=teams, counted=True).values(f"game__{of_event}"))
    found = Q()
    for seats in (Seat.objects.filter(player__in=names), Seat.objects.filter(stands_in_for__in=names)):
        found |= Q(pk__in=seats.filter(counted=True).values(f"game__{of_event}"))
    for model in (NightTotal, OpeningBalance):
        found |= Q(pk__in=model.objects.live().filter(player__in=names).values(of_event))
    return found


def seasons_of(club: Club, who: Player | Team) -> list[Season]:
    """The seasons that they are in. Running ones come first, and then the one that was played latest."""
    own = own_ids(who)
    is_theirs = _took_part(own, "event__season")
    if own.teams:
        is_theirs |= Q(pk__in=Season.teams.through.objects.filter(team__in=own.teams).values("season"))
        is_theirs |= Q(pk__in=NightTotal.objects.live().filter(team__in=own.teams).values("event__season"))
    seasons = with_dates(club, club.seasons.filter(is_theirs))
    # A season that has not begun has no places yet, so it gives way to one that is over.
    return sorted(seasons, key=lambda one: (one.played_on is not None, prominence(one)), reverse=True)


def latest_standing(club: Club, who: Player | Team, seasons: list[Season]) -> Standing | None:
    """In their running season. Failing that, in what they played last: a season, a ladder or other nights.

    `seasons` are their `seasons_of`.
    """
    in_season = None
    for season in seasons[:_SEASONS_SEARCHED]:
        if in_season := season_standing(season, who):
            break
    if isinstance(who, Team) or (in_season and is_running(in_season.season)):
        return in_season
    since = in_season.nights[-1].event.date if in_season and in_season.nights else datetime.date.min
    nights = club.events.filter(_took_part(own_ids(who), "event")).order_by("-date", "-pk")
    is_open_ladder = Q(kind=Event.Kind.LADDER, state=Event.State.OPEN)
    later = nights.filter(is_open_ladder | Q(date__gt=since), season=None)
    if ladder := later.filter(is_open_ladder).first():
        return ladder_standing(ladder, who) or in_season
    if later.exists():
        return _of_all_time(club, who, nights) or in_season
    return in_season


def season_standing(season: Season, who: Player | Team) -> Standing | None:
    if isinstance(who, Team) and not season.ranks_teams:
        return None
    table = season_table(season, so_far=True)
    is_for_team = table.teams and isinstance(who, Player)
    competitor = _team_of(who, season, table) if is_for_team else who.pk
    for part in table.parts:
        for line in part.lines:
            if line.row.competitor != competitor or not line.cells:
                continue
            needs = line.needs
            if part.is_so_far and not line.row.override:
                needs = (table.scoring.min_nights or 0) - line.attended
            return Standing(
                title=f"{part.division}, {season}" if part.division else season.name,
                address=season.get_absolute_url(),
                row=line.row,
                ranked=len(part.ranked),
                heading=table.heading,
                figure="" if line.row.figure is None else number(line.row.figure),
                gap=gap(line.row, part.ranked, table.competitors, table.scoring.scheme),
                nights=_season_nights(part, line),
                nights_heading="Points" if table.scoring.scheme == "night_average" else table.heading,
                season=season,
                table=table,
                line=line,
                moved=line.moved,
                is_so_far=part.is_so_far,
                needs=needs,
                goal=None if season.closed_at else goal(line, table.scoring),
                team=table.competitors[competitor].name if is_for_team else "",
            )
    return None


def _team_of(who: Player | Team, season: Season, table: SeasonTable) -> int:
    """The team that they belong to or, failing that, the one that they sat for most."""
    names, theirs = own_ids(who)
    seats = Seat.objects.filter(player__in=names, game__event__season=season, counted=True)
    games = Counter(seats.values_list("team", flat=True))
    if season.closed_at and games:
        # They may have joined another of its teams since.
        theirs = theirs & games.keys()
    candidates = (theirs & table.competitors.keys()) or (table.competitors.keys() & games.keys())
    return max(candidates, key=lambda team: (games[team], team), default=0)


def _season_nights(part: SeasonTable, line: SeasonLine) -> list[Night]:
    figures, nights = night_figures(line), []
    openings = {index for other in part.lines for index in other.openings}
    for index, event in enumerate(part.nights):
        if index in figures:
            text = amount(figures[index], part.scoring.scheme)
            nights.append(Night(event, figures[index], text, line.cells[index].dropped))
        elif index not in openings and not event.extra:
            nights.append(Night(event, None))
    return nights


def ladder_standing(event: Event, player: Player) -> Standing | None:
    """The figure and the movement are those of the ladder's own page, which may rank by rating."""
    table = once_if_publishing(("table", event), partial(final_table, event))
    address = reverse("event-standings", args=[event.pk])
    standing = _in_table(table, player, event.name, address, "win_rate", [])
    ladder = once_if_publishing(("ladder", event), partial(Ladder, event))
    for line in ladder.players():
        if standing and line.rung.players == (player.pk,):
            return replace(
                standing,
                heading=event.get_ladder_order_display(),
                figure=line.figure,
                moved=line.moved or None,
                moved_on=ladder.last_day,
                days=latest_days(event, player),
            )
    return None


def _of_all_time(club: Club, player: Player, events: QuerySet[Event]) -> Standing | None:
    table = once_if_publishing(("table", club), partial(club_table, club))
    latest = list(events.exclude(kind=Event.Kind.LADDER)[:_NIGHTS_OUTSIDE_SEASONS])[::-1]
    unit = "wins" if table.options.criteria[0] in ("wins", "win_rate") else "points"
    tables, nights = final_tables(latest), []
    for event in latest:
        row = None if tables[event.pk].teams else tables[event.pk].row_of(player.pk)
        if row and row.totals.came:
            figure = row.totals.all_wins if unit == "wins" else row.totals.points
            nights.append(Night(event, figure, amount(figure, unit)))
    address = reverse("club-standings", args=[club.pk])
    return _in_table(
        table, player, "the all-time standings", address, table.options.criteria[0], nights, unit
    )


def _in_table(
    table: Table, player: Player, title: str, address: str, key: str, nights: list[Night], unit: str = ""
) -> Standing | None:
    row = table.row_of(player.pk)
    if row is None or not row.totals.took_part:
        return None
    return Standing(
        title=title,
        address=address,
        row=row,
        ranked=sum(bool(one.rank) for one in table.rows),
        heading=CRITERIA[key].heading,
        figure="" if row.figure is None else CRITERIA[key].text(row.figure),
        gap=gap(row, table.rows, table.competitors, key),
        nights=nights,
        nights_heading=unit.capitalize(),
    )
