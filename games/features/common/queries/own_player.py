"""The name that a phone has picked in a club. It is a convenience, and gives no rights."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from games.features.common.queries.publication import once_if_publishing
from games.features.common.queries.versions import LARGEST_ID
from games.models import Player, Team

_A_YEAR = 365 * 24 * 3600


def _cookie(club_id: int) -> str:
    return f"player_{club_id}"


def picked_id(request: HttpRequest, club_id: int) -> int | None:
    """The id that the phone holds. It is unchecked, so it may be nobody's."""
    return _as_id(request.COOKIES.get(_cookie(club_id), ""))


def _as_id(said: str) -> int | None:
    is_number = said.isascii() and said.isdigit() and len(said) < 20
    return int(said) if is_number and int(said) <= LARGEST_ID else None


def keep_pick(request: HttpRequest, response: HttpResponse, club_id: int, said: str) -> None:
    """Have the phone remember this id. Anything else makes it forget."""
    if _as_id(said):
        response.set_cookie(
            _cookie(club_id), said, _A_YEAR, secure=request.is_secure(), httponly=True, samesite="Lax"
        )
    else:
        response.delete_cookie(_cookie(club_id), samesite="Lax")


def own_player(request: HttpRequest, club_id: int) -> Player | None:
    """It follows a merge, and makes no query for a phone that has picked nobody."""
    pk = picked_id(request, club_id)
    found = Player.objects.filter(club=club_id, pk=pk).select_related("merged_into").first() if pk else None
    return found.resolved if found else None


def under_any_name(player: Player) -> QuerySet[Player]:
    """The player, and those who were merged into them."""
    return Player.objects.filter(Q(pk=player.pk) | Q(merged_into=player.pk))


class OwnIds(NamedTuple):
    """A player under any name, with their teams. Or a team alone."""

    players: set[int]
    teams: set[int]


def own_ids(who: Player | Team) -> OwnIds:
    """One small query, which takes less time than building a subquery for each filter that needs these."""
    if isinstance(who, Team):
        return OwnIds(set(), {who.pk})
    return once_if_publishing(("own-ids", who), partial(_players_ids, who))


def _players_ids(player: Player) -> OwnIds:
    rows = under_any_name(player).values_list("pk", "teams", "teams__hidden")
    return OwnIds({pk for pk, _, _ in rows}, {team for _, team, is_hidden in rows if team and not is_hidden})


def row_among(player: Player, competitors: Collection[int], *, teams: bool) -> int | None:
    """Which of a table's competitors is this player, or their team."""
    theirs = own_ids(player).teams if teams else {player.pk}
    return max((one for one in theirs if one in competitors), default=None)
