"""A season's table, in a fixed number of queries."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, Subquery

from games import formats
from games.features.scoring.queries.knockout import placings_in
from games.features.standings.queries.results import Results
from games.features.standings.queries.sql import Scope
from games.models import Event, Match, Season, Stage
from games.rules import Rules
from games.sheets import writing
from games.standings import EXPORT_COLUMNS, Competitor, Options, Row, Table, Totals
from games.standings.columns import for_export
from games.standings.matches import MatchScore
from games.standings.season import SCHEMES, Scoring, SeasonLine, SeasonNight, SeasonRulings, SeasonTables

#: The export columns that only a season has, each with the function that reads its cell.
_SEASON_EXPORT: dict[str, Callable[[SeasonLine], float | None]] = {
    "season_score": lambda line: for_export(line.row.figure),
    "nights": lambda line: line.attended,
    "nights_dropped": lambda line: sum(cell.dropped for cell in line.cells.values()),
    "nights_needed": lambda line: line.needs,
    "movement": lambda line: line.moved,
}
# They go early among an event's columns, so that a spreadsheet shows them without scrolling.
_INSERT_AT = EXPORT_COLUMNS.index("total_points")
SEASON_COLUMNS = (*EXPORT_COLUMNS[:_INSERT_AT], *_SEASON_EXPORT, *EXPORT_COLUMNS[_INSERT_AT:])


@dataclass(frozen=True)
class SeasonTable:
    #: The nights that have a result, in order. A line's cells are by index into these.
    nights: Sequence[Event]
    lines: Sequence[SeasonLine]
    competitors: Mapping[int, Competitor]
    scoring: Scoring
    options: Options
    teams: bool
    tie_breaks: Sequence[str]

    @property
    def heading(self) -> str:
        return SCHEMES[self.scoring.scheme].heading

    @property
    def ranked(self) -> list[Row]:
        return [line.row for line in self.lines if line.row.rank]

    def as_table(self, rows: Sequence[Row] | None = None) -> Table:
        """The same rows, or some of them, in the shape of an event's table."""
        rows = [line.row for line in self.lines] if rows is None else rows
        return Table(rows, self.competitors, self.options, self.teams)


class Race(NamedTuple):
    nights: Sequence[Event]
    names: Mapping[int, str]
    #: After each night, each one's rank and figure.
    places: list[dict[int, tuple[int | None, float | None]]]
    figure_name: str


def season_options(season: Season) -> Options:
    return Options.from_json(season.standings_options, teams=season.ranks_teams)


def _events(season: Season, by_placing: bool, until: datetime.date | None) -> list[Event]:
    events = Event.objects.filter(season=season, playoff=None).order_by("date", "pk")
    if until:
        # A fixture can be played ahead of its night, and its games carry their own dates.
        events = events.filter(Q(date__lte=until) | Q(kind=Event.Kind.FIXTURES))
    if by_placing:
        stages = Stage.objects.filter(event=OuterRef("pk"))
        last = stages.filter(format=formats.KNOCKOUT).order_by("-number")
        events = events.annotate(
            first_format=Subquery(stages.order_by("number").values("format")[:1]),
            **{f"knockout_{name}": Subquery(last.values(name)[:1]) for name in ("id", "seeds", "options")},
        )
    if season.ranks_teams:
        # A night of matches that was imported from a workbook is a casual night, with no schedule.
        imported = Q(stage__event__kind=Event.Kind.CASUAL)
        match = Match.objects.filter(imported | Q(fixture__isnull=False), stage__event=OuterRef("pk"))[:1]
        events = events.annotate(
            length=Subquery(match.values("length")), best_of=Subquery(match.values("best_of"))
        )
    return list(events.only("name", "date", "kind", "standings_options"))


def _knockout_placings(events: Sequence[Any], teams: bool) -> dict[int, dict[int, int]]:
    """Each team's place, by event, for the nights that end in a knockout.

    A night of teams in a season of individuals is left out, and so is the reverse.
    """
    stages = {
        event.pk: Stage(pk=event.knockout_id, seeds=event.knockout_seeds, options=event.knockout_options)
        for event in events
        if event.knockout_seeds and formats.named(event.first_format).has_teams == teams
    }
    placings = placings_in(list(stages.values()))
    return {event: placings[stage.pk] for event, stage in stages.items()}


def _load(
    season: Season, scoring: Scoring, until: datetime.date | None, *, with_rulings: bool = True
) -> tuple[list[Event], SeasonTables, Results]:
    teams, options = season.ranks_teams, season_options(season)
    # A night's placings are those that its own page shows, so they follow its own options.
    by_placing = scoring.scheme == "placings"
    events = _events(season, by_placing, until)
    night_options = {
        e.pk: Options.from_json(e.standings_options, teams=teams) if by_placing else options for e in events
    }
    placings = _knockout_placings(events, teams) if by_placing else {}
    scope = Scope(
        events=list(night_options),
        season=season.pk,
        until=until,
        teams=teams,
        pairs={} if teams else placings,
    )
    results = Results(scope, night_options, overall=options)
    events = [e for e in events if results.nights[e.pk].has_results]
    nights = []
    for event in events:
        rows = results.table(event.pk, placings=placings.get(event.pk)).rows if by_placing else ()
        length = getattr(event, "length", None)
        nights.append(
            SeasonNight(
                totals=results.nights[event.pk].totals,
                ranks={row.competitor: row.rank for row in rows if row.rank},
                match=MatchScore(length, getattr(event, "best_of", False)) if length else None,
                meetings=partial(results.meetings, event=event.pk),
            )
        )
    own = results.overall
    rulings = SeasonRulings(own.overrides, {one: t.cuts for one, t in own.totals.items() if t.cuts})
    return (
        events,
        SeasonTables(nights, scoring, options, results.competitors, rulings if with_rulings else None),
        results,
    )


def season_table(season: Season, *, by: str = "", until: datetime.date | None = None) -> SeasonTable:
    """`by` is a scheme that a visitor chose to rank by instead. `until` gives the table as of that day."""
    scoring = Scoring.from_json(season.scoring)
    scoring = replace(scoring, scheme=by) if by else scoring
    events, tables, results = _load(season, scoring, until, with_rulings=not by)
    lines = tables.table()
    if season.ranks_teams and not season.closed_at:
        listed = {line.row.competitor for line in lines}
        lines += [
            SeasonLine(Row(team, Totals()), {}, attended=0, needs=scoring.min_nights or 0)
            for team in results.overall.totals
            if team not in listed
        ]
    return SeasonTable(
        events,
        lines,
        results.competitors,
        scoring,
        season_options(season),
        season.ranks_teams,
        tables.tie_breaks,
    )


def ruled_table(season: Season) -> Table:
    """Those in the season's table who have a result, and so can be given a rank."""
    table = season_table(season)
    return table.as_table([line.row for line in table.lines if line.cells])


def season_race(season: Season) -> Race:
    """The table after each night, for no more queries than one table takes."""
    scoring = Scoring.from_json(season.scoring)
    events, tables, results = _load(season, scoring, None)
    names = {one: competitor.name for one, competitor in results.competitors.items()}
    return Race(events, names, tables.race(), SCHEMES[scoring.scheme].heading)


def season_sheet(season: Season, *, by: str = "", until: datetime.date | None = None) -> writing.Worksheet:
    """The table as it is exported, under `SEASON_COLUMNS`."""
    table = season_table(season, by=by, until=until)
    rows = []
    for line, record in zip(table.lines, table.as_table().export_rows(), strict=True):
        own = [read(line) for read in _SEASON_EXPORT.values()]
        rows.append((*record[:_INSERT_AT], *own, *record[_INSERT_AT:]))
    return writing.Worksheet(SEASON_COLUMNS, rows, "Standings")


def last_night(season: Season) -> Event | None:
    """The night to repeat: the season's latest, or the previous season's if this one has none yet."""
    nights = Event.objects.filter(playoff=None).exclude(kind=Event.Kind.FIXTURES).order_by("date", "pk")
    before = nights.filter(season=season.previous_id) if season.previous_id else nights.none()
    return nights.filter(season=season).last() or before.last()


def last_rules(season: Season) -> Rules | None:
    """The rules of the season's latest night that had four players at a table."""
    stages = Stage.objects.filter(event__season=season, number=1, house_rules__table="partners")
    stage = stages.order_by("event__date", "pk").last()
    return stage.rules if stage else None


def next_date(last: Event, today: datetime.date) -> datetime.date:
    """The first date after `last` that is on the same weekday and is not in the past."""
    weeks = max(1, -(-(today - last.date).days // 7))
    return last.date + datetime.timedelta(weeks=weeks)
