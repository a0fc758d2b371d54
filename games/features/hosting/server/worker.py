"""A web process: uvicorn, answering on the socket that `serve` opened. It starts with Django not set up."""

import gc
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import uvicorn
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from games.features.hosting.server import assets
from games.features.hosting.server.listening import BACKLOG

#: How long the requests that are under way get to finish.
STOP_SECONDS = 5
_IDLE_SECONDS = 30


def run(listener: socket.socket, static_folder: Path, pipe: Connection, processes: int) -> None:
    # A terminal signals every process, and `serve` decides what follows.
    for name in ("SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    assets.use(static_folder)
    settings.HAS_WORKER = True
    django = get_wsgi_application()
    # It imports models, so it can't be imported until Django is set up.
    from games.features.hosting.server.front import Front

    config = uvicorn.Config(
        Front(django, processes),
        # On Windows, this chooses the event loop that can share a socket.
        workers=processes,
        # Unlike httptools, h11 limits the size of a request's headers.
        http="h11",
        ws="none",
        lifespan="off",
        backlog=BACKLOG,
        timeout_keep_alive=_IDLE_SECONDS,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="error",
    )
    server = uvicorn.Server(config)
    _prepare_interpreter()
    with suppress(OSError):
        pipe.send(True)
    threading.Thread(target=_stop_with_serve, args=[pipe, server], daemon=True).start()
    server.run(sockets=[listener])


def _prepare_interpreter() -> None:
    # A hand gives up the interpreter at each query, and by default waits 5 ms for a heavy page to return it.
    sys.setswitchinterval(0.001)
    # Imports every view now, so that the first phone doesn't wait for it.
    get_resolver().resolve("/healthz")
    # Everything loaded so far is permanent, so spare the garbage collector from pausing to scan it.
    gc.freeze()
    # By default it would run several times in each page, and scan objects that the page still needs.
    gc.set_threshold(10_000, 5, 5)


def _stop_with_serve(pipe: Connection, server: uvicorn.Server) -> None:
    """The pipe closes when `serve` stops or is killed."""
    with suppress(EOFError, OSError):
        pipe.recv()
    server.should_exit = True
    time.sleep(STOP_SECONDS)
    os._exit(0)
