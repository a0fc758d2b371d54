"""A process in which `serve` answers requests."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from multiprocessing.synchronize import Semaphore
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

from games.features.hosting.server import assets
from games.features.hosting.server.listening import configure_port
from games.features.hosting.server.rooms import Rooms

#: A third would take `serve` past 450 MB.
_MOST_BY_DEFAULT = 2


def how_many() -> int:
    """Only forked processes share their `Rooms`, so Windows and macOS get one."""
    if multiprocessing.get_start_method() != "fork":
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    return settings.WEB_PROCESSES or min(cores, _MOST_BY_DEFAULT)


def load(static_folder: Path, rooms: Rooms | None, port: int, listening: Semaphore) -> Any:
    """The WSGI application. On Linux this process is a fork of `serve`; elsewhere it starts afresh."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()

    assets.use(static_folder)
    settings.HAS_WORKER = True
    django = get_wsgi_application()
    # It imports models, so where this process starts afresh it can't be imported until Django is set up.
    from games.features.hosting.server.front import Front

    application = Front(django, rooms)
    # A hand gives up the interpreter at each query, and by default waits 5 ms for a heavy page to return it.
    sys.setswitchinterval(0.001)
    # Imports every view now, so that the first phone doesn't wait for it.
    get_resolver().resolve("/healthz")
    # Everything loaded so far is permanent, so spare the garbage collector from pausing to scan it.
    gc.freeze()
    # By default it would run several times in each page, and scan objects that the page still needs.
    gc.set_threshold(10_000, 5, 5)
    threading.Thread(target=_report_listening, args=[port, listening], daemon=True).start()
    return wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)


def _report_listening(port: int, listening: Semaphore) -> None:
    """Granian opens the port only once `load` has returned."""
    while not configure_port(port):
        time.sleep(0.05)
    listening.release()


def _end_with_parent() -> None:
    """If `serve` is killed outright, don't stay behind holding its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
