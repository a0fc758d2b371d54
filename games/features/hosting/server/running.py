"""Running granian."""

import errno
import multiprocessing
import signal
import socket
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connections
from django.urls import get_resolver
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server.mp import MPServer

from games.features.hosting.server import worker
from games.features.hosting.server.rooms import WAITING_THREADS, Rooms


def check_port_number(port: int) -> None:
    if not 0 <= port <= 65535:
        raise CommandError("A port is a number from 0 to 65535.")


def free_port(host: str, port: int) -> tuple[str, int]:
    """Check that the port is free, and give the address and port. Granian would silently share it."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as trial:
            address, port, *_ = trial.getsockname()
            return address, port
    except OSError as failure:
        if failure.errno == errno.EADDRINUSE:
            advice = f"Euchre League may be running already; if not, try --port {port % 65535 + 1}"
            raise CommandError(f"Port {port} is in use: {advice}.") from failure
        if failure.errno == errno.EACCES:
            raise CommandError(f"This account may not use port {port}: try --port 8000.") from failure
        raise CommandError(f"“{host}” is not an address of this machine.") from failure


class _InterruptibleEvent(threading.Event):
    """Waits in short steps, because on Windows Ctrl+C is handled only once a wait has ended."""

    def wait(self, timeout: float | None = None) -> bool:
        while timeout is None and not super().wait(0.25):
            pass
        return super().wait(timeout)


class Server(MPServer):
    """The web processes, under a parent that calls `when_up` once the port is open.

    On Linux each process has a socket of its own, so the system shares the phones evenly between them.
    """

    def __init__(self, host: str, port: int, *, when_up: Callable[[], None]) -> None:
        super().__init__(
            settings.WSGI_APPLICATION,
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=worker.how_many(),
            # These threads only wait, and start as they are needed: see `front`.
            blocking_threads=WAITING_THREADS,
            blocking_threads_idle_timeout=600,
            # This counts open connections, so it must be well above the number of phones in a hall.
            backpressure=2000,
            backlog=2048,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
            log_dictconfig=settings.LOGGING,
        )
        self.when_up = when_up
        self._listening = multiprocessing.Semaphore(0)
        self.main_loop_interrupt = _InterruptibleEvent()

    def run(self, static_folder: Path) -> None:
        # A connection must not be shared with a forked process.
        connections.close_all()
        rooms = None
        if self.workers > 1:
            rooms = Rooms(is_shared=True)
            # Imports every view, once for all of them.
            get_resolver().resolve("/healthz")
        load = partial(worker.load, static_folder, rooms, self.bind_port, self._listening)
        self.serve(target_loader=load, wrap_loader=False)

    def startup(self, spawn_target: Any, target_loader: Any) -> None:
        hang_up = getattr(signal, "SIGHUP", None)
        under_nohup = hang_up and signal.getsignal(hang_up) == signal.SIG_IGN
        super().startup(spawn_target, target_loader)  # type: ignore[no-untyped-call]
        if hang_up:
            # Stop when the terminal closes. Granian would reload instead, and keep running unseen.
            signal.signal(hang_up, signal.SIG_IGN if under_nohup else self.signal_handler_interrupt)
        try:
            if self._wait_for_port():
                self.when_up()
        except BaseException:
            self.shutdown()  # type: ignore[no-untyped-call]
            raise

    def _wait_for_port(self) -> bool:
        """Wait until every web process is listening. False if one has failed, or `serve` was stopped."""
        for _ in range(self.workers):
            while not self._listening.acquire(timeout=0.1):
                if self.main_loop_interrupt.is_set():
                    return False
        return True
