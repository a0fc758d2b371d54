"""A club's stored games, with just enough detail to recognise them in a file."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models.functions import Coalesce

from games.models import Club, Seat

#: A side's players, by their ids in exports.
SidePlayers = frozenset[UUID]


@dataclass(eq=False)
class StoredGame:
    pk: int
    uid: UUID
    event_id: int
    date: datetime.date
    round: int | None
    #: In the order of the game's sides.
    scores: dict[SidePlayers, int]

    @property
    def was_imported(self) -> bool:
        """An import works a game's id out from its rows. Every other game has a random one."""
        return self.uid.version == 5


def stored_games(club: Club, event_ids: Iterable[int], uids: dict[int, UUID]) -> list[StoredGame]:
    """The games of these events, oldest first. `uids` has each player's id in exports."""
    events = list(event_ids)
    sides: defaultdict[int, defaultdict[int, set[UUID]]] = defaultdict(lambda: defaultdict(set))
    seats = Seat.objects.filter(game__event__in=events, from_position=0)
    for game, side, player in seats.values_list("game", "side", Coalesce("player__merged_into", "player")):
        sides[game][side].add(uids[player])
    rows = club.games.filter(event__in=events).order_by("pk")
    columns = ("pk", "uid", "event", "date", "round__number", "scores")
    return [
        StoredGame(
            pk, uid, event, date, round, {frozenset(sides[pk][side]): n for side, n in enumerate(scores)}
        )
        for pk, uid, event, date, round, scores in rows.values_list(*columns)
    ]


def events_of(club: Club, uids: list[UUID]) -> set[int]:
    """The events that hold any of these games."""
    batches = (uids[start : start + 900] for start in range(0, len(uids), 900))
    return {pk for some in batches for pk in club.games.filter(uid__in=some).values_list("event", flat=True)}
