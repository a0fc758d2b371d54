from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.models import Club


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Answers only if the database does."""
    Club.objects.exists()
    return HttpResponse("ok\n", content_type="text/plain", headers={"Cache-Control": "no-store"})
