"""Making and changing clubs."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import connection, transaction

from games.models import Actor, Club
from games.rules import Rules, limits, preset
from games.services.base import Refused, log, recheck_link

SENTENCES = {
    "club.created": "Made the club",
    "club.renamed": "Renamed the club to {after[name]}",
    "club.rules": "Changed the club's house rules",
}


def checked_name(name: str, what: str, *, longest: int = limits.NAME_LENGTH) -> str:
    """The name with its spaces tidied, or a refusal. `what` is the thing named, such as "A club"."""
    name = " ".join(name.replace("\0", " ").split())
    if not name:
        raise Refused(f"{what} needs a name.")
    if len(name) > longest:
        raise Refused(f"“{name[:20]}…” is too long: a name can have {longest} characters.")
    return name


@contextmanager
def changing_club(club: Club, actor: Actor) -> Iterator[Club]:
    """One transaction that holds the club's lock, which guards its roster and its organisers."""
    with transaction.atomic():
        # The weaker lock lets other writers go on adding rows that point at the club.
        locked = Club.objects.select_for_update(no_key=True).get(pk=club.pk)
        recheck_link(actor)
        yield locked


def lock_clubs() -> None:
    """Until this transaction ends, keep out others that look for a club and then make it."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('making a club'))")


@transaction.atomic
def create_club(*, actor: Actor, name: str, rules: Rules | None = None, is_public: bool = False) -> Club:
    """A new club, organised by the actor.

    One that a command makes goes to the site's first organiser, or waits for the set-up page to make one.
    """
    club = Club.objects.create(
        name=checked_name(name, "A club"), house_rules=(rules or preset()).as_dict(), is_public=is_public
    )
    if organiser := actor.user_id or User.objects.order_by("pk").first():
        club.organisers.add(organiser)
    log(actor, "club.created", club)
    return club


def update_club(*, club: Club, actor: Actor, name: str, rules: Rules) -> None:
    """New house rules reach only the events made from now on."""
    with changing_club(club, actor) as club:
        if (name := checked_name(name, "A club")) != club.name:
            log(actor, "club.renamed", club, before={"name": club.name}, after={"name": name})
        if rules != club.rules:
            log(actor, "club.rules", club, before=club.house_rules, after=rules.as_dict())
        club.name = name
        club.set_rules(rules)
        club.save(update_fields=["name", "house_rules"])
