"""Seeding playoffs from a season's table."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games import access
from games.forms.playoffs import PlayoffsForm, playoff_sizes
from games.queries.seasons import season_table
from games.services.playoffs import seed_playoffs
from games.views.common import form_page, posted, refusals


@form_page
def playoffs(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk, change=True)
    table = season_table(season)
    sizes, usual = playoff_sizes(table)
    size = next((size for size in sizes if str(size) == request.GET.get("top")), usual)
    context: dict[str, Any] = {
        "season": season,
        "sizes": sizes,
        "size": size,
        "seeded": season.events.exclude(playoff=None).order_by("date", "pk"),
    }
    if sizes:
        context["form"] = form = PlayoffsForm(posted(request), table=table, size=size)
        if form.is_valid():
            with refusals(form):
                return redirect(
                    seed_playoffs(season=season, actor=access.actor(request), **form.cleaned_data)
                )
    return render(request, "seasons/playoffs.html", context)
