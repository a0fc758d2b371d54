"""Caches of what is worked out from results. Each read checks the database, so a correction shows at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from django.core.cache import cache, caches
from django.core.cache.backends.dummy import DummyCache
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from games.features.common.queries.periods import Period, club_id_of
from games.features.common.queries.publication import once_if_publishing
from games.models import Club, Event, Game, Player
from games.rules.regions import current_region

T = TypeVar("T")

#: A game's id and version, and then whatever else of the game's a total depends on.
GameVersion = tuple[Any, ...]

#: Within the databases' limits on the parameters of one statement.
_GAMES_A_QUERY = 10_000
#: Nearly every key has these, so the query is built once and then narrowed.
_MERGES = Player.objects.filter(merged_into__isnull=False).order_by("pk").values_list("pk", "merged_into")


def cached_for(period: Period, name: str, work: Callable[[], T]) -> T:
    """Give the result of `work`, from the cache if the period's results have not changed."""
    return cached_under(period, name, results_key(period), work)


def results_key(period: Period) -> object:
    """The events' versions and the club's merges, so a change in any process makes a new key.

    Read it before the results, so that what is cached is never older than its key.
    """
    return once_if_publishing(("results-key", period), lambda: (event_versions(period), merges(period)))


def event_versions(period: Period) -> list[tuple[int, str, int]]:
    events = Event.objects.filter(club=club_id_of(period)).order_by("pk")
    if not isinstance(period, Club):
        events = events.filter(pk=period.pk) if isinstance(period, Event) else events.filter(season=period.pk)
    return list(events.values_list("pk", Cast("uid", TextField()), "version"))


def cached_under(period: Period, name: str, key: object, work: Callable[[], T]) -> T:
    """Give the result of `work`, from the cache if it was stored under an equal `key`."""
    # One slot per period and name, so that a busy night replaces its figures rather than piling them up.
    held_key, value = cache.get(_slot(period, name), (None, None))
    # The value may hold dates or sums of money as text.
    key = key, current_region().code
    if held_key != key:
        value = work()
        cache.set(_slot(period, name), (key, value), timeout=None)
    return cast(T, value)


def cached_each(
    period: Period, name: str, keys: Mapping[int, object], work: Callable[[list[int]], Mapping[int, T]]
) -> list[T]:
    """A result for each id in `keys`. `work` is asked, all at once, for those whose keys have changed."""
    held = cache.get(_slot(period, name), {})
    if changed := [pk for pk, key in keys.items() if pk not in held or held[pk][0] != key]:
        held |= {pk: (keys[pk], value) for pk, value in work(changed).items()}
        cache.set(_slot(period, name), {pk: held[pk] for pk in keys}, timeout=None)
    return [held[pk][1] for pk in keys]


def kept(period: Period, name: str, key: object) -> Any:
    """What `keep` stored under an equal key, or `None`. It may be old, so the caller must check it."""
    held_key, value = cache.get(_slot(period, name), (None, None))
    return value if held_key == key else None


def keep(period: Period, name: str, key: object, value: object) -> None:
    cache.set(_slot(period, name), (key, value), timeout=None)


@contextmanager
def nothing_cached() -> Iterator[None]:
    """For a transaction that raises a version, since a rollback frees that version for the next change."""
    real, caches["default"] = caches["default"], DummyCache("", {})
    try:
        yield
    finally:
        caches["default"] = real


def game_versions(games: QuerySet[Game], *columns: Any) -> list[GameVersion]:
    """Those of these games that have finished, for `running_total`.

    A game can move to another night or day and keep its version, so a total that reads those names them
    in `columns`.
    """
    return list(games.exclude(ending="").values_list("pk", "version", *columns))


def running_total(
    period: Period,
    name: str,
    games: Sequence[GameVersion],
    empty: T,
    add: Callable[[T, list[int]], None],
    *,
    recent: int = 100,
) -> T:
    """Add up a long history, of which a new result need read only the end.

    `add(total, ids)` adds some games to a total, which starts as `empty`. The total of all but the `recent`
    games, which may well change, is cached. It is used only while its games still come first, unchanged.
    """
    older = games[:-recent]
    if len(older) < recent:
        _add_in_batches(empty, games, add)
        return empty
    # The uid tells this database from a restored one in which the same ids mean other games.
    key = list(Game.objects.filter(pk=games[0][0]).values_list("uid")), merges(period)
    held_key, counted, digest, total = cache.get(_slot(period, name), (None, 0, 0, empty))
    if held_key != key or digest_of(games[:counted]) != digest:
        counted, total = 0, empty
    if len(older) >= counted + recent:
        _add_in_batches(total, older[counted:], add)
        counted = len(older)
        cache.set(_slot(period, name), (key, counted, digest_of(older), total), timeout=None)
    _add_in_batches(total, games[counted:], add)
    return cast(T, total)


def digest_of(games: Sequence[GameVersion]) -> int:
    """For a key, in place of thousands of games. It holds only in this process, as the cache does."""
    return hash(tuple(games))


def _add_in_batches(total: T, games: Sequence[GameVersion], add: Callable[[T, list[int]], None]) -> None:
    for start in range(0, len(games), _GAMES_A_QUERY):
        add(total, [game[0] for game in games[start : start + _GAMES_A_QUERY]])


def _slot(period: Period, name: str) -> str:
    return f"{name}-{type(period).__name__}-{period.pk}"


def merges(period: Period) -> list[tuple[int, int | None]]:
    return list(_MERGES.filter(club=club_id_of(period)))
