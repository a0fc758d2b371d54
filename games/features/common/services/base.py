"""What every service shares: refusals, the versions that wake live pages, and the log."""

import uuid
from typing import Any

from django.db.models import F

from games.models import Actor, Change, Club, Event, Game, Link


class Refused(Exception):
    """A write that can't be done. The message says why, in words for the person who asked."""

    #: True when the same write goes through once `Actor.consents`.
    needs_consent = False


class LinkRevoked(Refused):
    def __init__(self) -> None:
        super().__init__("This link has been replaced. Ask for the new one.")


def uid_for(key: uuid.UUID, *content: object) -> uuid.UUID:
    """A row's uid from its form's key. A form sent twice gives one; changed and sent again, another."""
    return uuid.uuid5(key, repr(content))


def recheck_link(actor: Actor) -> None:
    """A link may have been replaced between the request's start and its lock."""
    if actor.link and not Link.objects.valid().filter(pk=actor.link.pk).exists():
        raise LinkRevoked


def bump_event(event_id: int) -> None:
    Event.objects.filter(pk=event_id).update(version=F("version") + 1)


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
