"""What the statistics pages and the players' and teams' own pages share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from games.features.common.queries.periods import Period
from games.features.statistics.queries.statistics import Names
from games.models import Event, Season
from games.standings import charts
from games.standings.measures import signed
from games.standings.ratings import Rating


class RatingRow(NamedTuple):
    rating: Rating
    #: Each player's name and page.
    players: list[tuple[str, str]]
    worth: str
    interval: str
    #: Where to draw the rating and the two ends of its interval.
    marks: tuple[str, ...]


def period_query(period: Period) -> str:
    """The query string that narrows a player's or a team's page to this period."""
    if isinstance(period, Season):
        return f"season={period.pk}"
    return f"event={period.pk}" if isinstance(period, Event) else ""


def rating_rows(ratings: Sequence[Rating], names: Names, link: Callable[[int], str]) -> list[RatingRow]:
    reach = max((max(rating.high, -rating.low) for rating in ratings), default=0)
    return [
        RatingRow(
            rating,
            [(names[pk], link(pk)) for pk in rating.players],
            signed(rating.worth, 1),
            f"{signed(rating.low, 1)} to {signed(rating.high, 1)}",
            charts.interval(rating.low, rating.worth, rating.high, reach),
        )
        for rating in ratings
    ]
