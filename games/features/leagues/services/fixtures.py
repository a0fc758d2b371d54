"""Planning a season's fixture list, and moving its fixtures."""

import datetime
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db.models import F, Q, QuerySet

from games import formats, seating
from games.features.clubs.services.events import create_event
from games.features.common.services.base import Refused, log
from games.features.common.services.links import revoke
from games.features.common.services.locks import changing_club, changing_event, changing_season, check_open
from games.features.common.services.roster import pasted_team, player_named
from games.features.leagues.queries.fixtures import fixtures_of, replaceable_nights
from games.features.leagues.services.nights import regular_dates
from games.models import Actor, Division, Event, Fixture, Link, Match, Season, Team
from games.rules import Rules, limits


def set_teams(*, season: Season, actor: Actor, teams: Collection[Team]) -> None:
    """A team that leaves keeps its results, and loses its link and the fixtures that it hadn't begun."""
    if any(team.club_id != season.club_id for team in teams):
        raise Refused("A season's teams must all be in its club.")
    with changing_season(season, actor) as season:
        check_open(season)
        before, after = set(season.teams.values_list("pk", flat=True)), {team.pk for team in teams}
        if before == after:
            return
        left = before - after
        lock_nights(season)
        for link in Link.objects.valid().filter(scope=Link.Scope.TEAM, season=season, team__in=left):
            revoke(link)
        Division.teams.through.objects.filter(division__season=season, team__in=left).delete()
        unbegun_matches(season).filter(Q(home__in=left) | Q(away__in=left)).delete()
        season.teams.set(after)
        log(actor, "season.teams", season.club, before=sorted(before), after=sorted(after))


def enter_teams(
    *, season: Season, actor: Actor, teams: Collection[Team], new: Sequence[tuple[str, Sequence[str]]]
) -> None:
    """As `set_teams`, along with `new` teams, each a name and its members' names. A repeat adds nothing."""
    with changing_club(season.club, actor) as club:
        made = [
            pasted_team(
                playing=teams,
                club=club,
                actor=actor,
                name=name,
                members=[player_named(club=club, actor=actor, name=member) for member in members],
            )
            for name, members in new
        ]
        set_teams(season=season, actor=actor, teams={*teams, *made})


def unbegun_matches(season: Season) -> QuerySet[Match]:
    return Match.objects.filter(fixture__event__season=season, games=None, fixture__forfeited_by_both=0)


def lock_nights(season: Season) -> list[Event]:
    return list(season.events.filter(kind=Event.Kind.FIXTURES).select_for_update().order_by("pk"))


def plan_fixtures(
    *,
    season: Season,
    actor: Actor,
    first_date: datetime.date,
    days_apart: int = 7,
    dates_off: Collection[datetime.date] = (),
    meetings: int = 1,
    length: int = 3,
    best_of: bool = False,
    on_points: bool = False,
    tables: int = 1,
    division: Division | None = None,
    rules: Rules | None = None,
    time: datetime.time | None = None,
    place: str = "",
) -> list[Event]:
    """Make the nights on which every team meets every other `meetings` times, in `division` or in each.

    A night that has a game or a ruling is kept. The others are replaced, so planning twice adds nothing.
    """
    if best_of and (on_points or tables > 1):
        raise Refused("A match on total points, or on several tables, plays every game. Untick “Stop once…”.")
    if length % tables:
        raise Refused(
            f"On {tables} tables, the games must come in whole rounds, such as {tables} or {2 * tables}."
        )
    with changing_season(season, actor) as season:
        check_open(season)
        rules = rules or season.club.rules
        if rules.table != "partners":
            raise Refused("A match is two teams of two, so choose a game for four players.")
        groups = _groups(season, division)
        if (
            sum(meetings * len(teams) * (len(teams) - 1) // 2 for _, teams in groups)
            > limits.FIXTURES_PER_SEASON
        ):
            raise Refused(
                f"A season can have {limits.FIXTURES_PER_SEASON:,} matches. Have fewer teams or meetings."
            )
        lock_nights(season)
        _clear(season, division)
        made = []
        for group, teams in groups:
            kept = fixtures_of(season).filter(Q(match__home__in=teams) | Q(match__away__in=teams))
            # No team is booked on a day when it has a match that stays.
            dates = regular_dates(
                first_date, days_apart, {*dates_off, *(one.date for one in kept if one.date)}
            )
            nights = []
            for round_, date in zip(_rounds(teams, meetings, kept, group), dates, strict=False):
                name = ("Week 1" if days_apart == 7 else "Night 1") + (f", {group}" if group else "")
                event = create_event(
                    club=season.club,
                    actor=actor,
                    name=name[: limits.NAME_LENGTH - 2],
                    date=date,
                    season=season,
                    kind=Event.Kind.FIXTURES,
                    format=formats.FIXTURES,
                    rules=rules,
                )
                details = {"on_points": on_points, "tables": tables, "time": time, "place": place}
                _add_fixtures(event, round_.pairings, length, best_of, division=group, **details)
                nights.append(event)
            _renumber(season, group, nights)
            made += nights
        if not made:
            raise Refused("Every team has already met every other that often. Choose more meetings.")
        log(actor, "fixtures.planned", season.club, after={"season": season.pk, "nights": len(made)})
        return sorted(made, key=lambda event: event.date)


def _groups(season: Season, only: Division | None) -> list[tuple[Division | None, list[int]]]:
    """Each set of teams that meet one another: a division's, or the whole season's."""
    playing = season.teams.exclude(strike_outs__season=season).order_by("pk")
    divisions: list[Division | None] = [only] if only else list(season.divisions.all())
    if divisions and (outside := playing.exclude(divisions__season=season).first()):
        raise Refused(f"{outside} is in no division. Choose one for it under Teams first.")
    return [
        (one, list((playing.filter(divisions=one) if one else playing).values_list("pk", flat=True)))
        for one in divisions or [None]
    ]


def _clear(season: Season, division: Division | None) -> None:
    nights = replaceable_nights(season)
    if division:
        Match.objects.filter(fixture__event__in=nights, fixture__division=division).delete()
        nights = nights.filter(fixtures=None)
    nights.delete()


def _rounds(
    teams: list[int], meetings: int, kept: Iterable[Fixture], division: Division | None
) -> Sequence[seating.TeamRound]:
    """The rounds still to play, given the matches that stay."""
    nights: dict[int, list[seating.Pairing]] = {}
    for fixture in kept:
        pairings = nights.setdefault(fixture.event_id, [])
        pairings.append(seating.Pairing(len(pairings) + 1, (fixture.match.home_id, fixture.match.away_id)))
    played = [seating.TeamRound(tuple(pairings)) for pairings in nights.values()]
    try:
        rounds = seating.round_robin(teams, cycles=meetings, played=played)
    except seating.SeatingError as error:
        raise Refused(f"{division}: {error}" if division else str(error)) from error
    if len(played) + len(rounds) > limits.FIXTURE_NIGHTS:
        raise Refused(f"That takes {len(rounds)} nights, and a schedule can have {limits.FIXTURE_NIGHTS}.")
    return rounds


def _renumber(season: Season, division: Division | None, made: Sequence[Event]) -> None:
    """Number the nights in order of date. One that an organiser has named keeps its name."""
    nights, fresh = season.events.filter(kind=Event.Kind.FIXTURES), {event.pk: event for event in made}
    if division:
        nights = nights.filter(fixtures__division=division).distinct()
    for number, event in enumerate(nights.order_by("date", "pk"), 1):
        if (name := re.sub(r"^(Week|Night) \d+(?=$|, )", rf"\1 {number}", event.name)) != event.name:
            Event.objects.filter(pk=event.pk).update(name=name, version=F("version") + 1)
            fresh.get(event.pk, event).name = name


def _add_fixtures(
    event: Event, pairings: Sequence[seating.Pairing], length: int, best_of: bool, **details: Any
) -> None:
    stage = event.stages.get()
    matches = Match.objects.bulk_create(
        Match(stage=stage, home_id=pair.teams[0], away_id=pair.teams[1], length=length, best_of=best_of)
        for pair in pairings
    )
    Fixture.objects.bulk_create(Fixture(event=event, match=match, **details) for match in matches)


def _details(fixture: Fixture) -> dict[str, Any]:
    return {
        "fixture": fixture.pk,
        "date": fixture.date and fixture.date.isoformat(),
        "time": fixture.time and fixture.time.isoformat("minutes"),
    }


def move_fixture(
    *,
    fixture: Fixture,
    actor: Actor,
    date: datetime.date | None,
    time: datetime.time | None = None,
    place: str = "",
) -> None:
    """With no date it is postponed until one is agreed. Games already begun keep their own dates."""
    with changing_event(fixture.event, actor) as event:
        found = fixtures_of().filter(pk=fixture.pk).first()
        if found is None:
            raise Refused("This match is no longer on the schedule.")
        before, has_new_place = _details(found), place != found.place
        found.postponed = date != event.date
        found.moved_to, found.time, found.place = date if found.postponed else None, time, place
        found.save()
        # The place stays out of the log, since it may be a player's home.
        if before != _details(found) or has_new_place:
            log(actor, "fixture.moved", event, before=before, after=_details(found))
