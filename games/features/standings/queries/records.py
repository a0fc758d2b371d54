"""Everything besides games that a table depends on: byes, rulings, entrants and pairs."""

import datetime
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Case, F, IntegerField, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.expressions import Combinable, RawSQL
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from games import formats
from games.features.common.queries.strike_outs import is_struck_out
from games.features.standings.queries.sql import BYE_KIND, Scope
from games.models import Bye, Division, Entrant, Fixture, Ruling, Season, StrikeOut, Team

_NO_NUMBER = Value(None, IntegerField())
_NO_TEXT = Value("", TextField())
_NO_COUNTS = Value("{}", TextField())
#: A rank set by hand and a card cut settle one table, so they are left out of a club's whole history.
_KINDS_THAT_ADD_UP = (Ruling.Kind.POINTS, Ruling.Kind.WINS, *Ruling.WITHOUT_GAMES)


class TableRecord(NamedTuple):
    #: The id of the row that it was read from, which puts rulings in the order they were made.
    id: int
    #: None if it belongs to the table of the whole club or season.
    event: int | None
    #: A team's id if the table ranks teams, and otherwise a player's.
    competitor: int | None
    #: "bye", "entrant", "pair" or a `Ruling.Kind`. A bye that is worth nothing is "idle", and one
    #: whose holder played a whole game as a substitute is "stood-in". A team may also have "listed".
    #: A fill-in or a team that was struck out is "unranked", and a double forfeit gives "forfeits".
    kind: str
    #: A bye's award, a ruling's value or a pair's team.
    value: Any
    reason: str
    #: How many games a bye takes the place of, if its stage says.
    games: int | None
    #: A ruling's `counts`, as JSON.
    counts: str


def records(scope: Scope) -> list[TableRecord]:
    """All of the scope's records in one query, with each kind oldest first."""
    parts = [_byes(scope), _rulings(scope)]
    if not scope.club:
        parts.append(_entrants(scope))
    if scope.pairs:
        parts.append(_members_of_pairs(scope))
    if scope.teams:
        parts += [_struck_out(scope), *_double_forfeits(scope)]
    if scope.season and scope.teams:
        parts.append(_listed_teams(scope.season))
    found = []
    for record in map(TableRecord._make, parts[0].union(*parts[1:], all=True).order_by("id")):
        if record.kind == "pair":
            events = [event for event, teams in scope.pairs.items() if record.value in teams]
            found += [record._replace(event=event) for event in events]
        else:
            found.append(record._replace(event=None) if scope.club else record)
    return found


def _as_records(
    rows: QuerySet[Any],
    *,
    competitor: str,
    kind: Combinable,
    event: Combinable = _NO_NUMBER,
    value: Combinable = _NO_NUMBER,
    reason: Combinable = _NO_TEXT,
    games: Combinable = _NO_NUMBER,
    counts: Combinable = _NO_COUNTS,
) -> QuerySet[Any, Any]:
    """Selects the fields of a `TableRecord`, so that rows of different models fit in one union."""
    return rows.values_list("id", event, competitor, kind, value, reason, games, counts)


def _competitor(scope: Scope) -> str:
    return "team_id" if scope.teams else "player_id"


def _in_events(scope: Scope) -> Q:
    return Q(event__club=scope.club, event__hidden=False) if scope.club else Q(event__in=scope.events)


def idle_rounds() -> Q:
    """The byes that are worth nothing, because their format gives everyone the same games."""
    return Q(round__stage__format__in=[key for key, one in formats.FORMATS.items() if not one.byes_count])


def _byes(scope: Scope) -> QuerySet[Any, Any]:
    byes = Bye.objects.filter(_in_events(scope))
    if scope.stage:
        byes = byes.filter(round__stage=scope.stage)
    kind: Combinable = RawSQL(BYE_KIND, (), TextField())
    games: Combinable = _NO_NUMBER
    if scope.teams:
        kind = Case(When(idle_rounds(), then=Value("idle")), default=Value("bye"))
        byes = byes.alias(options=F("round__stage__options"))
        games = Cast(KT("options__games"), IntegerField())
    return _as_records(
        byes, event=F("event_id"), competitor=_competitor(scope), kind=kind, value=F("award"), games=games
    )


def _rulings(scope: Scope) -> QuerySet[Any, Any]:
    wanted = _in_events(scope)
    if scope.club:
        wanted &= Q(kind__in=_KINDS_THAT_ADD_UP)
    if scope.season and scope.until:
        end_of_day = datetime.datetime.combine(
            scope.until, datetime.time.max, timezone.get_current_timezone()
        )
        wanted |= Q(season=scope.season, created_at__lte=end_of_day)
    elif scope.season:
        wanted |= Q(season=scope.season)
    return _as_records(
        Ruling.objects.filter(wanted, undone_at=None),
        event=F("event_id"),
        competitor=_competitor(scope),
        kind=F("kind"),
        value=F("value"),
        reason=F("reason"),
        counts=Cast("counts", TextField()),
    )


def _entrants(scope: Scope) -> QuerySet[Any, Any]:
    return _as_records(
        Entrant.objects.filter(_in_events(scope), Q(present=True) | Q(fill_in=True)),
        event=F("event_id"),
        competitor=_competitor(scope),
        kind=Case(When(fill_in=True, then=Value("unranked")), default=Value("entrant")),
    )


def _members_of_pairs(scope: Scope) -> QuerySet[Any, Any]:
    members = Team.members.through.objects.filter(team__in=set(chain(*scope.pairs.values())))
    return _as_records(members, competitor="player_id", kind=Value("pair"), value=F("team_id"))


def _listed_teams(season: int) -> QuerySet[Any, Any]:
    """Each with the number and the name of its division, if it has one."""
    struck = StrikeOut.objects.filter(season=season).values("team")
    listed = Season.teams.through.objects.filter(season=season).exclude(team__in=struck)
    division = Division.objects.filter(season=season, teams=OuterRef("team"))
    return _as_records(
        listed,
        competitor="team_id",
        kind=Value("listed"),
        value=Subquery(division.values("number")[:1]),
        reason=Cast(Subquery(division.values("name")[:1]), TextField()),
    )


def _struck_out(scope: Scope) -> QuerySet[Any, Any]:
    """A team that was struck out of a season is out of each of its nights, but not its playoffs."""
    in_season = Q(season__events__in=scope.events, season__events__playoff=None)
    return _as_records(
        StrikeOut.objects.filter(Q(event__in=scope.events) | in_season),
        event=Coalesce("event_id", "season__events", output_field=IntegerField()),
        competitor="team_id",
        kind=Value("unranked"),
    )


def _double_forfeits(scope: Scope) -> list[QuerySet[Any, Any]]:
    fixtures = Fixture.objects.filter(_in_events(scope), ~is_struck_out(), forfeited_by_both__gt=0)
    if scope.until:
        fixtures = fixtures.alias(day=Coalesce("moved_to", "event__date")).filter(day__lte=scope.until)
    return [
        _as_records(
            fixtures,
            event=F("event_id"),
            competitor=team,
            kind=Value("forfeits"),
            value=F("forfeited_by_both"),
        )
        for team in ("match__home_id", "match__away_id")
    ]
