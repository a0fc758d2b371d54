"""A season's table and its nights."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from games import access
from games.forms.seasons import RANKED_BY, SeasonForm
from games.queries.seasons import season_sheet, season_table
from games.services.seasons import create_season
from games.standings import CRITERIA
from games.views.common import refusals
from games.views.downloads import download


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    form = SeasonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals(form):
            name, scheme = form.cleaned_data["name"], form.cleaned_data["scheme"]
            season = create_season(club=club, actor=access.actor(request), name=name, ranked_by=scheme)
            return redirect("season-events", season.pk)
    return render(request, "seasons/new.html", {"club": club, "form": form})


def _by(request: HttpRequest) -> str:
    by = request.GET.get("by", "")
    return by if by in RANKED_BY else ""


@require_safe
def table(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk)
    found = season_table(season, by=_by(request))
    leading = CRITERIA[found.options.criteria[0]]
    rows = [(row, found.name(row), leading.text(row.figure)) for row in found.rows]
    context = {"season": season, "rows": rows, "by": found.options.criteria[0], "heading": leading.heading}
    return render(request, "seasons/table.html", context)


@require_safe
def table_csv(request: HttpRequest, pk: int) -> HttpResponseBase:
    season = access.season(request, pk)
    return download(f"{season.name} standings", season_sheet(season, by=_by(request)))


@require_safe
def events(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk)
    nights = season.events.annotate(finished=Count("games", filter=Q(games__ending__gt="")))
    return render(
        request, "seasons/events.html", {"season": season, "events": nights.order_by("-date", "-pk")}
    )
