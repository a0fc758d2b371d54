"""One person has one seat in a game. A merge can break that, so it is checked again under the lock."""

from typing import Any

from django.db.models import Count, QuerySet

from games.features.common.queries.people import PERSON
from games.models import Seat


def seated_twice(**seats: Any) -> QuerySet[Seat, tuple[int, int]]:
    """Among the seats that match these filters, the ids of each game and person who has two of them."""
    people = Seat.objects.filter(**seats).values("game", person=PERSON)
    twice = people.annotate(seats=Count("number", distinct=True)).filter(seats__gt=1)
    return twice.order_by("game").values_list("game", "person")
