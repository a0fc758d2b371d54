"""What a file would add to a club, and what the club has already.

A game is known again by its id, which for a file without ids is worked out from its rows. Failing
that, by its players, round and date within the event that the file turns out to be about.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID, uuid5

from django.utils import timezone

from games.models import Bye, Club, Event, Player
from games.queries.repeats import Side, Stored, events_of, stored_games
from games.queries.roster import name_key
from games.rules import limits
from games.rules.english import long_date
from games.services.casual import NIGHT_NAME
from games.services.importing.people import People, players_in
from games.services.importing.totals import KnownTotals, in_season
from games.sheets.records import BadFile, ByeRecord, GameRecord, Place, Problem, Reading, Record, TotalRecord

_IMPORTED = UUID("0c1d5f0e-6a53-4d0b-9a55-3f4e7b1c2e90")


@dataclass
class Night:
    """The part of a file that belongs to one event. Once planned, it holds only what is new."""

    place: Place
    event: Event | None = None
    games: list[GameRecord] = field(default_factory=list)
    byes: list[ByeRecord] = field(default_factory=list)
    totals: list[TotalRecord] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.event.name if self.event else self.place.name or NIGHT_NAME

    @property
    def date(self) -> datetime.date:
        if self.event:
            return self.event.date
        dates = (record.date for record in (*self.games, *self.byes) if record.date)
        return self.place.date or min(dates, default=timezone.localdate())

    @property
    def season(self) -> str:
        return str(self.event.season or "") if self.event else self.place.season


class Changed(NamedTuple):
    problem: Problem
    game_id: int


@dataclass
class Plan:
    people: People
    warnings: list[Problem]
    nights: list[Night] = field(default_factory=list)
    #: Games and byes that the club has already, those that differ included.
    repeats: int = 0
    changed: list[Changed] = field(default_factory=list)
    #: How many of the games are stored so far.
    saved: int = 0
    players_added: int = 0

    @property
    def games(self) -> list[GameRecord]:
        return [game for night in self.nights for game in night.games]

    @property
    def byes(self) -> list[ByeRecord]:
        return [bye for night in self.nights for bye in night.byes]

    @property
    def totals(self) -> list[TotalRecord]:
        return [total for night in self.nights for total in night.totals]

    @property
    def new_players(self) -> list[Player]:
        records: list[Record] = [*self.games, *self.byes, *self.totals]
        players = (self.people.players[named] for record in records for named in players_in(record))
        return list({player.uid: player for player in players if not player.pk}.values())


def plan_import(club: Club, reading: Reading) -> Plan:
    """Reads only. Raises `BadFile` for what can't go into this club."""
    people = People(club, reading)
    plan = Plan(people, reading.warnings + people.warnings)
    nights = _nights(reading)
    known = _Known(club, plan, nights)
    totals = KnownTotals(club, people, known.events.values())
    for night in nights:
        if night.totals:
            night.event = totals.event_at(night.place)
            night.totals = totals.new(night.totals, night.event, plan.warnings)
            plan.nights += [night] if night.totals else []
            continue
        night.event = known.event_for(night)
        night.games = known.new_games(night)
        night.byes = known.new_byes(night)
        if not (night.games or night.byes):
            continue
        plan.nights.append(night)
        if (summed := totals.event_at(night.place._replace(date=night.date))) and summed.pk in totals.kept:
            message = (
                f"The club has totals for {long_date(summed.date)}. Undo them in that night's rulings, "
                "or these games will count on top of them."
            )
            plan.warnings.append(Problem(message))
        if night.event and night.event.kind != Event.Kind.CASUAL:
            message = (
                f"“{night.name}” is run from its own seating or fixtures, so games can't be imported "
                "into it. Name another event, or enter the scores on its pages."
            )
            raise BadFile(Problem(message, (night.games or night.byes)[0].lines))
    if len(plan.people.roster.by_id) + len(plan.new_players) > limits.PLAYERS_PER_CLUB:
        raise BadFile(f"A club can have {limits.PLAYERS_PER_CLUB:,} players, and this file would pass that.")
    plan.changed.sort()
    return plan


def _nights(reading: Reading) -> list[Night]:
    nights: dict[object, Night] = {}
    seen: Counter[str] = Counter()
    lines: dict[UUID, tuple[int, ...]] = {}
    records: list[GameRecord | ByeRecord | TotalRecord] = [*reading.games, *reading.byes, *reading.totals]
    for record in records:
        place = record.place
        key = place.id or (name_key(place.season), name_key(place.name), place.date)
        night = nights.setdefault(key, Night(place))
        if isinstance(record, ByeRecord):
            night.byes.append(record)
            continue
        if isinstance(record, TotalRecord):
            night.totals.append(record)
            continue
        night.games.append(record)
        if record.id is None:
            sides = [sorted(name_key(str(player)) for player in side) for side in record.sides]
            facts = repr((key, record.date, record.round, sorted(zip(sides, record.scores, strict=True))))
            seen[facts] += 1
            record.id = uuid5(_IMPORTED, f"{facts} {seen[facts]}")
        if (first := lines.setdefault(record.id, record.lines)) != record.lines:
            message = "These rows have one game_id. If they are two games, empty one of the ids."
            raise BadFile(Problem(message, (*first, *record.lines)))
    found = list(nights.values())
    return sorted(found, key=lambda night: night.date) if reading.totals else found


class _Known:
    """What the club has that the file might repeat."""

    def __init__(self, club: Club, plan: Plan, nights: list[Night]) -> None:
        self.plan, self.people = plan, plan.people
        self.events = {
            event.pk: event for event in club.events.select_related("season").order_by("date", "pk")
        }
        self.by_uid = {event.uid: event for event in self.events.values()}
        self.named = defaultdict(list)
        for event in self.events.values():
            self.named[name_key(event.name)].append(event)
        self.ids = {game.id for night in nights for game in night.games if game.id}

        wanted = events_of(club, list(self.ids))
        dates = {night.place.date for night in nights if not night.place.name}
        for night in nights:
            wanted.update(event.pk for event in self._called(night.place))
        if dates:
            days = club.games.values_list("event", "date").distinct()
            wanted.update(event for event, date in days if date in dates or None in dates)
        uids = {pk: player.uid for pk, player in self.people.roster.by_id.items()}
        self.games = {game.uid: game for game in stored_games(club, wanted, uids)}
        self.sizes = Counter(game.event_id for game in self.games.values())
        #: The games that no row claims by id, by who played them.
        self.unclaimed: defaultdict[frozenset[Side], list[Stored]] = defaultdict(list)
        for game in self.games.values():
            if game.uid not in self.ids:
                self.unclaimed[frozenset(game.scores)].append(game)
        self.byes: Counter[tuple[int, int | None, UUID]] = Counter()
        byes = Bye.objects.filter(event__club=club)
        for pk, round, *who in byes.values_list(
            "event", "round__number", "player__merged_into__uid", "player__uid", "team__uid"
        ):
            if uid := next(filter(None, who), None):
                self.byes[pk, round, uid] += 1

    def _called(self, place: Place) -> list[Event]:
        if place.id in self.by_uid:
            return [self.by_uid[place.id]]
        return [
            event
            for event in self.named.get(name_key(place.name or NIGHT_NAME), ())
            if place.date in (None, event.date) and in_season(event, place)
        ]

    def _scores(self, record: GameRecord) -> dict[Side, int]:
        sides = (frozenset(self.people.players[named].uid for named in side) for side in record.sides)
        return dict(zip(sides, record.scores, strict=True))

    def _alike(self, record: GameRecord) -> list[Stored]:
        """Unclaimed games between the same players, on the same day and in the same round if it says."""
        return [
            game
            for game in self.unclaimed.get(frozenset(self._scores(record)), ())
            if record.date in (None, game.date) and record.round in (None, game.round)
        ]

    def event_for(self, night: Night) -> Event | None:
        place, called = night.place, self._called(night.place)
        if place.id in self.by_uid:
            return called[0]
        votes: Counter[int] = Counter()
        for record in night.games:
            if record.id in self.games:
                votes[self.games[record.id].event_id] += 1
                continue
            alike = [g for g in self._alike(record) if g.was_imported or g.scores == self._scores(record)]
            events = (self.events[pk] for pk in {game.event_id for game in alike})
            votes.update(e.pk for e in events if (e in called if place.name else in_season(e, place)))
        for pk, count in votes.most_common(1):
            # Another night can share a table or two with this one by chance, but not most of them.
            if place.name or 2 * count > min(len(night.games), self.sizes[pk]):
                return self.events[pk]
        if place.id:
            return None
        if place.name or not night.games:
            return called[-1] if called else None
        return None

    def new_games(self, night: Night) -> list[GameRecord]:
        left = []
        for record in night.games:
            if record.id in self.games:
                self._repeat(record, self.games[record.id])
            else:
                left.append(record)
        if night.event is None:
            return left
        tests: list[Callable[[GameRecord, Stored], bool]] = [
            lambda record, game: game.scores == self._scores(record),
            lambda record, game: game.was_imported,
        ]
        for test in tests:
            left = [record for record in left if not self._claim(record, night.event, test)]
        return self._not_renamed(left, night.event)

    def _claim(self, record: GameRecord, event: Event, test: Callable[[GameRecord, Stored], bool]) -> bool:
        for game in self._alike(record):
            if game.event_id == event.pk and test(record, game):
                self._repeat(record, game)
                self.unclaimed[frozenset(game.scores)].remove(game)
                return True
        return False

    def _not_renamed(self, records: list[GameRecord], event: Event) -> list[GameRecord]:
        """Leave out each game that the round has already, with one name spelled another way."""
        if not any(record.round for record in records):
            return records
        rounds = defaultdict(list)
        for game in (game for games in self.unclaimed.values() for game in games):
            if game.event_id == event.pk and game.round and game.was_imported:
                rounds[game.round].append(game)
        left = []
        for record in records:
            now = _by_player(self._scores(record))
            for game in rounds.get(record.round or 0, ()):
                if (
                    record.date in (None, game.date)
                    and len(now - _by_player(game.scores)) == 1 < len(now) - 1
                ):
                    self._repeat(record, game)
                    break
            else:
                left.append(record)
        return left

    def _repeat(self, record: GameRecord, game: Stored) -> None:
        self.plan.repeats += 1
        now = self._scores(record)
        who = " v ".join(" & ".join(map(str, side)) for side in record.sides)
        if now.keys() == game.scores.keys():
            if now == game.scores:
                return
            said, kept = ("-".join(str(scores[side]) for side in now) for scores in (now, game.scores))
            message = f"The score of {who} has changed: the file says {said}, and the club keeps {kept}."
        elif game.uid != record.id:
            message = f"The players of {who} have changed: the club keeps this game with one other name."
        elif sorted(now.values()) != sorted(game.scores.values()):
            said, kept = ("-".join(map(str, scores.values())) for scores in (now, game.scores))
            message = f"The score of {who} has changed: the file says {said}, and the club keeps {kept}."
        else:
            return
        self.plan.changed.append(Changed(Problem(message, record.lines), game.pk))

    def new_byes(self, night: Night) -> list[ByeRecord]:
        left, seen = [], set()
        for bye in night.byes:
            who = self.people.sitting_out(bye)
            key = (night.event.pk if night.event else 0, bye.round, who.uid)
            if bye.round and key in seen:
                raise BadFile(Problem(f"{who} has two byes in round {bye.round}.", bye.lines))
            seen.add(key)
            # The file's name for a player renamed since looks new, though none of the night's games is.
            if self.byes[key] or (night.event and not who.pk and not night.games and self.plan.repeats):
                self.byes[key] = max(self.byes[key] - 1, 0)
                self.plan.repeats += 1
            else:
                left.append(bye)
        return left


def _by_player(scores: dict[Side, int]) -> set[tuple[UUID, int]]:
    return {(player, score) for side, score in scores.items() for player in side}
