"""The names that a page offers for picking players: the whole roster, unless it is very long."""

import unicodedata
from collections.abc import Collection, Iterable
from itertools import islice
from typing import NamedTuple

from games.features.common.queries.people import PERSON
from games.models import Club, Player, Seat
from games.sheets.text.names import name_key

#: A longer roster is cut to those who played last, and the rest are found by name.
NAMES_LISTED = 200
MOST_FOUND = 30
#: Enough to hold `NAMES_LISTED` different players, in most clubs.
_RECENT_SEATS = 4000


class Shortlist(NamedTuple):
    #: Those found come first. Otherwise they are in alphabetical order.
    players: list[Player]
    found: list[Player]
    is_partial: bool


def shortlist(club: Club, *, also: Collection[int] = (), find: str = "", retired: bool = False) -> Shortlist:
    """Those in `also`, and those found, are listed even if they are retired."""
    everyone = Player.objects.filter(club=club, merged_into=None)
    usual = everyone if retired else everyone.filter(retired=False)
    listed = list(usual.order_by("-pk").values_list("pk", flat=True)[: NAMES_LISTED + 1])
    if is_partial := len(listed) > NAMES_LISTED:
        seats = Seat.objects.filter(game__club=club, player__hidden=False).order_by("-game__date", "-game")
        seats = seats if retired else seats.filter(player__retired=False)
        recent = seats.values_list(PERSON, flat=True)[:_RECENT_SEATS]
        listed = list(dict.fromkeys([*recent, *listed]))[:NAMES_LISTED]
    found = _matching(everyone.values_list("pk", "name", "note"), find) if find.strip() else []
    players = everyone.filter(pk__in=[*listed, *also, *found])
    in_order = sorted(players, key=lambda player: (player.pk not in found, _plain(str(player)), player.pk))
    return Shortlist(in_order, in_order[: len(found)], is_partial)


def _matching(rows: Iterable[tuple[int, str, str]], typed: str) -> list[int]:
    """Those whose names hold what was typed. Short names come first, so an exact one is never cut."""
    wanted = _plain(typed)
    names = sorted(((Player.shown_name(name, note), pk) for pk, name, note in rows), key=lambda n: len(n[0]))
    return list(islice((pk for name, pk in names if wanted in _plain(name)), MOST_FOUND))


def _plain(name: str) -> str:
    """Without capitals or accents, so that "zoe" finds Zoë and Émile sorts among the Es."""
    key = name_key(name)
    if key.isascii():
        return key
    return "".join(c for c in unicodedata.normalize("NFD", key) if not unicodedata.combining(c))
