"""How a view tells `serve` that a request must not keep one of the threads that hands need.

`hosting/server/front.py` acts on these answers. Under any other server they are ordinary responses.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

#: In a request's `META`, while it is on a thread that is kept for quick requests.
ON_QUICK_THREAD = "euchre.on_quick_thread"


class TooHeavy(HttpResponse):
    """Ask again on a thread for heavy requests."""


class MaySearch(HttpResponse):
    """Ask again on a thread that can wait for a seating search."""


class NotReady(HttpResponse):
    """Ask for `path` in a moment."""

    def __init__(self, path: str) -> None:
        super().__init__(status=202, headers={"Location": path, "Retry-After": "1"})
        self.path = path


class LongDownload(StreamingHttpResponse):
    """Send this a piece at a time. Each piece may be fetched on a different thread."""


def heavy(view: View) -> View:
    """Mark a view that can take tenths of a second. Only a few run at once, and a crowd is told to wait."""

    @wraps(view)
    def marked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        return TooHeavy() if request.META.get(ON_QUICK_THREAD) else view(request, *args, **kwargs)

    return cast(View, marked)


def may_search(view: View) -> View:
    """Mark a view that can wait seconds for seating. It has threads that no visitor's heavy page can take.

    A live page's poll never searches, so it stays where it is.
    """

    @wraps(view)
    def marked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        is_poll = request.method == "GET" and "version" in request.GET
        if request.META.get(ON_QUICK_THREAD) and not is_poll:
            return MaySearch()
        return view(request, *args, **kwargs)

    return cast(View, marked)
