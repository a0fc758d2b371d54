"""What every service shares: refusals, the event lock, and the log."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.models import Actor, Change, Club, Event, Game, Link
from games.queries.prepared import Given, Prepared


class Refused(Exception):
    """A write that can't be done. The message says why, in words for the person who asked."""

    #: True when the same write goes through once `Actor.consents`.
    needs_consent = False


class LinkRevoked(Refused):
    def __init__(self) -> None:
        super().__init__("This link has been replaced. Ask for the new one.")


@Prepared
def _valid_link() -> QuerySet[Link, tuple[int]]:
    return Link.objects.valid(Given("now")).filter(pk=Given("pk")).values_list("pk")


def uid_for(key: uuid.UUID, *content: object) -> uuid.UUID:
    """A row's uid from its form's key. A form sent twice gives one; changed and sent again, another."""
    return uuid.uuid5(key, repr(content))


def recheck_link(actor: Actor) -> None:
    """A link may have been replaced between the request's start and its lock."""
    if actor.link and not _valid_link(pk=actor.link.pk, now=timezone.now()):
        raise LinkRevoked


def bump_event(event_id: int) -> None:
    Event.objects.filter(pk=event_id).update(version=F("version") + 1)


@contextmanager
def changing_event(event: Event, actor: Actor) -> Iterator[Event]:
    """One transaction that holds the event's lock. Gives the event as it now is, and wakes its boards."""
    with transaction.atomic():
        bump_event(event.pk)
        recheck_link(actor)
        yield Event.objects.select_related("club").get(pk=event.pk)


def wake_games(**filters: Any) -> None:
    """Make phones reload these games, after a change to their round, their event or a player's name."""
    Game.objects.filter(**filters).update(version=F("version") + 1)


def log(
    actor: Actor,
    action: str,
    about: Club | Event | Game,
    *,
    before: Any = None,
    after: Any = None,
    key: str | None = None,
) -> Change:
    if isinstance(about, Game):
        where = {"club_id": about.club_id, "event_id": about.event_id, "game_id": about.pk}
    elif isinstance(about, Event):
        where = {"club_id": about.club_id, "event_id": about.pk}
    else:
        where = {"club_id": about.pk}
    return Change.objects.create(
        action=action, before=before, after=after, key=key, user_id=actor.user_id, link=actor.link, **where
    )
