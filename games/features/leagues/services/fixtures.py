"""Planning a season's fixture list, and moving its fixtures."""

import datetime
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import Any

from django.db.models import F, Q

from games import formats, seating
from games.features.clubs.services.events import create_event
from games.features.common.services.base import Refused, log
from games.features.common.services.links import revoke
from games.features.common.services.locks import changing_club, changing_event, changing_season, check_open
from games.features.common.services.roster import pasted_team, player_named
from games.features.leagues.queries.fixtures import fixtures_of, replaceable_nights
from games.models import Actor, Event, Fixture, Link, Match, Season, Team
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
        _lock_nights(season)
        for link in Link.objects.valid().filter(scope=Link.Scope.TEAM, season=season, team__in=left):
            revoke(link)
        unbegun = Match.objects.filter(fixture__event__season=season, games=None)
        unbegun.filter(Q(home__in=left) | Q(away__in=left)).delete()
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


def _lock_nights(season: Season) -> list[Event]:
    return list(season.events.filter(kind=Event.Kind.FIXTURES).select_for_update().order_by("pk"))


def _dates(first: datetime.date, days_apart: int, off: Collection[datetime.date]) -> Iterator[datetime.date]:
    dates = (first + datetime.timedelta(days=days_apart * step) for step in count())
    return (date for date in dates if date not in off)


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
    rules: Rules | None = None,
    time: datetime.time | None = None,
    place: str = "",
) -> list[Event]:
    """Make the nights on which every team meets every other `meetings` times.

    A night that has a game or a ruling is kept. The others are replaced, so planning twice adds nothing.
    """
    with changing_season(season, actor) as season:
        check_open(season)
        rules = rules or season.club.rules
        if rules.table != "partners":
            raise Refused("A fixture is two teams of two, so choose a game for four players.")
        teams = list(season.teams.order_by("pk").values_list("pk", flat=True))
        if meetings * len(teams) * (len(teams) - 1) // 2 > limits.FIXTURES_PER_SEASON:
            raise Refused(
                f"A season can have {limits.FIXTURES_PER_SEASON:,} fixtures. Have fewer teams or meetings."
            )
        _lock_nights(season)
        replaceable_nights(season).delete()
        played = _rounds_kept(season)
        # No team is booked on a day that a night which stays already has, or was moved to.
        dates_off = {*dates_off, *(fixture.date for fixture in fixtures_of(season) if fixture.date)}
        try:
            rounds = seating.round_robin(teams, cycles=meetings, played=played)
        except seating.SeatingError as error:
            raise Refused(str(error)) from error
        if not rounds:
            raise Refused("Every team has already met every other that often. Choose more meetings.")
        if len(played) + len(rounds) > limits.FIXTURE_NIGHTS:
            raise Refused(
                f"That takes {len(rounds)} nights, and a fixture list can have {limits.FIXTURE_NIGHTS}."
            )

        made = []
        for number, (round_, date) in enumerate(
            zip(rounds, _dates(first_date, days_apart, dates_off), strict=False), len(played) + 1
        ):
            event = create_event(
                club=season.club,
                actor=actor,
                name=f"{'Week' if days_apart == 7 else 'Night'} {number}",
                date=date,
                season=season,
                kind=Event.Kind.FIXTURES,
                format=formats.FIXTURES,
                rules=rules,
            )
            _add_fixtures(event, round_.pairings, length, best_of, time=time, place=place)
            made.append(event)
        _renumber(season, made)
        log(actor, "fixtures.planned", season.club, after={"season": season.pk, "nights": len(made)})
        return made


def _renumber(season: Season, made: Sequence[Event]) -> None:
    """Number the nights in order of date. One that an organiser has named keeps its name."""
    fresh = {event.pk: event for event in made}
    for number, event in enumerate(season.events.filter(kind=Event.Kind.FIXTURES).order_by("date", "pk"), 1):
        if (name := re.sub(r"^(Week|Night) \d+$", rf"\1 {number}", event.name)) != event.name:
            Event.objects.filter(pk=event.pk).update(name=name, version=F("version") + 1)
            fresh.get(event.pk, event).name = name


def _rounds_kept(season: Season) -> list[seating.TeamRound]:
    nights: dict[int, list[seating.Pairing]] = {}
    for fixture in fixtures_of(season):
        pairings = nights.setdefault(fixture.event_id, [])
        pairings.append(seating.Pairing(len(pairings) + 1, (fixture.match.home_id, fixture.match.away_id)))
    return [seating.TeamRound(tuple(pairings)) for pairings in nights.values()]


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
            raise Refused("This fixture is no longer on the list.")
        before, has_new_place = _details(found), place != found.place
        found.postponed = date != event.date
        found.moved_to, found.time, found.place = date if found.postponed else None, time, place
        found.save()
        # The place stays out of the log, since it may be a player's home.
        if before != _details(found) or has_new_place:
            log(actor, "fixture.moved", event, before=before, after=_details(found))
