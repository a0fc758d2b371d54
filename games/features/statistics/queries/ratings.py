"""A club's or a season's ratings."""

from games.features.common.queries.periods import Period
from games.features.standings.queries.rated_games import rated_games
from games.features.statistics.queries.statistics import cached_for, played_seats
from games.standings.ratings import Rating, rate


def ratings(period: Period) -> list[Rating]:
    return cached_for(period, "ratings", lambda: rate(game for _, game in rated_games(played_seats(period))))
