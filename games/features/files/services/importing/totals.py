"""Which of a file's totals for whole nights are new, so that no night is counted twice."""

import datetime
from collections import defaultdict
from collections.abc import Iterable

from django.db.models.functions import Coalesce

from games.features.common.queries.roster import name_key
from games.features.files.services.importing.people import People
from games.models import Club, Event, Ruling
from games.rules.english import long_date
from games.sheets.records import BadFile, Place, Problem, TotalRecord


def in_season(event: Event, place: Place) -> bool:
    return not (place.season and event.season) or name_key(place.season) == name_key(str(event.season))


class KnownTotals:
    def __init__(self, club: Club, people: People, events: Iterable[Event]) -> None:
        self.people = people
        self.by_date: defaultdict[datetime.date | None, list[Event]] = defaultdict(list)
        for event in events:
            self.by_date[event.date].append(event)
        #: The stored totals, by event and then by player.
        self.kept: defaultdict[int, dict[int, int]] = defaultdict(dict)
        live = Ruling.objects.filter(event__club=club, kind=Ruling.Kind.TOTAL, undone_at=None)
        for pk, player, points in live.values_list(
            "event", Coalesce("player__merged_into", "player"), "value"
        ):
            self.kept[pk][player] = points

    def event_at(self, place: Place) -> Event | None:
        """The night of that day that has totals, or else any night of that day."""
        events = [event for event in self.by_date[place.date] if in_season(event, place)]
        return max(events, key=lambda event: event.pk in self.kept, default=None)

    def new(
        self, totals: list[TotalRecord], event: Event | None, warnings: list[Problem]
    ) -> list[TotalRecord]:
        lines: dict[object, tuple[int, ...]] = {}
        for total in totals:
            player = self.people.players[total.player]
            if (first := lines.setdefault(player.uid, total.lines)) != total.lines:
                raise BadFile(Problem(f"{player} has two totals for one night.", (*first, *total.lines)))
        if event is None:
            return totals
        day = long_date(event.date)
        if event.kind != Event.Kind.CASUAL or event.games.exists():
            warnings.append(
                Problem(f"The night of {day} is scored on the site, so its totals were left out.")
            )
            return []
        left = []
        for total in totals:
            player = self.people.players[total.player]
            kept = self.kept.get(event.pk, {}).get(player.pk)
            if kept is None:
                left.append(total)
            elif kept != total.points:
                message = (
                    f"The file gives {player} {total.points} on {day}, and the club keeps {kept}. "
                    "To replace it, undo it in that night's rulings, and import again."
                )
                warnings.append(Problem(message, total.lines))
        return left
