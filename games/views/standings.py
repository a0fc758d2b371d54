"""An event's standings and a club's, as live pages and as files."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import access
from games.models import Club, Event
from games.queries.standings import club_table, club_version, event_version, final_table, standings_sheet
from games.standings import CRITERIA, Options, Table
from games.views.downloads import download

_SWITCHES = ("points", "wins")


@require_safe
@never_cache
def event_standings(request: HttpRequest, pk: int) -> HttpResponse:
    if "seen" in request.GET and request.GET["seen"] == stamp_of(pk, event_version(pk)):
        return HttpResponse(status=204)
    event = access.event(request, pk)
    stamp = stamp_of(pk, event.version)
    table = final_table(event, by=_by(request))
    return _page(request, "standings/event.html", event, table, {"event": event, "stamp": stamp})


@require_safe
@never_cache
def club_standings(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk)
    stamp = stamp_of(pk, club_version(club))
    if request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    table = club_table(club, by=_by(request))
    return _page(
        request,
        "standings/club.html",
        club,
        table,
        {"club": club, "stamp": stamp, "seasons": club.seasons.order_by("-pk")[:3]},
    )


@require_safe
def event_csv(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    event = access.event(request, pk)
    table = final_table(event, by=_by(request))
    return download(f"{event.name} {event.date} standings", standings_sheet(table))


@require_safe
def club_csv(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    club = access.club(request, pk)
    return download(f"{club.name} all-time standings", standings_sheet(club_table(club, by=_by(request))))


def stamp_of(pk: int, version: object) -> str:
    """Only someone who was shown this version can hold its stamp, so a match needs no other check."""
    return salted_hmac("standings", f"{pk} {version}").hexdigest()[:16]


def _by(request: HttpRequest) -> str:
    by = request.GET.get("by", "")
    return by if by in _SWITCHES else ""


def _page(
    request: HttpRequest, template: str, owner: Club | Event, table: Table, context: dict[str, Any]
) -> HttpResponse:
    official = Options.from_json(owner.standings_options, teams=table.teams).criteria[0]
    context |= {
        "table": table,
        "by": _by(request),
        "official": CRITERIA[official].label,
        "switches": [(key, CRITERIA[key].label) for key in _SWITCHES if key != official],
        "has_results": any(row.rank for row in table.rows),
    }
    return render(request, f"{template}#live" if "seen" in request.GET else template, context)
