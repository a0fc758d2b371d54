"""Results that have no games on record: players' totals for a night, and opening balances."""

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from games.models import Event, Ruling, Seat


def totals_of(event: Event, kind: str = Ruling.Kind.TOTAL) -> dict[int, Ruling]:
    """The night's totals, or its opening balances, by the id of the player whom each counts for."""
    rows = without_games().filter(event=event, kind=kind).select_related("player")
    return {row.player.resolved_id: row for row in rows if row.player}


def players_with_games(event: Event) -> set[int]:
    """The ids of those who have a game here that has begun. A total would count their points twice."""
    seats = Seat.objects.filter(game__event=event, game__entries__gt=0, fill_in=False)
    return set(seats.values_list(Coalesce("player__merged_into", "player"), flat=True).distinct())


def without_games() -> QuerySet[Ruling]:
    """Every total and opening balance that counts."""
    return Ruling.objects.filter(kind__in=Ruling.WITHOUT_GAMES, undone_at=None, event__hidden=False)
