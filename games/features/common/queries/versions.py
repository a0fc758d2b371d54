"""The versions that live pages poll. Each takes one light query, and is `None` if the thing has gone."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Event, Game, Link

#: The largest id that a database can hold. SQLite refuses even to compare a larger number.
LARGEST_ID = 2**63 - 1

# These are written in SQL because building them in the ORM costs as much as the rest of the poll.
_LINKED_GAME = """
    SELECT g.version FROM games_link l JOIN games_game g ON g.id = l.game_id
    WHERE l.token = %s AND l.revoked_at IS NULL
"""
_LINKED_EVENT = """
    SELECT e.id, e.uid, e.version FROM games_link l JOIN games_event e ON e.id = l.event_id
        JOIN games_club c ON c.id = e.club_id
    WHERE l.token = %s AND l.scope = %s AND l.revoked_at IS NULL AND c.suspended_at IS NULL
"""
_LINKED_TABLE = """
    SELECT e.version,
        (SELECT g.id || '.' || g.version FROM games_game g
            WHERE g.event_id = e.id AND g."table" = l."table" ORDER BY g.id DESC LIMIT 1)
    FROM games_link l JOIN games_event e ON e.id = l.event_id
    WHERE l.token = %s AND l.scope = %s AND l.revoked_at IS NULL
"""
_LAST_START = """
    SELECT MAX(r.id) FROM games_round r JOIN games_stage s ON s.id = r.stage_id
    WHERE s.event_id = %s AND r.started_at IS NOT NULL
"""
_HANDS_VERSION = """
    SELECT version, phone_seen_at,
        (SELECT SUM(g.version) FROM games_game g WHERE g.event_id = e.id),
        (SELECT COUNT(*) FROM games_round r JOIN games_stage s ON s.id = r.stage_id
            WHERE s.event_id = e.id AND r.ends_at <= %s)
    FROM games_event e WHERE e.id = %s
"""
_UP_TO_GAME = """
    SELECT COUNT(*), SUM(id), SUM(version) FROM games_game
    WHERE event_id = %s AND ending <> ''
        AND (date, finished_at, id) <= (SELECT date, finished_at, id FROM games_game WHERE id = %s)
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


class TableVersion(NamedTuple):
    event: int
    #: The id and version of the table's newest game, such as "41.9".
    game: str | None


class GamesVersion(NamedTuple):
    """One version of many games. It changes when one of them does, and when one joins or leaves them."""

    games: int = 0
    sum_of_ids: int = 0
    sum_of_versions: int = 0

    def plus(self, games: Sequence[tuple[Any, ...]]) -> "GamesVersion":
        """With these games too, each of which starts with its id and version."""
        return GamesVersion(
            self.games + len(games),
            self.sum_of_ids + sum(game[0] for game in games),
            self.sum_of_versions + sum(game[1] for game in games),
        )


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


def version_up_to(game: Game) -> GamesVersion:
    """That of a finished game, with the games of its event that were played before it."""
    sums = _select(_UP_TO_GAME, game.event_id, game.pk) or ()
    return GamesVersion(*(int(one or 0) for one in sums))


def linked_game_version(token: str) -> str | None:
    return _text(_select(_LINKED_GAME, token))


def linked_event_version(token: str, scope: str) -> EventVersion | None:
    """The version of the event that a link of this scope opens."""
    row = _select(_LINKED_EVENT, token, str(scope))
    return EventVersion(row[0], UUID(str(row[1])), row[2]) if row else None


def linked_table_version(token: str) -> TableVersion | None:
    row = _select(_LINKED_TABLE, token, Link.Scope.TABLE.value)
    return TableVersion(*row) if row else None


def last_started_round(event: int) -> int | None:
    """The id of the round that was started last."""
    row = _select(_LAST_START, event)
    return row[0] if row else None


def _first(rows: QuerySet[Any, Any]) -> tuple[Any, ...] | None:
    return next(iter(rows), None)


def _select(sql: str, *values: Any) -> tuple[Any, ...] | None:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        row: tuple[Any, ...] | None = cursor.fetchone()
    return row


def _text(row: tuple[Any, ...] | None) -> str | None:
    return " ".join(map(str, row)) if row else None
