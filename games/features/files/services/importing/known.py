"""Which of a file's games and byes the club has already.

A game is known again by its id, which for a file without ids is worked out from its rows. Failing
that, by its players, round and date within the event that the file turns out to be about.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from uuid import UUID

from games.features.clubs.services.casual import NIGHT_NAME
from games.features.common.queries.roster import name_key
from games.features.files.queries.repeats import Side, Stored, events_of, stored_games
from games.features.files.services.importing.additions import Changed, Night, Plan
from games.features.files.services.importing.totals import in_season
from games.models import Bye, Club, Event
from games.sheets.records import BadFile, ByeRecord, GameRecord, Place, Problem


class Known:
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
