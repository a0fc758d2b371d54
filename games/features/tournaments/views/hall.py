"""What the pages of a tournament's hall share: the table's, the player's and the board."""

from typing import Any

from django.http import Http404, HttpRequest
from django.http.request import split_domain_port
from django.utils import timezone

from games.features.common import access
from games.features.common.queries.addresses import is_this_machine, own_networks
from games.features.tournaments.queries.hall import Hall
from games.features.tournaments.services.printing import note_phone
from games.models import Event


def tournament_event(request: HttpRequest, pk: int, *, change: bool = False) -> Event:
    event = access.event(request, pk, change=change)
    if event.kind != Event.Kind.TOURNAMENT:
        raise Http404
    return event


def note_visit_from_phone(request: HttpRequest, event: Event) -> None:
    """Record that a phone has reached the site. A visit from the server's own browser doesn't count."""
    if event.phone_seen_at is None:
        host = split_domain_port(request.get_host())[0].strip("[]")
        sender = request.META.get("REMOTE_ADDR")
        if not is_this_machine(host) and all(sender != network.address for network in own_networks()):
            note_phone(event)


def pace(*, is_large: bool) -> str:
    """How often a waiting phone asks for news. A slower pace spreads out a large hall's change of round."""
    return "every 4000ms" if is_large else "every 2500ms"


def clock(hall: Hall) -> dict[str, Any] | None:
    """For `hall/clock.html`. It carries the seconds left, since a phone's own time may be wrong."""
    round_ = hall.current
    if round_ is None or not (round_.ends_at or round_.bell_at) or not hall.is_playing:
        return None
    if round_.bell_at or round_.ends_at is None:
        return {"text": "Bell"}
    left = max(0, round((round_.ends_at - timezone.now()).total_seconds()))
    return {"left": str(left), "text": f"{left // 60}:{left % 60:02}"} if left else {"text": "Time"}
