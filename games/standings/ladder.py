"""A ladder: its players and its pairs in order, and how one game moved its players."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from games.standings.ratings import Evidence, RatedGame, worth_of_each
from games.standings.statistics import Record


class LadderGame(NamedTuple):
    #: Each side's players, with its outcome: "W", "L" or "T".
    sides: Mapping[tuple[int, ...], str]
    #: `None` if the game has no score, or had a substitute.
    rated: RatedGame | None = None


class Rung(NamedTuple):
    #: One player, or those who played on one side.
    players: tuple[int, ...]
    record: Record
    #: The rating or the win rate, whichever ranks.
    figure: float
    #: Shared by those who are level. `None` until they have played the minimum.
    rank: int | None
    tied: bool
    games_needed: int


class Move(NamedTuple):
    #: `None` for a player's first game.
    before: Rung | None
    after: Rung

    @property
    def places(self) -> int:
        """How far up they went. It is 0 for someone who had no place before."""
        return (
            self.before.rank - self.after.rank if self.before and self.before.rank and self.after.rank else 0
        )


#: How many games had each outcome, by (players, outcome).
_Outcomes = Counter[tuple[tuple[int, ...], str]]


class Tally:
    """What a ladder's games add up to."""

    def __init__(self, games: Iterable[LadderGame] = ()) -> None:
        self.players: _Outcomes = Counter()
        self.pairs: _Outcomes = Counter()
        self.evidence = Evidence()
        for game in games:
            self.add(game)

    def add(self, game: LadderGame) -> None:
        for side, outcome in game.sides.items():
            for player in side:
                self.players[(player,), outcome] += 1
            if len(side) > 1:
                self.pairs[tuple(sorted(side)), outcome] += 1
        if game.rated:
            self.evidence.add(game.rated)


def player_rungs(tally: Tally, *, minimum: int, by_rating: bool) -> list[Rung]:
    """Every player, best first. Those with too few games come last."""
    if not by_rating:
        return _in_order(tally.players, minimum)
    # The figure is rounded as it is shown, so that two who look level are level.
    shares: dict[tuple[int, ...], float] = {}
    for player, worth in worth_of_each(tally.evidence).items():
        shares[player,] = round(worth, 2)
    return _in_order(tally.players, minimum, shares)


def best_pairs(tally: Tally, *, minimum: int, most: int, size: int = 2) -> tuple[list[Rung], int]:
    """The first `most` of the sides of this many players, by win rate, and how many more there are."""
    games: dict[tuple[int, ...], int] = {}
    for (pair, _), count in tally.pairs.items():
        if len(pair) == size:
            games[pair] = games.get(pair, 0) + count
    # A big ladder has thousands of pairs with too few games, and those needn't be put in order.
    placed = {pair for pair, count in games.items() if count >= minimum}
    wanted = placed if len(placed) >= most else games.keys()
    outcomes = Counter({key: count for key, count in tally.pairs.items() if key[0] in wanted})
    return _in_order(outcomes, minimum)[:most], max(len(games) - most, 0)


def moves(tally: Tally, game: LadderGame, *, minimum: int, by_rating: bool) -> list[Move]:
    """Add a game to the tally of those before it, and say how it moved each of its players, best first."""
    before = {rung.players: rung for rung in player_rungs(tally, minimum=minimum, by_rating=by_rating)}
    tally.add(game)
    played = {player for side in game.sides for player in side}
    after = player_rungs(tally, minimum=minimum, by_rating=by_rating)
    return [Move(before.get(rung.players), rung) for rung in after if rung.players[0] in played]


def _in_order(
    outcomes: _Outcomes, minimum: int, ratings: Mapping[tuple[int, ...], float] | None = None
) -> list[Rung]:
    """Of two with the same figure, the one with more wins is ahead."""
    records = {}
    for who in {who for who, _ in outcomes}:
        records[who] = Record(outcomes[who, "W"], outcomes[who, "L"], outcomes.get((who, "T"), 0))
    figures = {
        who: record.win_rate.value or 0 if ratings is None else ratings.get(who, 0)
        for who, record in records.items()
    }
    levels = defaultdict(list)
    for who in sorted(records):
        levels[max(minimum - records[who].games, 0), -figures[who], -records[who].wins].append(who)
    rungs: list[Rung] = []
    for (needed, _, _), level in sorted(levels.items()):
        rank, tied = (None, False) if needed else (len(rungs) + 1, len(level) > 1)
        rungs += [Rung(who, records[who], figures[who], rank, tied, needed) for who in level]
    return rungs
