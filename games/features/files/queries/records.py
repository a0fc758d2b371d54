"""A club's games and byes as plain records, a batch at a time, for exports and the API."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from games.features.common.queries.periods import Period, club_of
from games.features.common.queries.roster import Roster
from games.features.common.queries.snapshot import snapshot
from games.models import Bye, Event, Game, Hand, Match, Round, Seat
from games.rules import Rules
from games.sheets.records import ByeRecord, GameRecord, MatchRecord, Named, Place, SeatRecord

_BATCH = 400


def events_in(period: Period) -> QuerySet[Event]:
    events = Event.objects.filter(pk=period.pk) if isinstance(period, Event) else period.events.all()
    return events.order_by("date", "pk")


def recorded_games() -> QuerySet[Game]:
    """Games that have begun, less those in dispute and those that a change of seating set aside."""
    return Game.objects.filter(
        Q(round=None) | Q(round__number__gt=Round.ASIDE), entries__gt=0, disputed=False
    )


@lru_cache(maxsize=256)
def _rules(stored: str) -> Rules:
    return Rules(**json.loads(stored))


class Records:
    """Each batch is read whole and no cursor stays open, so a slow download holds nothing up."""

    def __init__(self, period: Period) -> None:
        self.period = period
        self.matches: dict[int, MatchRecord] = {}
        self._read_names()

    def _read_names(self) -> None:
        club = club_of(self.period)
        roster = Roster(club)
        resolved = {pk: roster.resolve(player) for pk, player in roster.by_id.items()}
        self.players = {pk: Named(player.name, player.uid, player.note) for pk, player in resolved.items()}
        self.teams = {pk: Named(name, uid) for pk, name, uid in club.teams.values_list("pk", "name", "uid")}
        events = events_in(self.period).values_list("pk", "season__name", "name", "date", "uid", "playoff")
        self.places = {pk: Place(season or "", name, date, uid) for pk, season, name, date, uid, _ in events}
        self.playoffs = {row[0] for row in events if row[-1]}

    def __iter__(self) -> Iterator[GameRecord | ByeRecord]:
        """Event by event, oldest first: its games in the order they were played, then its byes."""
        events = list(self.places)
        for start in range(0, len(events), 20):
            some = events[start : start + 20]
            games = recorded_games().filter(event__in=some).order_by("event__date", "event", "pk")
            ids = list(games.values_list("pk", flat=True))
            for first in range(0, len(ids), _BATCH):
                yield from self.games(ids[first : first + _BATCH]).values()
            yield from self._byes(some)

    def _byes(self, events: Sequence[int]) -> list[ByeRecord]:
        byes = Bye.objects.filter(event__in=events).exclude(player=None, team=None).order_by("pk")
        rows = list(byes.values_list("event", "round__number", "player", "team", "award"))
        if any(
            (player and player not in self.players) or (team and team not in self.teams)
            for _, _, player, team, _ in rows
        ):
            self._read_names()
        return [
            ByeRecord(
                place=self.places[event],
                date=self.places[event].date,
                round=round,
                player=self.players.get(player),
                team=self.teams.get(team),
                award=award,
            )
            for event, round, player, team, award in rows
            if event in self.places
        ]

    def games(self, ids: Sequence[int]) -> dict[int, GameRecord]:
        """These games by id, in this order, in four queries."""
        hands, positions, seats = defaultdict(list), defaultdict(list), defaultdict(list)
        with snapshot():
            live = Hand.objects.filter(game__in=ids, state=Hand.State.LIVE).order_by("game", "position")
            for game, position, facts in live.values_list("game", "position", "facts"):
                hands[game].append(Hand.decode(facts))
                positions[game].append(position or 0)
            occupants = Seat.objects.filter(game__in=ids).order_by("from_position", "number")
            sat = list(
                occupants.values_list(
                    "game", "number", "player", "team", "stands_in_for", "fill_in", "from_position"
                )
            )
            games = Game.objects.filter(pk__in=ids).annotate(stored_rules=Cast("house_rules", TextField()))
            columns = (
                "pk",
                "uid",
                "event",
                "date",
                "round__number",
                "table",
                "match",
                "review",
                "stored_rules",
            )
            rows = {row[0]: row for row in games.values_list(*columns)}
            matches = {match.pk: match for match in Match.objects.filter(games__in=ids)}
            named = {pk for row in sat for pk in (row[2], row[4]) if pk}, {row[3] for row in sat if row[3]}
            if not (named[0] <= self.players.keys() and named[1] <= self.teams.keys()):
                # Someone joined the club after the export began.
                self._read_names()

        first_teams: dict[int, int | None] = {}
        for game, number, player, team, regular, fill_in, position in sat:
            entry = position and 1 + bisect_left(positions[game], position)
            who = self.players[player], self.teams.get(team), self.players.get(regular)
            seats[game].append(SeatRecord(number, *who, fill_in, entry))
            first_teams.setdefault(game, team)
        found = {}
        for pk, uid, event, date, round, table, match, review, rules in filter(None, map(rows.get, ids)):
            if event in self.places:
                found[pk] = GameRecord(
                    place=self.places[event],
                    date=date,
                    round=round,
                    table=table,
                    id=uid,
                    rules=_rules(rules),
                    seats=seats[pk],
                    hands=hands[pk],
                    playoff=event in self.playoffs,
                    review=review,
                    match=self._match(matches[match], first_teams[pk]) if match else None,
                )
        return found

    def _match(self, match: Match, first_team: int | None) -> MatchRecord:
        new = MatchRecord(len(self.matches) + 1, 0, match.length, match.best_of)
        return self.matches.setdefault(match.pk, new)._replace(home_side=int(first_team != match.home_id))
