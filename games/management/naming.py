"""Finding a club, season or event by the name given on the command line."""

from collections.abc import Iterable
from typing import TypeVar

from django.core.management.base import CommandError

from games.features.common.queries.roster import name_key
from games.models import Club, Event, Season
from games.rules.english import listed

Thing = TypeVar("Thing", Club, Season, Event)


def all_named(things: Iterable[Thing], name: str) -> list[Thing]:
    return [thing for thing in things if name_key(thing.name) == name_key(name)]


def one_named(things: Iterable[Thing], name: str, what: str) -> Thing:
    things = list(things)
    found = all_named(things, name)
    if not found:
        names = [f"“{known}”" for known in dict.fromkeys(thing.name for thing in things)][:12]
        raise CommandError(
            f"There is no {what} called “{name}”" + (f"; try {listed(names, 'or')}." if names else ".")
        )
    if len(found) > 1:
        raise CommandError(f"{len(found)} {what}s are called “{name}”; rename one on the site.")
    return found[0]
