"""The JSON API under /api/v1/."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from ninja import NinjaAPI

from games.features.common.services.base import LinkRevoked, Refused
from games.features.files.views import api as reading
from games.features.scoring.services.evenings import QuickGamesOff, TooManyQuickGames
from games.features.scoring.views import api as scoring
from games.rules import IllegalHand, UnplayableRules

api = NinjaAPI(title="Euchre League", version="1", urls_namespace="api", docs_decorator=require_safe)
api.add_router("", scoring.router)
api.add_router("", reading.router)

_STATUS = {LinkRevoked: 401, QuickGamesOff: 403, TooManyQuickGames: 429}


def _refused(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    code = getattr(error, "code", "unplayable-rules" if isinstance(error, UnplayableRules) else "refused")
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)
    return api.create_response(request, {"code": code, "detail": str(error)}, status=status)


for kind in (IllegalHand, UnplayableRules, Refused):
    api.add_exception_handler(kind, _refused)
