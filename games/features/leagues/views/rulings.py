"""The page for an organiser's rulings on a season's table."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from games.features.common import access
from games.features.common.views.handling import form_page
from games.features.leagues.queries.seasons import ruled_table
from games.features.leagues.services.rulings import make_season_ruling
from games.features.standings.views.ranking import RULING_FORMS, rulings_page, undo_and_report


@form_page
def season_rulings(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    context = {"season": season, "layout": "common/layout/season.html", "back": season.get_absolute_url()}
    kinds = {name: RULING_FORMS[name] for name in ("rank", "cut")}
    rule, divisions = (
        partial(make_season_ruling, season=season),
        season.divisions.values_list("teams", "name"),
    )
    return rulings_page(request, season, ruled_table(season), kinds, rule, context, dict(divisions))


@require_POST
def season_undo(request: HttpRequest, pk: int, season_ruling: int) -> HttpResponse:
    undo_and_report(request, access.season(request, pk, change=True), season_ruling)
    return redirect("season-rulings", pk)
