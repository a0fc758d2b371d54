"""Handing out links, and taking them back."""

from collections.abc import Iterable
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.features.common.services.base import LinkRevoked, Refused, log
from games.models import Actor, Event, Game, Link

_TARGET = ("scope", "club_id", "season_id", "team_id", "event_id", "table", "game_id")


def link_for(scope: str, *, parent: Link | None = None, **target: Any) -> Link:
    """Find or make the link of this scope for a target, such as `game=…` or `event=…, table=3`."""
    fields = {"scope": str(scope), "parent": parent, **target}
    if link := _oldest_valid(fields):
        return link
    with transaction.atomic():
        if parent and not Link.objects.valid().filter(pk=parent.pk).select_for_update().first():
            raise LinkRevoked
        return _oldest_valid(fields) or Link.objects.create(**fields)


def _oldest_valid(fields: dict[str, Any]) -> Link | None:
    valid = [link for link in Link.objects.filter(**fields) if link.is_valid]
    return min(valid, key=attrgetter("pk"), default=None)


def one_time_link(scope: str, *, lasts: timedelta, **target: Any) -> Link:
    return Link.objects.create(scope=scope, expires_at=timezone.now() + lasts, **target)


def spend(link: Link) -> None:
    """Use up a one-time link, inside the transaction that acts on it."""
    if not Link.objects.valid().filter(pk=link.pk).update(revoked_at=timezone.now()):
        raise Refused("This link has been used, or has expired. Ask for a new one.")


@transaction.atomic
def revoke(link: Link) -> None:
    """Revoke a link and every token that it gave out."""
    given = Q(links=link) | Q(links__parent=link)
    events = Q(pk=link.event_id or 0) | Q(pk__in=Game.objects.filter(given).values("event"))
    events |= Q(pk__in=link.children.values("event"))
    # Take the locks that saving a hand takes, in the same order, so that no revoked link can save one.
    list(Event.objects.select_for_update().filter(events).order_by("pk"))
    list(Game.objects.select_for_update().filter(pk=link.game_id or 0))
    generation = [link.pk]
    while generation:
        Link.objects.filter(pk__in=generation, revoked_at=None).update(revoked_at=timezone.now())
        generation = list(Link.objects.filter(parent__in=generation).values_list("pk", flat=True))


@transaction.atomic
def replace(link: Link) -> Link:
    revoke(link)
    return link_for(parent=link.parent, **_target(link))


def successor(old: Link, opened: Iterable[Link]) -> Link | None:
    """A new link to a replaced link's game, for someone who has `opened` what replaced it.

    That is the new sign of its table, night or team, the club's new permanent sign that leads there, or a
    new link to another game of its evening.
    """
    game, sign = old.game, old.parent
    for link in opened:
        if sign and _replaces(link, sign):
            return link_for(old.scope, game=game, parent=link)
        if sign and sign.parent and _replaces(link, sign.parent):
            return link_for(old.scope, game=game, parent=link_for(parent=link, **_target(sign)))
        other = link.game if link.scope == Link.Scope.GAME else None
        if (
            game
            and other
            and other != game
            and (other.evening, other.club_id) == (game.evening, game.club_id)
        ):
            return link_for(old.scope, game=game, parent=link.parent or link)
    return None


def _replaces(link: Link, sign: Link) -> bool:
    return bool(sign.revoked_at) and not sign.game_id and _target(link) == _target(sign)


def _target(link: Link) -> dict[str, Any]:
    return {name: getattr(link, name) for name in _TARGET}


@transaction.atomic
def replace_game_links(*, game: Game, actor: Actor) -> Link:
    """Revoke every link to the games of this one's evening, and give this game's new scoring link.

    A link to any of them leads on to the later ones, so replacing only one game's would keep nobody out.
    """
    for link in Link.objects.valid().filter(game__evening=game.evening, game__club=game.club_id):
        revoke(link)
    log(actor, "link.game-replaced", game)
    return link_for(Link.Scope.GAME, game=game)
