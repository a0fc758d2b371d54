"""The home page, starting a quick game, and installing the site on a phone."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from games.features.common import access
from games.features.common.views.handling import form_page, posted, refusals
from games.features.scoring.forms.games import SeatNamesForm
from games.features.scoring.forms.house_rules import RulesForm
from games.features.scoring.queries.games import load_sheets
from games.features.scoring.services.evenings import QuickGamesOff, default_names, start_quick_game

_PLAYER_COUNTS = ("2", "3", "4", "6")


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    links = access.recent_games(request)
    sheets = load_sheets(link.game for link in links if link.game)
    mine, public = access.listed_clubs(request)
    context = {
        "recent": list(zip(links, sheets, strict=True)),
        "clubs": mine,
        "public_clubs": public,
        "quick_games": settings.QUICK_GAMES,
        "unclaimed": not request.user.is_authenticated and not User.objects.exists(),
    }
    return render(request, "scoring/home/home.html", context)


@form_page
def quick_game(request: HttpRequest) -> HttpResponse:
    if not settings.QUICK_GAMES:
        raise PermissionDenied(str(QuickGamesOff()))
    count = request.GET.get("players", "")
    seats = int(count) if count in _PLAYER_COUNTS else 4
    names = SeatNamesForm(posted(request), placeholders=default_names(seats))
    house = RulesForm(posted(request), seats=seats)
    if names.is_valid() & house.is_valid():
        with refusals(house):
            link = start_quick_game(
                names=names.names(), rules=house.rules, address=request.META.get("REMOTE_ADDR", "")
            )
            return redirect("game", link.token)
    context = {"names": names, "rules_form": house, "seats": str(seats), "counts": _PLAYER_COUNTS}
    return render(request, "scoring/home/quick_game.html", context)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    return render(request, "scoring/home/manifest.json", content_type="application/manifest+json")


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a worker only controls the addresses below its own."""
    response = render(request, "scoring/home/worker.js", content_type="text/javascript")
    response["Cache-Control"] = "no-cache"
    return response
