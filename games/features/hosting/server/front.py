"""What stands between uvicorn and Django: separate thread pools, so that slow requests can't delay a hand.

A request's body is read whole on the event loop before it takes a thread, and its answer is handed back
whole. So only the threads for downloads ever wait for the network.
"""

import asyncio
import string
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any
from urllib.parse import parse_qs, quote
from wsgiref.types import StartResponse, WSGIEnvironment

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import connections
from django.urls import Resolver404, resolve

from games.features.common.views import errors
from games.features.common.views.heavy import PAUSE, LongDownload, Pool
from games.rules import limits

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]
Django = Callable[[WSGIEnvironment, StartResponse], Any]

#: Posts have their own, so that hands never queue behind polls, nor polls behind a wait for the write lock.
THREADS = {Pool.PAGES: 4, Pool.POSTS: 4, Pool.HEAVY: 2, Pool.SEATING: 2}
#: How long a quick request runs by itself before the next one starts beside it. Threads that run together
#: spend much of their time handing over Python's interpreter lock. But with PostgreSQL, a request that takes
#: longer may only be waiting for the network.
HEAD_START_SECONDS = {"sqlite": 0.05, "postgresql": 0.01}
#: With this many pages already under way, a page's connection is closed after the answer.
CROWD = 2
#: A post is given up once nothing of it has arrived for this long.
SILENT_SECONDS = 20.0
#: A larger body counts as an upload.
SMALL_BODY = 256 * 1024
_JOB_POLL_SECONDS = 0.5


class _Full(Exception):
    pass


class _Limit:
    """How many requests of one kind may be under way in this process. Only the event loop counts them."""

    def __init__(self, most: float) -> None:
        self._free = most

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._free < 1:
            raise _Full
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1


class _QuickPool:
    """Works out quick requests' answers in turn. A slow reader holds no turn, and is no part of a crowd."""

    def __init__(self, threads: Application, *, head_start: float, sheds: bool) -> None:
        self._threads, self._head_start, self._sheds = threads, head_start, sheds
        self._turn = asyncio.Lock()
        self._under_way = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        is_crowded = self._under_way >= CROWD
        self._under_way += 1
        try:
            answer = await self._answer_in_turn(scope, receive)
        finally:
            self._under_way -= 1
        if is_crowded and self._sheds:
            # A connection stays with the process that accepted it. The phone now opens another, which a
            # busy process is slower to accept.
            answer[0]["headers"].append((b"connection", b"close"))
        for message in answer:
            await send(message)

    async def _answer_in_turn(self, scope: Message, receive: Receive) -> list[Message]:
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        async with self._turn:
            work = asyncio.ensure_future(self._threads(scope, receive, keep))
            await asyncio.wait([work], timeout=self._head_start)
        await work
        return answer


class Front:
    """The ASGI application, in one of so many web `processes`."""

    def __init__(self, django: Django, processes: int) -> None:
        self._pools = {Pool.DOWNLOADS: _threads(_Downloads(django), limits.DOWNLOADS_AT_ONCE)}
        for pool, count in THREADS.items():
            self._pools[pool] = _threads(partial(_whole_answer, django), count)
        quick = partial(_QuickPool, head_start=HEAD_START_SECONDS[connections["default"].vendor])
        self._pools[Pool.PAGES] = quick(self._pools[Pool.PAGES], sheds=processes > 1)
        # Closing a connection under a post that was too long to read would lose its refusal.
        self._pools[Pool.POSTS] = quick(self._pools[Pool.POSTS], sheds=False)
        self._busy = _threads(_busy, 1)
        self._uploads, self._unlimited = _Limit(limits.UPLOADS_AT_ONCE), _Limit(float("inf"))
        self._limits = {
            Pool.HEAVY: _Limit(limits.HEAVY_REQUESTS),
            Pool.DOWNLOADS: _Limit(limits.DOWNLOADS_AT_ONCE),
        }

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # a2wsgi takes only ASCII here, and some programs send a name's accents as they are.
        scope["query_string"] = quote(scope["query_string"], safe=string.punctuation).encode()
        try:
            body = await self._body(scope, receive)
            if body is None:
                headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
                await send({"type": "http.response.start", "status": 408, "headers": headers})
                text = b"Not saved: only part of it arrived. Go back and try again.\n"
                await send({"type": "http.response.body", "body": text})
                return
            pool = _pool_for(scope)
            with self._limits.get(pool, self._unlimited).place():
                await self._pools[pool](scope, partial(_arrived, body), send)
        except _Full:
            await self._busy(scope, partial(_arrived, b""), send)

    async def _body(self, scope: Message, receive: Receive) -> bytes | None:
        """The whole body, or `None` if it was cut short: Django would act on a part of a form.

        A body that is too long is left unread, and the middleware refuses it.
        """
        length = int(dict(scope["headers"]).get(b"content-length", 0))
        if not 0 < length <= limits.UPLOAD_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return b""
        limit = self._uploads if length > SMALL_BODY else self._unlimited
        body = bytearray()
        with limit.place():
            while len(body) < length:
                try:
                    async with asyncio.timeout(SILENT_SECONDS):
                        message = await receive()
                except TimeoutError:
                    return None
                if message["type"] == "http.disconnect":
                    return None
                body += message["body"]
        return bytes(body)


def _threads(application: Django, count: int) -> Application:
    # The queue holds a whole answer: its headers, its body and its end.
    return WSGIMiddleware(application, workers=count, send_queue_size=3)  # type: ignore[arg-type,return-value]


async def _arrived(body: bytes) -> Message:
    return {"type": "http.request", "body": body}


def _pool_for(scope: Message) -> Pool:
    pool = _marked_pool(scope["path"])
    # A live page's poll never searches for seating.
    if pool is Pool.SEATING and scope["method"] == "GET":
        is_poll = "version" in parse_qs(scope["query_string"].decode(), keep_blank_values=True)
        return Pool.PAGES if is_poll else pool
    if pool:
        return pool
    return Pool.POSTS if scope["method"] == "POST" else Pool.PAGES


@lru_cache(maxsize=2048)
def _marked_pool(path: str) -> Pool | None:
    try:
        return getattr(resolve(path).func, "pool", None)
    except Resolver404:
        return None


def _whole_answer(django: Django, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    response = django(environ, start_response)
    try:
        return [b"".join(response)]
    finally:
        response.close()


def _busy(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    response = errors.busy(WSGIRequest(environ))
    start_response("503 Service Unavailable", list(response.items()))
    return [response.content]


class _Downloads:
    """Each download has a thread to wait on, but they take turns to work and to use the database."""

    def __init__(self, django: Django) -> None:
        self._django = django
        self._turns = threading.Semaphore(THREADS[Pool.HEAVY])

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        environ[PAUSE] = self._pause
        with self._turn():
            response = self._django(environ, start_response)
            pieces = iter(response)
            if not isinstance(response, LongDownload):
                pieces = iter([b"".join(pieces)])
        try:
            while True:
                with self._turn():
                    piece = next(pieces, None)
                if piece is None:
                    return
                yield piece
        finally:
            response.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._turns:
            try:
                yield
            finally:
                connections.close_all()

    def _pause(self) -> None:
        connections.close_all()
        self._turns.release()
        time.sleep(_JOB_POLL_SECONDS)
        self._turns.acquire()
