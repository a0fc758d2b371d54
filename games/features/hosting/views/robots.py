from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

#: Downloads are costly, and sorting and filtering make endless addresses for one page.
_CLOSED = ["/*?", "/*.csv$", "/*.xlsx$", "/*.json$", "/*/files/", "/*/backup/", "/jobs/", "/api/"]


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in _CLOSED), ""]
    return HttpResponse("\n".join(lines), content_type="text/plain")
