"""What the end of a game shows of other games."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.features.common import access
from games.features.scoring.queries.games import Sheet, without_hands
from games.features.scoring.queries.rivalries import earlier_wins
from games.rules.regions import long_date


@require_safe
@never_cache
def rivalry(request: HttpRequest, ref: str) -> HttpResponse:
    """The page's script asks for it, so that the page and its hands need not wait."""
    visitor = access.game(request, ref)
    return JsonResponse(rivalry_of(without_hands(visitor.game), visitor))


def rivalry_of(sheet: Sheet, visitor: access.GameAccess) -> dict[str, Any]:
    game, club = sheet.game, visitor.game.club
    where = [str(game.event or ""), long_date(game.date)]
    # A link for watching goes to outsiders, and no page that it opens names a private club.
    if club and (club.is_public or visitor.can_score or visitor.link is None):
        where.insert(0, club.name)
    return {
        "names": sheet.names(),
        "wins": earlier_wins(game, sheet.occupants()),
        "where": " · ".join(filter(None, where)),
    }
