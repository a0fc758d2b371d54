"""Keeping room for hands: what stands between granian's threads and Django.

Granian's many threads only wait: for a phone's request to arrive, for a job, or for a download to leave.
Django runs on a few threads of our own, which never wait for the network, and which hold the only database
connections. Each kind of waiting has a limit, in `rooms`.
"""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest

from games.features.common.views import errors
from games.features.common.views.heavy import ON_QUICK_THREAD, LongDownload, MaySearch, NotReady, TooHeavy
from games.features.hosting.server.rooms import NoRoom, Rooms
from games.rules import limits

#: More would only compete for Python's interpreter lock.
QUICK_THREADS = 4
#: Posts have their own, so that hands never queue behind polls, nor polls behind a wait for the write lock.
POST_THREADS = 4
HEAVY_THREADS = 2
SEATING_THREADS = 2
#: A larger body counts as an upload.
_SMALL_BODY = 256 * 1024
_JOB_POLL_SECONDS = 0.5


@dataclass
class _Answer:
    status: str
    headers: list[tuple[str, str]]
    response: Any
    #: The whole body, except for a `LongDownload`.
    body: bytes


class Front:
    def __init__(self, django: Callable[..., Any], rooms: Rooms | None = None) -> None:
        self._django, self._rooms = django, rooms or Rooms()
        self._quick, self._heavy = ThreadPoolExecutor(QUICK_THREADS), ThreadPoolExecutor(HEAVY_THREADS)
        self._posts, self._seating = ThreadPoolExecutor(POST_THREADS), ThreadPoolExecutor(SEATING_THREADS)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            if (body := self._receive(environ)) is None:
                start_response("408 Request Timeout", [("Content-Type", "text/plain")])
                return [b"Not saved: only part of it arrived. Go back and try again.\n"]
            answer = self._answer(environ, body)
            pieces: Iterable[bytes] = [answer.body]
            if isinstance(answer.response, LongDownload):
                pieces = self._send(answer.response)
                next(pieces)
        except NoRoom:
            busy = errors.busy(WSGIRequest(environ))
            start_response("503 Service Unavailable", list(busy.items()))
            return [busy.content]
        start_response(answer.status, answer.headers)
        return pieces

    def _receive(self, environ: WSGIEnvironment) -> bytes | None:
        """The whole body, or `None` if it was cut short: Django would act on a part of a form.

        A body that is too long is left unread, and the middleware refuses it.
        """
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not 0 < length <= limits.UPLOAD_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return b""
        with (self._rooms.uploads if length > _SMALL_BODY else self._rooms.arriving).place():
            try:
                body: bytes = environ["wsgi.input"].read(length)
            except (OSError, RuntimeError):
                return None
        return body if len(body) == length else None

    def _answer(self, environ: WSGIEnvironment, body: bytes) -> _Answer:
        first = self._posts if environ["REQUEST_METHOD"] == "POST" else self._quick
        answer = first.submit(self._ask, {**environ, ON_QUICK_THREAD: True}, body).result()
        if isinstance(answer.response, TooHeavy):
            with self._rooms.heavy_requests.place():
                answer = self._heavy.submit(self._ask, dict(environ), body).result()
        if isinstance(answer.response, MaySearch):
            with self._rooms.seating.place():
                answer = self._seating.submit(self._ask, dict(environ), body).result()
        if isinstance(answer.response, NotReady):
            with self._rooms.awaiting_jobs.place():
                while isinstance(answer.response, NotReady):
                    time.sleep(_JOB_POLL_SECONDS)
                    again = {**environ, "PATH_INFO": answer.response.path, "QUERY_STRING": ""}
                    answer = self._quick.submit(self._ask, again, b"").result()
        return answer

    def _ask(self, environ: WSGIEnvironment, body: bytes) -> _Answer:
        started: list[Any] = []
        environ["wsgi.input"] = io.BytesIO(body)
        response = self._django(environ, lambda *status_and_headers: started.extend(status_and_headers))
        try:
            content = b"" if isinstance(response, LongDownload) else b"".join(response)
        finally:
            if not isinstance(response, LongDownload):
                response.close()
        return _Answer(started[0], started[1], response, content)

    def _send(self, response: LongDownload) -> Iterator[bytes]:
        """The first piece is empty. Asking for it takes a place, which is kept until the download ends."""
        try:
            with self._rooms.downloads.place():
                yield b""
                pieces = iter(response)
                while (piece := self._quick.submit(next, pieces, None).result()) is not None:
                    yield piece
        finally:
            self._quick.submit(response.close)
