"""Results that have no games on record: players' totals for a night, and opening balances."""

from django.db.models import QuerySet

from games.models import Event, Ruling


def totals_of(event: Event, kind: str = Ruling.Kind.TOTAL) -> dict[int, Ruling]:
    """The night's totals, or its opening balances, by the id of the player whom each counts for."""
    rows = without_games().filter(event=event, kind=kind).select_related("player")
    return {row.player.resolved_id: row for row in rows if row.player}


def without_games() -> QuerySet[Ruling]:
    """Every total and opening balance that counts."""
    return Ruling.objects.filter(kind__in=Ruling.WITHOUT_GAMES, undone_at=None, event__hidden=False)
