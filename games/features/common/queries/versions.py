"""The versions that live pages poll. Each takes one light query, and is `None` if the thing has gone."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Event, Game, Link

#: The largest id that a database can hold. SQLite refuses even to compare a larger number.
LARGEST_ID = 2**63 - 1

# These two are written in SQL because building their subqueries in the ORM costs as much as the whole poll.
_HANDS_VERSION = """
    SELECT version, phone_seen_at,
        (SELECT SUM(g.version) FROM games_game g WHERE g.event_id = e.id),
        (SELECT COUNT(*) FROM games_round r JOIN games_stage s ON s.id = r.stage_id
            WHERE s.event_id = e.id AND r.ends_at <= %s)
    FROM games_event e WHERE e.id = %s
"""
_CLUB_VERSION = """
    SELECT COUNT(*), MAX(id), SUM(version),
        (SELECT standings_options FROM games_club c WHERE c.id = e.club_id)
    FROM games_event e WHERE club_id = %s AND NOT hidden GROUP BY club_id
"""


class EventVersion(NamedTuple):
    """One version of one event. It holds the uid because an id can be reused after a deletion or restore."""

    pk: int
    uid: UUID
    version: int


def game_version(pk: int) -> str | None:
    return _text(_first(Game.objects.filter(pk=pk).values_list("version")))


def event_version(pk: int) -> str | None:
    return _text(_first(Event.objects.filter(pk=pk).values_list("version")))


def hands_version(pk: int) -> str | None:
    """Like `event_version`, but it also changes with each hand, a clock running out and the first phone."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return _text(_select(_HANDS_VERSION, now, pk)) if pk <= LARGEST_ID else None


def club_version(pk: int) -> str | None:
    """This changes whenever the club's all-time standings may have changed."""
    return _text(_select(_CLUB_VERSION, pk)) if pk <= LARGEST_ID else None


def linked_game_version(token: str) -> str | None:
    links = Link.objects.filter(token=token, revoked_at=None, game__isnull=False)
    return _text(_first(links.values_list("game__version")))


def linked_event_version(token: str, scope: str) -> EventVersion | None:
    """The version of the event that a link of this scope opens."""
    links = Link.objects.filter(token=token, scope=scope, revoked_at=None)
    row = _first(links.values_list("event", "event__uid", "event__version"))
    return EventVersion(*row) if row else None


def _first(rows: QuerySet[Any, Any]) -> tuple[Any, ...] | None:
    return next(iter(rows), None)


def _select(sql: str, *values: Any) -> tuple[Any, ...] | None:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        row: tuple[Any, ...] | None = cursor.fetchone()
    return row


def _text(row: tuple[Any, ...] | None) -> str | None:
    return " ".join(map(str, row)) if row else None
