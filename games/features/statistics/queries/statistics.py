"""Statistics, read from the result rows of seats. No hand is read."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum, TextField
from django.db.models.functions import Cast, Coalesce
from django.db.models.lookups import IsNull

from games.features.common.queries.caching import cached_for, game_versions, running_total
from games.features.common.queries.people import PERSON
from games.features.common.queries.periods import Period, club_id_of
from games.features.common.queries.publication import once_if_publishing
from games.models import Club, Event, Game, Player, Seat, Team
from games.sheets.output.writing import Cell, Worksheet
from games.standings.bidding import has_bid
from games.standings.measures import export_row
from games.standings.statistics import Figures, Result, as_team, summarize

Kind = Literal["player", "team"]

#: Where each field of a `Result` is read from, if not from the column of its name.
_COLUMN_OF: dict[str, Any] = {
    "event_id": "game__event_id",
    "date": "game__date",
    "points_for": Coalesce("points_for", 0),
    "points_against": Coalesce("points_against", 0),
    "no_score": IsNull(F("points_for"), True),
}
_COLUMNS = [_COLUMN_OF.get(name, name) for name in Result._fields if name != "calls_by"]
# Most games' tallies of calls are alike, so each distinct one is parsed once.
_parse_calls = lru_cache(maxsize=8192)(json.loads)


class Names:
    """A club's players or teams by id, with merged players resolved."""

    def __init__(self, club_id: int, kind: Kind) -> None:
        self.kind = kind
        self.merged: dict[int, int] = {}
        self.shown: dict[int, str] = {}
        if kind == "team":
            self.shown.update(Team.objects.filter(club=club_id).values_list("pk", "name"))
            return
        rows = Player.objects.filter(club=club_id).values_list("pk", "name", "note", "merged_into")
        for pk, name, note, merged_into in rows:
            if merged_into:
                self.merged[pk] = merged_into
            else:
                self.shown[pk] = Player.shown_name(name, note)

    def __getitem__(self, pk: int) -> str:
        # A later query may find a player who was added after these names were read.
        return self.shown.get(self.resolve(pk), "A newcomer")

    def resolve(self, pk: int) -> int:
        return self.merged.get(pk, pk)

    def with_aliases(self, *pks: int) -> list[int]:
        return [*pks, *(alias for alias, pk in self.merged.items() if pk in pks)]

    def url(self, pk: int) -> str:
        return f"/{self.kind}s/{self.resolve(pk)}/"


def names_in(club_id: int, kind: Kind) -> Names:
    return once_if_publishing(("names", club_id, kind), partial(Names, club_id, kind))


class RecordedPlay(NamedTuple):
    """How much of a period's play was written down."""

    games: int
    score_only_games: int
    hands: int
    detailed_hands: int
    #: Whether any game was bid euchre.
    has_bids: bool


def played_seats(period: Period, kind: Kind = "player", ids: list[int] | None = None) -> QuerySet[Seat]:
    """The result rows of the games really played in a period: everyone's, or those of these ids."""
    seats = Seat.objects.filter(counted=True, forfeit=False)
    if ids is not None:
        seats = seats.filter(**{f"{kind}__in": ids})
    elif kind == "team":
        seats = seats.filter(team__club=club_id_of(period))
    if not isinstance(period, Club):
        # As a subquery, so that a long history's games aren't each read to learn their season.
        games = Game.objects.filter(**{"event" if isinstance(period, Event) else "event__season": period.pk})
        return seats.filter(game__in=games.values("pk"))
    hidden = Game.objects.filter(event__in=Event.with_hidden.filter(club=period.pk, hidden=True))
    seats = seats.exclude(game__in=hidden.values("pk"))
    # A player or team belongs to one club. Filtering by club as well would make SQLite use a worse index.
    return seats.filter(game__club=period.pk) if ids is None and kind == "player" else seats


def games_of(period: Period) -> QuerySet[Game]:
    """In the order in which they were made, so that a new one comes last."""
    if isinstance(period, Event):
        return period.games.order_by("pk")
    return Game.objects.filter(event__in=period.events.values("pk")).order_by("pk")


def seats_of(game_ids: list[int]) -> QuerySet[Seat]:
    """The result rows of those of these games that were really played."""
    return Seat.objects.filter(game__in=game_ids, counted=True, forfeit=False)


def has_teams(period: Period) -> bool:
    return played_seats(period, "team").exists()


def results_of(period: Period, names: Names, pk: int, game_ids: list[int] | None = None) -> list[Result]:
    """One player's or team's results in the order played: all of them, or those of some of their games."""
    ids = names.with_aliases(pk)
    if game_ids is None:
        seats = played_seats(period, names.kind, ids)
    else:
        # The "+ 0" makes the database search these few games, and not a whole history.
        seats = seats_of(game_ids).alias(who=F(f"{names.kind}__id") + 0).filter(who__in=ids)
    seats = seats.annotate(owner=F(names.kind))
    results = _results(seats.order_by("game__date", "game_id", "from_position"))
    return list(as_team(results) if names.kind == "team" else results)


def all_figures(period: Period, kind: Kind = "player") -> dict[int, Figures]:
    """The figures of every player or team that played in the period."""

    def add(figures: dict[int, Figures], game_ids: list[int]) -> None:
        owner = F("team") if kind == "team" else PERSON
        seats = seats_of(game_ids).annotate(owner=owner).filter(owner__isnull=False)
        results = _results(seats.order_by("owner", "game__date", "game_id", "from_position"))
        for pk, own in groupby(results, attrgetter("owner")):
            theirs = list(own)
            if kind == "team":
                theirs = list(as_team(theirs))
            figures[pk] = summarize(theirs, figures.get(pk))

    def add_up() -> dict[int, Figures]:
        games = game_versions(games_of(period).order_by("date", "pk"), "event_id", Cast("date", TextField()))
        return running_total(period, f"older-figures-{kind}", games, {}, add)

    return cached_for(period, f"figures-{kind}", add_up)


def recorded(period: Period) -> RecordedPlay:
    def add(totals: Counter[str], game_ids: list[int]) -> None:
        first_seats = seats_of(game_ids).filter(number=0)
        more = first_seats.aggregate(
            games=Count("pk", filter=Q(last_occupant=True)),
            score_only=Count("pk", filter=Q(last_occupant=True, from_position=0, hands=0)),
            all_hands=Sum("hands", default=0),
            detailed=Sum("detailed_hands", default=0),
            bid_games=Count("pk", filter=Q(game__kind=Game.Kind.BID)),
        )
        totals.update(more)

    def count() -> RecordedPlay:
        totals = running_total(period, "older-recorded", game_versions(games_of(period)), Counter[str](), add)
        return RecordedPlay(
            games=totals["games"],
            score_only_games=totals["score_only"],
            hands=totals["all_hands"],
            detailed_hands=totals["detailed"],
            has_bids=bool(totals["bid_games"]),
        )

    return cached_for(period, "recorded", count)


def players_table(period: Period) -> Worksheet:
    """The players' statistics for export, a row per player by name."""
    figures = all_figures(period)
    row_of = partial(export_row, with_bids=any(map(has_bid, figures.values())))
    players = Player.objects.filter(club=club_id_of(period)).only("uid", "name", "note")
    rows: list[list[Cell]] = [
        [str(player), str(player.uid), *row_of(figures[player.pk]).values()]
        for player in sorted(players, key=lambda player: (str(player).casefold(), player.pk))
        if player.pk in figures
    ]
    return Worksheet(["player", "player_id", *row_of(Figures())], rows, "Players")


def _results(seats: QuerySet[Any]) -> Iterator[Result]:
    rows = seats.values_list(Cast("calls_by", TextField()), *_COLUMNS)
    for calls_text, *fields in rows.iterator():
        yield Result._make((*fields, _parse_calls(calls_text)))
