"""Noting a tournament's printed cards and codes, and that a phone has come in by one."""

from collections.abc import Iterable

from django.utils import timezone

from games.features.common.services.base import log
from games.features.common.services.locks import changing_event
from games.features.tournaments.services.tournaments import changing_tournament
from games.models import Actor, Event, Round


def mark_cards_printed(*, event: Event, actor: Actor, numbers: Iterable[int] | None = None) -> None:
    """Stop the seating from changing by itself. `numbers` lists the cards printed, if not all were."""
    with changing_event(event, actor) as locked:
        left = [] if numbers is None else sorted(set(locked.cards_to_reprint) - set(numbers))
        planned = Round.objects.filter(stage__event=event, started_at=None, plan__isnull=False)
        if not locked.cards_printed_at and planned.exists():
            locked.cards_printed_at = timezone.now()
            log(actor, "cards.printed", locked)
        locked.cards_to_reprint = left
        locked.save(update_fields=["cards_printed_at", "cards_to_reprint"])
        event.cards_printed_at, event.cards_to_reprint = locked.cards_printed_at, left


def release_cards(*, event: Event, actor: Actor) -> None:
    """Let the seating change freely again, because the printed cards are not being used."""
    with changing_tournament(event, actor) as tournament:
        if tournament.seating_is_printed:
            Event.objects.filter(pk=event.pk).update(cards_printed_at=None, cards_to_reprint=[])
            log(actor, "cards.released", event)


def mark_codes_printed(*, event: Event, actor: Actor, address: str) -> None:
    """Record the `queries.addresses.site_address` in the codes, so that the desk can warn if it changes."""
    with changing_event(event, actor):
        event.codes_address = address[:300]
        event.save(update_fields=["codes_address"])


def note_phone(event: Event) -> None:
    """Call when another device opens one of the event's links. Only the first costs a query."""
    if event.phone_seen_at is None:
        event.phone_seen_at = timezone.now()
        Event.objects.filter(pk=event.pk, phone_seen_at=None).update(phone_seen_at=event.phone_seen_at)
