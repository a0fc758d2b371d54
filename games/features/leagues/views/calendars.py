"""A season's dates, for a calendar app."""

import datetime
from collections.abc import Iterator
from uuid import UUID

import icalendar
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.features.clubs.services.sharing import calendar_link
from games.features.common import access
from games.features.common.queries.strike_outs import is_struck_out
from games.features.leagues.queries.fixtures import fixtures_of
from games.models import Event, Link, Season, Team

_AN_EVENING = datetime.timedelta(hours=3)


@require_safe
@never_cache
def subscribe(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk)
    return render(
        request, "leagues/seasons/calendar.html", {"season": season, "calendar": calendar_link(season)}
    )


@require_safe
@never_cache
def feed(request: HttpRequest, token: str) -> HttpResponse:
    link = access.link(token, Link.Scope.CALENDAR)
    assert link.season is not None
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Euchre League//Season//EN")
    calendar.add("version", "2.0")
    name = f"{link.team}: {link.season}" if link.team else f"{link.club}: {link.season}"
    calendar.add("name", name)
    calendar.add("x-wr-calname", name)
    for entry in _entries(link.season, link.team):
        calendar.add_component(entry)
    return HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8")


def _entries(season: Season, team: Team | None) -> Iterator[icalendar.Event]:
    for night in season.events.exclude(kind=Event.Kind.FIXTURES).order_by("date", "pk"):
        yield _entry(night.uid, night.name, night, night.date)
    for fixture in fixtures_of(season, team).filter(~is_struck_out()):
        night = fixture.event
        title = str(fixture) if fixture.date else f"Postponed: {fixture}"
        entry = _entry(fixture.uid, title, night, fixture.date or night.date, fixture.time)
        entry.add("status", "CONFIRMED" if fixture.date else "CANCELLED")
        entry.add("description", f"{season}, {night}")
        if fixture.place:
            entry.add("location", fixture.place)
        yield entry


def _entry(
    uid: UUID, title: str, night: Event, date: datetime.date, time: datetime.time | None = None
) -> icalendar.Event:
    entry = icalendar.Event()
    entry.add("uid", str(uid))
    entry.add("dtstamp", timezone.now())
    # Moving a night or one of its fixtures raises its version, so apps take the new date over the old.
    entry.add("sequence", night.version)
    entry.add("summary", title)
    # The time has no time zone, so a calendar shows 7.30 as 7.30 whatever the site's own zone is.
    start = datetime.datetime.combine(date, time) if time else date
    entry.add("dtstart", start)
    entry.add("dtend", start + (_AN_EVENING if time else datetime.timedelta(days=1)))
    return entry
