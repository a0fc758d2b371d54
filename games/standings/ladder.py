"""A ladder: its players and its pairs in order, and how one game moved its players."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from games.standings.ratings import RatedGame, rate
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


def player_rungs(games: Sequence[LadderGame], *, minimum: int, by_rating: bool) -> list[Rung]:
    """Every player, best first. Those with too few games come last."""
    outcomes: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for game in games:
        for side, outcome in game.sides.items():
            for player in side:
                outcomes[player,].append(outcome)
    if not by_rating:
        return _in_order(outcomes, minimum)
    # Partners who have never played apart are rated as one, and each takes an equal share. The figure is
    # rounded as it is shown, so that two who look level are level.
    ratings = rate(game.rated for game in games if game.rated)
    shares: dict[tuple[int, ...], float] = {
        (player,): round(one.worth / len(one.players), 2) for one in ratings for player in one.players
    }
    return _in_order(outcomes, minimum, shares)


def pair_rungs(games: Sequence[LadderGame], *, minimum: int) -> list[Rung]:
    """Everyone who has played on one side together, by win rate."""
    outcomes = defaultdict(list)
    for game in games:
        for side, outcome in game.sides.items():
            if len(side) > 1:
                outcomes[tuple(sorted(side))].append(outcome)
    return _in_order(outcomes, minimum)


def moves(games: Sequence[LadderGame], *, minimum: int, by_rating: bool) -> list[Move]:
    """How the last of these games moved each of its players, best first."""
    before = {rung.players: rung for rung in player_rungs(games[:-1], minimum=minimum, by_rating=by_rating)}
    played: Collection[tuple[int, ...]] = {(player,) for side in games[-1].sides for player in side}
    after = player_rungs(games, minimum=minimum, by_rating=by_rating)
    return [Move(before.get(rung.players), rung) for rung in after if rung.players in played]


def _in_order(
    outcomes: Mapping[tuple[int, ...], Sequence[str]],
    minimum: int,
    ratings: Mapping[tuple[int, ...], float] | None = None,
) -> list[Rung]:
    """Of two with the same figure, the one with more wins is ahead."""
    records = {who: Record.of(own) for who, own in outcomes.items()}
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
