"""Each player's worth in points of margin per game, by ridge regression. See `docs/statistics.md`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import permutations
from statistics import NormalDist
from typing import NamedTuple

PENALTY = 80
PROVISIONAL_BELOW = 50
#: The fit inverts a matrix with a row per player, so past this many the least active count as average.
MOST_RATED = 1_200

#: What a game to 10 comes to on average, for scaling games of other lengths.
HANDS_IN_A_GAME = 10.5
POINTS_IN_A_GAME = 16
#: How many points of bid euchre count as one, so that a game to 32 is about a game to 10.
BID_POINTS = 3
#: The variance of a margin that is all luck, and how many games' worth of trust it starts with.
_LUCK, _LUCK_GAMES = 30, 10
#: How far a club's spread of skill may be from the one that the penalty implies: the deviation of its log.
_SPREAD_DOUBT = 0.5
#: Past these, the arithmetic's own noise could show two equal ratings of 0.125 as 0.12 and 0.13.
_EXACT_PLACES = 9
_Z = NormalDist().inv_cdf(0.9)


class RatedGame(NamedTuple):
    #: The players of each side, and each side's score.
    sides: Sequence[tuple[int, ...]]
    scores: Sequence[float]
    #: 1 for a game to 10.
    length: float = 1


class Rating(NamedTuple):
    #: One player, or partners who never played apart, whose worth is then the two together.
    players: tuple[int, ...]
    games: int
    worth: float
    #: The 80% interval.
    low: float
    high: float

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_BELOW


def game_length(
    target: float | None, hand_limit: int | None, scores: Sequence[float], *, bell: bool
) -> float:
    """How many games to 10 this one amounts to."""
    if target and max(scores) >= target:
        return target / 10
    if hand_limit and not bell:
        return hand_limit / HANDS_IN_A_GAME
    return max(sum(map(abs, scores)) / POINTS_IN_A_GAME, 1 / HANDS_IN_A_GAME)


class Evidence:
    """The sums that ratings are fitted to. Games can be added later, and in any order."""

    def __init__(self, games: Iterable[RatedGame] = ()) -> None:
        #: How many games each set of partners has played.
        self.line_ups: Counter[tuple[int, ...]] = Counter()
        #: For two players, the length of their games as partners, less that of their games as opponents.
        self.overlap: dict[int, dict[int, float]] = defaultdict(partial(defaultdict, float))
        self.margins: dict[int, float] = defaultdict(float)
        self.squared_margins = 0.0
        self.margins_counted = 0.0
        for game in games:
            self.add(game)

    def add(self, game: RatedGame) -> None:
        """A margin's mean and variance both grow with the game's length, so that is its weight."""
        for side in game.sides:
            self.line_ups[tuple(sorted(side))] += 1
        # Three sides give three margins, but only two margins' worth of evidence.
        share = 2 / len(game.sides)
        weight = share * game.length
        for one, other in permutations(range(len(game.sides)), 2):
            margin = game.scores[one] - game.scores[other]
            for player in game.sides[one]:
                self.margins[player] += share * margin
                overlap = self.overlap[player]
                for partner in game.sides[one]:
                    overlap[partner] += weight
                for opponent in game.sides[other]:
                    overlap[opponent] -= weight
            if one < other:
                self.squared_margins += share * margin**2 / game.length
                self.margins_counted += share


def rate(evidence: Evidence) -> list[Rating]:
    """Everyone's rating against the average of those rated, best first."""
    played = _games_of_the_rated(evidence)
    if not played:
        return []
    fit = _Fit(evidence, list(played))
    shares, units = fit.shares(), _units(evidence.line_ups, played)
    ratings = []
    for unit, error in zip(units, fit.errors(units), strict=True):
        worth = round(sum(shares[player] for player in unit), _EXACT_PLACES)
        ratings.append(Rating(unit, played[unit[0]], worth, worth - _Z * error, worth + _Z * error))
    return sorted(ratings, key=lambda rating: (-rating.worth, rating.players))


def worth_of_each(evidence: Evidence) -> dict[int, float]:
    """The ratings without their intervals, which take most of the time.

    Partners who never played apart each have an equal share of their rating.
    """
    played = _games_of_the_rated(evidence)
    shares = _Fit(evidence, list(played)).shares() if played else {}
    return {player: round(share, _EXACT_PLACES) for player, share in shares.items()}


def _games_of_the_rated(evidence: Evidence) -> dict[int, int]:
    """How many games each has played, in the order of their ids."""
    played: dict[int, int] = defaultdict(int)
    for side, count in evidence.line_ups.items():
        for player in side:
            played[player] += count
    counts = sorted(played.values(), reverse=True)
    too_few = counts[MOST_RATED] if len(counts) > MOST_RATED else 0
    return {player: played[player] for player in sorted(played) if played[player] > too_few}


def _units(line_ups: Iterable[tuple[int, ...]], players: Iterable[int]) -> list[tuple[int, ...]]:
    """The players, with those whom no game tells apart put together."""
    seen: dict[int, list[int]] = defaultdict(list)
    for number, side in enumerate(line_ups):
        for player in side:
            seen[player].append(number)
    units: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for player in players:
        units[tuple(seen[player])].append(player)
    return [tuple(unit) for unit in units.values()]


class _Fit:
    """The regression's equations, with a row and a column for each player.

    Each method imports numpy, so that a server that is only keeping score never pays its memory.
    Margins say nothing of how good the whole field is, so everything is measured from the field's mean.
    """

    def __init__(self, evidence: Evidence, players: list[int]) -> None:
        import numpy as np

        self.evidence, self.players = evidence, players
        self.normal = np.zeros((len(players), len(players)))
        for row, player in enumerate(players):
            overlap = evidence.overlap[player]
            self.normal[row] = [overlap.get(other, 0.0) for other in players]
        self.margins = np.array([evidence.margins[player] for player in players])
        self.worth = np.linalg.solve(self.normal + PENALTY * np.eye(len(players)), self.margins)

    def shares(self) -> dict[int, float]:
        return dict(zip(self.players, (self.worth - self.worth.mean()).tolist(), strict=True))

    def errors(self, units: list[tuple[int, ...]]) -> list[float]:
        """The standard error of each unit's worth."""
        import numpy as np

        unexplained = self.evidence.squared_margins - self.worth @ self.margins
        luck = (unexplained + _LUCK * _LUCK_GAMES) / (self.evidence.margins_counted + _LUCK_GAMES)
        # Along the eigenvectors the fit falls apart into one independent sum each.
        known, axes = np.linalg.eigh(self.normal)
        pull = axes.T @ self.margins

        # The penalty implies a spread of skill. Where this club's is wider or narrower, so are its errors:
        # weigh other spreads, as logs of their ratio to that one, by how well each explains the games.
        ratios = np.linspace(-1.5, 1.5, 31)
        penalties = PENALTY * np.exp(-2 * ratios)[:, None]
        fit = (pull**2 / (luck * (known + penalties)) - np.log1p(known / penalties)).sum(axis=1)
        fit -= (ratios / _SPREAD_DOUBT) ** 2
        spread = np.average(np.exp(2 * ratios), weights=np.exp((fit - fit.max()) / 2))
        variance = luck * (known + PENALTY * spread) / (known + PENALTY) ** 2

        place_of = dict(zip(self.players, axes - axes.mean(axis=0), strict=True))
        places = np.array([sum(place_of[player] for player in unit) for unit in units])
        errors: list[float] = np.sqrt(places**2 @ variance).tolist()
        return errors
