"""What a night or a season holds besides its results, and would lose if it were deleted."""

from django.db.models import Sum

from games.models import Event, Season


def holds_money(period: Event | Season) -> bool:
    """Whether any amount in its ledger has not been given back or undone."""
    totals = period.ledger.values("event", "kind", "pot").annotate(total=Sum("cents"))
    return totals.exclude(total=0).exists()
