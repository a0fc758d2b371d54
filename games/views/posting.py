"""For pages that show a form and take it back."""

from django.http import HttpRequest, QueryDict
from django.views.decorators.http import require_http_methods

form_page = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest, action: str | None = None) -> QueryDict | None:
    """A form's data. On a page with several forms, `action` is the value of this one's button."""
    is_sent = request.method == "POST" and action in (None, request.POST.get("action"))
    return request.POST if is_sent else None
