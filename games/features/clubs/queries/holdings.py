"""What a night holds besides its results, and would lose if it were deleted."""

from django.db.models import Sum

from games.models import Event


def holds_money(event: Event) -> bool:
    """Whether any amount in its ledger has not been given back or undone."""
    totals = event.ledger.values("kind", "pot").annotate(total=Sum("cents"))
    return totals.exclude(total=0).exists()
