"""Telling a phone whose it is."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.features.common import access
from games.features.common.queries.own_player import keep_pick, own_player
from games.features.common.queries.roster import Roster
from games.features.common.views.handling import form_page


@form_page
@never_cache
def pick(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk)
    if request.method == "POST":
        response = redirect(club)
        keep_pick(request, response, pk, request.POST.get("player", ""))
        return response
    players = [player for player in Roster(club).players() if not player.anonymous]
    return render(
        request, "news/pick.html", {"club": club, "players": players, "me": own_player(request, pk)}
    )
