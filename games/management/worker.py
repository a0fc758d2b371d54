"""The process in which `serve` answers requests."""

import multiprocessing
import os
import signal
import threading
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

from games.management import assets


def load(static_folder: Path) -> Any:
    """The WSGI application. On Linux this process is a fork of `serve`; elsewhere it starts afresh."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()

    assets.use(static_folder)
    application = get_wsgi_application()
    # Imports every view now, so that the first phone doesn't wait for it.
    get_resolver().resolve("/healthz")
    return wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)


def _end_with_parent() -> None:
    """If `serve` is killed outright, don't stay behind holding its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
