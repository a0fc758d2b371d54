"""The process in which `serve` answers requests."""

import gc
import io
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

from games.features.hosting.server import assets
from games.rules import limits


def load(static_folder: Path) -> Any:
    """The WSGI application. On Linux this process is a fork of `serve`; elsewhere it starts afresh."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()

    assets.use(static_folder)
    largest = limits.UPLOAD_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    application = _whole_bodies(get_wsgi_application(), up_to=largest)
    # Imports every view now, so that the first phone doesn't wait for it.
    get_resolver().resolve("/healthz")
    # Everything loaded so far is permanent, so spare the garbage collector from pausing to scan it.
    gc.freeze()
    return wrap_wsgi_with_proxy_headers(application, settings.TRUSTED_PROXIES)


def _whole_bodies(application: WSGIApplication, *, up_to: int) -> WSGIApplication:
    """Read the whole body first, because Django would act on a form that only partly arrived.

    A body longer than `up_to` is passed on unread, and the middleware refuses it.
    """

    def receiving(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if 0 < (length := int(environ.get("CONTENT_LENGTH") or 0)) <= up_to:
            try:
                body = environ["wsgi.input"].read(length)
            except (OSError, RuntimeError):
                body = b""
            if len(body) < length:
                start_response("408 Request Timeout", [("Content-Type", "text/plain")])
                return [b"Not saved: only part of it arrived. Go back and try again.\n"]
            environ["wsgi.input"] = io.BytesIO(body)
        return application(environ, start_response)

    return receiving


def _end_with_parent() -> None:
    """If `serve` is killed outright, don't stay behind holding its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
