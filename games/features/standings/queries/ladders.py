"""A ladder's standings, and how one game moved its players, as pages show them."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Case, TextField, When
from django.db.models.functions import Cast
from django.utils import timezone

from games.features.common.queries.caching import (
    GameVersion,
    cached_under,
    digest_of,
    keep,
    kept,
    merges,
    results_key,
    running_total,
)
from games.features.common.queries.people import PERSON
from games.features.common.queries.versions import GamesVersion, version_up_to
from games.features.standings.queries.rated_games import as_rated, scores_and_length
from games.models import Event, Game, Player, Seat
from games.rules.english import counted, place_text, rank_number
from games.standings import Table
from games.standings.ladder import LadderGame, Move, Rung, Tally, best_pairs, moves, player_rungs
from games.standings.measures import signed

#: A pair, or a player in one month, has far fewer games, so never needs more than this for a place.
_SHORT_MINIMUM = 3
_PAIRS_SHOWN = 30
#: A game's version still rises when it is confirmed, or when the next game at its table starts.
_RECENT_GAMES = 10

# These take longer to build than to run for a few games, so they are built once and then narrowed.
#: Each finished game's id, its version and its date as text.
_IN_ORDER = (
    Game.objects.exclude(ending="")
    .order_by("date", "finished_at", "pk")
    .values_list("pk", "version", Cast("date", TextField()))
)
_SEATS = (
    Seat.objects.filter(counted=True, forfeit=False)
    .annotate(
        person=PERSON,
        # They are long, so only the first seat brings them.
        rules=Case(When(number=0, then=Cast("game__house_rules", TextField()))),
        scores=Cast("game__scores", TextField()),
    )
    .values_list(
        *("game_id", "side", "person", "from_position", "last_occupant", "outcome", "points_for"),
        *("rules", "scores", "game__ending"),
        named=True,
    )
)


class LadderLine(NamedTuple):
    rung: Rung
    name: str
    figure: str
    #: The places gained on the last day of play or, below 0, lost.
    moved: int = 0

    @property
    def rank(self) -> str:
        return rank_number(self.rung.rank, self.rung.tied) if self.rung.rank else "–"


class _Places(NamedTuple):
    rungs: list[Rung]
    #: Each player's rank before the last day of play.
    ranks_before: dict[tuple[int, ...], int | None]
    last_day: datetime.date | None


class _Older(NamedTuple):
    """All but the latest of a ladder's games."""

    tally: Tally
    version: GamesVersion
    #: The date of the first game after them.
    day: str


class MoveLine(NamedTuple):
    name: str
    #: Such as "2nd" and "Up 1", or "" and "Needs 2 games".
    place: str
    change: str
    #: Positive for a move up.
    places: int
    figure_before: str
    figure: str


def month_called(word: str) -> datetime.date | None:
    """The first day of "this" month or of the "last". Any other word means all time."""
    this_month = timezone.localdate().replace(day=1)
    last_month = (this_month - datetime.timedelta(days=1)).replace(day=1)
    return {"this": this_month, "last": last_month}.get(word)


def _ending_with(game: Game, games: list[GameVersion]) -> list[GameVersion]:
    """The games up to this one and with it, or none if it is not among them."""
    ids = [one[0] for one in games]
    return games[: ids.index(game.pk) + 1] if game.pk in ids else []


class Ladder:
    """Its games count by date, and on one date in the order in which they were finished.

    With `month`, which is a month's first day, only that month's games count.
    """

    def __init__(self, event: Event, month: datetime.date | None = None) -> None:
        self.event, self.month = event, month
        self.by_rating = event.ladder_order == Event.LadderOrder.RATING
        self.minimum = min(event.ladder_minimum, _SHORT_MINIMUM) if month else event.ladder_minimum
        #: The games read so far, by id. One that doesn't count is `None`.
        self._known: dict[int, LadderGame | None] = {}

    @cached_property
    def names(self) -> dict[int, str]:
        names = Player.objects.filter(club=self.event.club_id).values_list("pk", "name", "note")
        return {pk: Player.shown_name(name, note) for pk, name, note in names}

    def players(self) -> list[LadderLine]:
        return self._lines

    @cached_property
    def _lines(self) -> list[LadderLine]:
        lines = []
        for rung in self._places.rungs:
            before = self._places.ranks_before.get(rung.players)
            moved = before - rung.rank if before and rung.rank else 0
            lines.append(LadderLine(rung, self.names[rung.players[0]], self._figure(rung, places=1), moved))
        return lines

    @property
    def last_day(self) -> datetime.date | None:
        """The date of the latest finished game."""
        return self._places.last_day

    def pairs(self, size: int = 2) -> tuple[list[LadderLine], int]:
        """The best pairs, or sides of three, and how many more there are."""

        def rank() -> tuple[list[Rung], int]:
            minimum = min(self.minimum, _SHORT_MINIMUM)
            return best_pairs(self._tally, minimum=minimum, most=_PAIRS_SHOWN, size=size)

        best, more = cached_under(self.event, self._slot(f"sides-of-{size}"), self._key, rank)
        return [LadderLine(rung, self._name(rung), f"{rung.figure:.0%}") for rung in best], more

    def moves(self, game: Game, names: dict[int, str] | None = None) -> list[MoveLine]:
        """How this game changed its players' places. There is nothing if it doesn't count.

        Later games can't change that, so they are not in its key. `names` spares reading the club's roster.
        """
        up_to = version_up_to(game)
        key = game.uid, up_to, self._merges, self.by_rating, self.minimum
        lines = []
        for move in cached_under(self.event, f"moves-{game.pk}", key, lambda: self._moves(game, up_to)):
            [player] = move.after.players
            lines.append(self._move_line(move, (names or {}).get(player) or self.names[player]))
        return lines

    def reorder(self, table: Table) -> Table:
        """The event's table, ranked by win rate, in the ladder's order. Exports and messages use it."""
        unplaced = {row.competitor: row for row in table.rows}
        rows = []
        for rung, _, figure, _ in self.players():
            if row := unplaced.pop(rung.players[0], None):
                why = f"Rating {figure}" if self.by_rating else ""
                why = f"Needs {counted(rung.games_needed, 'more game')}" if rung.games_needed else why
                rows.append(replace(row, rank=rung.rank, tied=rung.tied, why=why, needs_cut=False))
        rows += [replace(row, rank=None, tied=False, why="", needs_cut=False) for row in unplaced.values()]
        return replace(table, rows=rows, options=replace(table.options, prizes=()))

    @cached_property
    def _key(self) -> object:
        """Read once, as `_tally` is. It has the settings, since `event` may be older than its version."""
        return results_key(self.event), self.by_rating, self.minimum

    @cached_property
    def _merges(self) -> object:
        return merges(self.event)

    def _moves(self, game: Game, up_to: GamesVersion) -> list[Move]:
        older, latest = self._carry_on(game, up_to) or self._start_again(game)
        ids = [one[0] for one in latest]
        self._counted(ids)
        if not (played := self._known.get(game.pk)):
            return []
        for earlier in self._counted(ids[:-1]):
            older.add(earlier)
        return moves(older, played, minimum=self.minimum, by_rating=self.by_rating)

    def _carry_on(self, game: Game, up_to: GamesVersion) -> tuple[Tally, list[GameVersion]] | None:
        """The kept tally, and the games after it that end with this one. `None` if its games have changed.

        Listing a long ladder's games takes longer than the rest of a game's page, so sums stand for them.
        """
        older: _Older | None = kept(self.event, "before-latest", self._older_key)
        if older is None or up_to.games <= older.version.games:
            return None
        # Naming the club lets the database search by date.
        days = _IN_ORDER.filter(club=game.club_id, event=game.event_id, date__range=(older.day, game.date))
        latest = _ending_with(game, list(days))[older.version.games - up_to.games :]
        if older.version.plus(latest) != up_to:
            return None
        if len(latest) >= 2 * _RECENT_GAMES:
            self._counted([one[0] for one in latest])
            settled, latest = latest[:-_RECENT_GAMES], latest[-_RECENT_GAMES:]
            for one in self._counted([one[0] for one in settled]):
                older.tally.add(one)
            self._keep_older(older.tally, older.version.plus(settled), latest)
        return older.tally, latest

    def _start_again(self, game: Game) -> tuple[Tally, list[GameVersion]]:
        games = _ending_with(game, self._games)
        settled, latest = games[:-_RECENT_GAMES], games[-_RECENT_GAMES:]
        tally = self._add_up(settled, read_too=[one[0] for one in latest])
        # A look at an old game must not slow down the next one to finish.
        if latest and len(self._games) - len(games) < _RECENT_GAMES:
            self._keep_older(tally, GamesVersion().plus(settled), latest)
        return tally, latest

    @property
    def _older_key(self) -> object:
        return self.event.uid, self._merges, self.by_rating

    def _keep_older(self, tally: Tally, version: GamesVersion, latest: list[GameVersion]) -> None:
        # A move needs none of the pairs, which would take as long to load as all the rest.
        tally.pairs.clear()
        keep(self.event, "before-latest", self._older_key, _Older(tally, version, day=latest[0][2]))

    @cached_property
    def _tally(self) -> Tally:
        return self._add_up(self._games)

    @cached_property
    def _places(self) -> _Places:
        return cached_under(self.event, self._slot("players"), self._key, self._rank_players)

    def _rank_players(self) -> _Places:
        if not self._games:
            return _Places([], {}, None)
        last_day = self._games[-1][2]
        earlier = self._games[: bisect_left(self._games, last_day, key=itemgetter(2))]

        def rank_before() -> dict[tuple[int, ...], int | None]:
            return {rung.players: rung.rank for rung in self._rungs(self._add_up(earlier))}

        # The running total can't go back, so after a long day the earlier games must be added up first.
        is_short_day = len(self._games) - len(earlier) <= _RECENT_GAMES
        rungs = self._rungs(self._tally) if is_short_day else None
        key = self.event.uid, digest_of(earlier), merges(self.event), self.by_rating, self.minimum
        before = cached_under(self.event, self._slot("ranks-before"), key, rank_before)
        return _Places(rungs or self._rungs(self._tally), before, datetime.date.fromisoformat(last_day))

    def _rungs(self, tally: Tally) -> list[Rung]:
        return player_rungs(tally, minimum=self.minimum, by_rating=self.by_rating)

    def _slot(self, name: str) -> str:
        return f"{name}-{self.month}" if self.month else name

    @cached_property
    def _games(self) -> list[GameVersion]:
        games = _IN_ORDER.filter(event=self.event)
        if self.month:
            next_month = (self.month + datetime.timedelta(days=31)).replace(day=1)
            games = games.filter(date__gte=self.month, date__lt=next_month)
        return list(games)

    def _add_up(self, games: list[GameVersion], read_too: Sequence[int] = ()) -> Tally:
        """`read_too` are games that will be wanted next, and so are spared queries of their own."""

        def add(tally: Tally, ids: list[int]) -> None:
            self._counted([*ids, *read_too])
            for game in self._counted(ids):
                tally.add(game)

        name = self._slot(f"ladder-{self.event.ladder_order}")
        return running_total(self.event, name, games, Tally(), add, recent=_RECENT_GAMES)

    def _counted(self, ids: list[int]) -> list[LadderGame]:
        """Those of these games that count."""
        if unread := [pk for pk in ids if pk not in self._known]:
            self._known.update(dict.fromkeys(unread))
            self._known.update(self._read(unread))
        return [game for pk in ids if (game := self._known[pk])]

    def _read(self, ids: list[int]) -> dict[int, LadderGame]:
        tables = defaultdict(list)
        for seat in _SEATS.filter(game__in=ids).iterator():
            tables[seat.game_id].append(seat)
        return {pk: self._ladder_game(table) for pk, table in tables.items()}

    def _ladder_game(self, table: list[Any]) -> LadderGame:
        sides: dict[tuple[int, str], set[int]] = defaultdict(set)
        for seat in table:
            if seat.last_occupant:
                sides[seat.side, seat.outcome].add(seat.person)
        outcomes = {tuple(players): outcome for (_, outcome), players in sides.items()}
        first = next((seat for seat in table if seat.rules), None)
        if not self.by_rating or first is None or first.points_for is None:
            return LadderGame(outcomes)
        scores, length = scores_and_length(first.rules, first.scores, first.game__ending)
        return LadderGame(outcomes, as_rated(table, scores, length))

    def _name(self, rung: Rung) -> str:
        return " & ".join(sorted(self.names[player] for player in rung.players))

    def _figure(self, rung: Rung, places: int = 0) -> str:
        """A decimal place in the standings shows why 9 of 16 is ahead of 10 of 18."""
        win_rate = f"{rung.figure:.{places}%}".replace(".0%", "%")
        return signed(rung.figure, 2) if self.by_rating else win_rate

    def _move_line(self, move: Move, name: str) -> MoveLine:
        before, after = move
        if after.rank is None:
            place, change = "", f"Needs {counted(after.games_needed, 'game')}"
        else:
            place = place_text(after.rank, after.tied)
            change = f"{'Up' if move.places > 0 else 'Down'} {abs(move.places)}" if move.places else "Same"
            change = change if before and before.rank else "New"
        was = self._figure(before) if before else ""
        return MoveLine(name, place, change, move.places, was, self._figure(after))
