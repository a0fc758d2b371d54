"""The JSON API under /api/v1/. `games.urls.api` adds each router."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from ninja import NinjaAPI

from games.rules import IllegalHand, UnplayableRules
from games.services.base import LinkRevoked, Refused
from games.services.evenings import QuickGamesOff, TooManyQuickGames

api = NinjaAPI(title="Euchre League", version="1", urls_namespace="api", docs_decorator=require_safe)

_STATUS = {LinkRevoked: 401, QuickGamesOff: 403, TooManyQuickGames: 429}


def _refused(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    code = getattr(error, "code", "unplayable-rules" if isinstance(error, UnplayableRules) else "refused")
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)
    return api.create_response(request, {"code": code, "detail": str(error)}, status=status)


for kind in (IllegalHand, UnplayableRules, Refused):
    api.add_exception_handler(kind, _refused)
