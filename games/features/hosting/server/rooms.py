"""How many requests of each kind may wait at once, in all of `serve`'s web processes together."""

import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from games.rules import limits

#: Requests whose bodies are still arriving, other than uploads.
_ARRIVING = 128
#: Organisers' requests that may have to wait for a seating search.
_SEATING = 32
#: Enough for every room to be full, with some left over for hands.
WAITING_THREADS = (
    _ARRIVING + _SEATING + limits.UPLOADS_AT_ONCE + limits.HEAVY_REQUESTS + 2 * limits.DOWNLOADS_AT_ONCE + 32
)


class NoRoom(Exception):
    pass


class Room:
    """A number of places. Nobody queues for one."""

    def __init__(self, places: int, *, is_shared: bool) -> None:
        self._free = multiprocessing.Semaphore(places) if is_shared else threading.Semaphore(places)

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._free.acquire(False):
            raise NoRoom
        try:
            yield
        finally:
            self._free.release()


class Rooms:
    """With `is_shared`, the processes that are forked afterwards count their places together."""

    def __init__(self, *, is_shared: bool = False) -> None:
        self.arriving = Room(_ARRIVING, is_shared=is_shared)
        self.uploads = Room(limits.UPLOADS_AT_ONCE, is_shared=is_shared)
        self.heavy_requests = Room(limits.HEAVY_REQUESTS, is_shared=is_shared)
        self.seating = Room(_SEATING, is_shared=is_shared)
        self.awaiting_jobs = Room(limits.DOWNLOADS_AT_ONCE, is_shared=is_shared)
        self.downloads = Room(limits.DOWNLOADS_AT_ONCE, is_shared=is_shared)
