"""A player's results that have no games on record: totals for a night, and opening balances."""

from typing import NamedTuple

from django.db.models import QuerySet

from games.features.common.queries.periods import Period
from games.features.standings.queries.night_totals import without_games
from games.features.statistics.queries.statistics import Names
from games.models import Event, Ruling, Season


class OwnTotals(NamedTuple):
    #: Each is newest first.
    nights: list[Ruling]
    balances: list[Ruling]

    @property
    def night_points(self) -> int:
        return sum(one.value for one in self.nights)

    @property
    def points(self) -> int:
        return self.night_points + sum(one.value for one in self.balances)

    @property
    def average(self) -> float:
        return self.night_points / len(self.nights)

    @property
    def best(self) -> Ruling:
        return max(self.nights, key=lambda one: one.value)


def total_rows(period: Period, names: Names, pk: int) -> QuerySet[Ruling]:
    """A team has none."""
    rows = without_games().filter(player__in=names.with_aliases(pk) if names.kind == "player" else [])
    if isinstance(period, Event):
        return rows.filter(event=period)
    return rows.filter(event__season=period) if isinstance(period, Season) else rows


def own_totals(rows: QuerySet[Ruling]) -> OwnTotals | None:
    found = list(rows.select_related("event").order_by("-event__date", "-pk"))
    nights, balances = ([one for one in found if one.kind == kind] for kind in Ruling.WITHOUT_GAMES)
    return OwnTotals(nights, balances) if found else None
