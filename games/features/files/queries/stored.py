"""A club's results, with just enough detail to compare them with a file. Only what is asked for is read."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from games.features.common.queries.people import PERSON
from games.models import Club, Game, NightTotal, OpeningBalance, Seat
from games.rules.house import TABLES
from games.standings.figures import BalanceFigures, NightFigures

_Value = TypeVar("_Value")
_BATCH = 2_000
#: These stand for the scores of a game that has only a winner.
WON, LOST = 10_000, -10_000


@lru_cache(maxsize=2**16, typed=True)
def shared(value: _Value) -> _Value:
    """One object for equal values, which keeps a long history small in memory."""
    return value


def batches(items: Iterable[_Value], size: int = _BATCH) -> Iterator[list[_Value]]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield batch
            batch = []
    if batch:
        yield batch


def winner_marks(winner: int | None, sides: int) -> tuple[int, ...]:
    return tuple(WON if side == winner else LOST for side in range(sides))


@dataclass(eq=False, slots=True)
class Played:
    """Who began a game, clockwise, and each side's score."""

    players: tuple[int, ...]
    scores: tuple[int, ...]

    @property
    def sides(self) -> list[frozenset[int]]:
        count = len(self.scores)
        return [frozenset(self.players[side::count]) for side in range(count)]

    @property
    def line_up(self) -> int:
        """This is equal for games between the same sides, in whichever order they are written."""
        return hash(frozenset(self.sides))

    @property
    def result(self) -> int:
        """Like `line_up`, for games that also have the same scores."""
        # Hashed as text, because -1 and -2 have one hash as numbers.
        return hash(frozenset(zip(self.sides, map(str, self.scores), strict=True)))


@dataclass(eq=False, slots=True)
class StoredGame(Played):
    pk: int
    version: int
    event_id: int
    date: datetime.date
    round: int | None
    winner: int | None
    #: Whether it came from a row that had no id. A sheet that is sent again can replace such a game.
    is_from_sheet: bool
    is_finished: bool
    is_taken_out: bool

    @property
    def has_result(self) -> bool:
        return not self.is_taken_out and (self.is_finished or any(self.scores))


class StoredGames:
    """Each game is read once, and is then always the same object."""

    def __init__(self, club: Club) -> None:
        self._games = Game.objects.filter(club=club.pk, event__hidden=False)
        self._by_pk: dict[int, StoredGame] = {}
        self._by_uid: dict[int, StoredGame] = {}
        self._by_date: dict[datetime.date, list[StoredGame]] = {}
        self._by_result: dict[int, list[StoredGame]] | None = None

    def read_days(self, days: Iterable[datetime.date]) -> None:
        for some in batches(set(days) - self._by_date.keys()):
            for day in some:
                self._by_date[day] = []
            for game in self._read(self._games.filter(date__in=some)):
                self._by_date[game.date].append(game)

    def on(self, day: datetime.date) -> list[StoredGame]:
        self.read_days([day])
        return self._by_date[day]

    def in_event(self, pk: int) -> list[StoredGame]:
        return self._read(Game.objects.filter(event=pk))

    def read_ids(self, ids: Iterable[UUID]) -> None:
        for some in batches(uid for uid in ids if uid.int not in self._by_uid):
            self._read(self._games.filter(uid__in=some))

    def with_id(self, uid: UUID) -> StoredGame | None:
        """Call `read_ids` first."""
        return self._by_uid.get(uid.int)

    def sittings_of_sheet(self, games: Iterable[StoredGame]) -> set[tuple[int, datetime.date]]:
        """Each event and date that has games from a file with the name of one that brought these."""
        names: set[str] = set()
        for some in batches(games):
            brought = Game.objects.filter(pk__in=[game.pk for game in some]).exclude(imported_by=None)
            names.update(brought.values_list("imported_by__filename", flat=True).distinct())
        return set(
            self._games.filter(imported_by__filename__in=names).values_list("event", "date").distinct()
        )

    def read_all(self) -> None:
        """This is quicker than very many calls of `with_result`."""
        if self._by_result is None:
            self._by_result = {}
            for game in self._read(self._games):
                self._by_result.setdefault(game.result, []).append(game)

    def with_result(self, played: Played, aliases: dict[int, list[int]]) -> list[StoredGame]:
        """The games on any day that have these sides and scores. `aliases` has every id of each player."""
        if self._by_result is not None:
            return self._by_result.get(played.result, [])
        first, *others = played.players
        # The search starts from one player's seats, so it never goes through the whole club's games.
        seats = Seat.objects.filter(player__in=aliases[first], game__event__hidden=False)
        same_scores = Q(game__scores=[])
        if WON not in played.scores:
            same_scores = Q(*(Q(game__scores=one) for one in permutations(played.scores)), _connector=Q.OR)
        count = len(played.scores)
        # Adding 0 keeps SQLite off the index of players. It would read all of one's seats for each game.
        in_the_game = Seat.objects.filter(game=OuterRef("game")).alias(who=F("player") + 0)
        for number, player in enumerate(others, 1):
            theirs = in_the_game.filter(who__in=aliases[player])
            same_side = Q(side=OuterRef("side"))
            seats = seats.filter(Exists(theirs.filter(~same_side if number % count else same_side)))
        ids = list(seats.filter(same_scores).values_list("game", flat=True))
        return [game for game in self._read(Game.objects.filter(pk__in=ids)) if game.result == played.result]

    def _read(self, games: QuerySet[Game]) -> list[StoredGame]:
        ids = sorted(games.values_list("pk", flat=True))
        for some in batches(pk for pk in ids if pk not in self._by_pk):
            for uid, game in _games(some):
                self._by_pk[game.pk] = self._by_uid[uid.int] = game
        return [self._by_pk[pk] for pk in ids if pk in self._by_pk]


def _games(ids: Sequence[int]) -> Iterator[tuple[UUID, StoredGame]]:
    players = defaultdict(list)
    seats = Seat.objects.filter(game__in=ids, from_position=0).order_by("game", "number")
    for game, player in seats.values_list("game", PERSON):
        players[game].append(shared(player))
    columns = ("uid", "version", "event", "date", "round__number", "scores", "ending", "winner", "removal")
    games = Game.objects.filter(pk__in=ids)
    for row in games.values_list("pk", "house_rules__table", *columns, named=True):
        scores = tuple(row.scores) or winner_marks(row.winner, TABLES[row.house_rules__table].sides)
        stored = StoredGame(
            players=shared(tuple(players[row.pk])),
            scores=shared(scores),
            pk=row.pk,
            version=row.version,
            event_id=shared(row.event),
            date=shared(row.date),
            round=row.round__number,
            winner=row.winner,
            # Every release has given such a game an id of this version, worked out from its row.
            is_from_sheet=row.uid.version == 5,
            is_finished=bool(row.ending),
            is_taken_out=bool(row.removal),
        )
        yield row.uid, stored


class StoredTotal(NamedTuple):
    """A live total or opening balance."""

    pk: int
    event_id: int
    player: int
    figures: NightFigures | BalanceFigures
    is_from_sheet: bool


def stored_totals(events: Iterable[int]) -> Iterator[StoredTotal]:
    for some in batches(events):
        for model, shape in ((OpeningBalance, BalanceFigures), (NightTotal, NightFigures)):
            live = model.objects.live().filter(event__in=some, player__isnull=False).order_by("pk")
            rows = live.values_list("pk", "event", PERSON, "imported_by", *shape._fields)
            for pk, event, who, imported_by, *figures in rows:
                yield StoredTotal(pk, event, who, shape(*figures), bool(imported_by))
