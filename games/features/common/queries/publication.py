"""Whether pages are being drawn for a club's published website, which strangers read days later."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_club_id: ContextVar[int | None] = ContextVar("published_club", default=None)


@contextmanager
def publishing(club_id: int) -> Iterator[None]:
    """Inside the block, a visitor with no account may read this club."""
    token = _club_id.set(club_id)
    try:
        yield
    finally:
        _club_id.reset(token)


def published_club() -> int | None:
    """The id of the club that is being published, if one is."""
    return _club_id.get()
