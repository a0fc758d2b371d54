"""What is still owed from a league's earlier nights."""

from django.db.models import Exists, OuterRef, Q, Sum

from games.features.common.queries.people import PERSON
from games.features.money.queries.accounts import Books
from games.models import Event, LedgerLine, NightTotal

#: Each night's books take a few queries.
_MOST_NIGHTS = 4


def earlier_debts(event: Event) -> list[Books]:
    """The books of the last night that took fees, and of older ones with a fee unpaid, if anyone owes."""
    if not (event.season_id and event.club.keeps_money):
        return []
    fees = LedgerLine.objects.filter(kind=LedgerLine.Kind.FEE)
    # A fee and a total can be under two names that were merged.
    is_theirs = Q(person=OuterRef("person")) | Q(team=OuterRef("team"))
    theirs = fees.alias(person=PERSON).filter(is_theirs, event=OuterRef("event"))
    paid = theirs.values("event").annotate(paid=Sum("cents")).filter(paid__gt=0)
    unpaid = NightTotal.objects.live().annotate(person=PERSON).filter(~Exists(paid), event=OuterRef("pk"))
    # A night that took no fee at all was free, or its money was kept some other way.
    earlier = event.club.events.filter(
        Exists(fees.filter(event=OuterRef("pk"))), season=event.season_id, date__lt=event.date
    )
    earlier = earlier.exclude(state=Event.State.CANCELED).order_by("-date", "-pk")
    last = Q(pk__in=earlier.values("pk")[:1])
    nights = earlier.filter(last | Exists(unpaid))[:_MOST_NIGHTS]
    return [books for books in map(Books, nights) if books.owing]
