"""Which of a file's games and byes the club has already.

A game is recognised by its id. If the file has no ids, each game's is worked out from its rows. A game whose
id is not found is looked for in the matching event, by its players, round and date.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from uuid import UUID

from games.features.clubs.services.casual import NIGHT_NAME
from games.features.common.queries.roster import name_key
from games.features.files.queries.repeats import SidePlayers, StoredGame, events_of, stored_games
from games.features.files.services.importing.additions import ChangedGame, ImportedNight, ImportPlan
from games.features.files.services.importing.totals import in_season
from games.models import Bye, Club, Event
from games.rules.english import score_text
from games.sheets.records import BadFile, ByeRecord, GameRecord, Place, Problem


class KnownGames:
    """What the club has that the file might repeat."""

    def __init__(self, club: Club, plan: ImportPlan, nights: list[ImportedNight]) -> None:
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
            wanted.update(event.pk for event in self._events_named(night.place))
        if dates:
            days = club.games.values_list("event", "date").distinct()
            wanted.update(event for event, date in days if date in dates or None in dates)
        uids = {pk: player.uid for pk, player in self.people.roster.by_id.items()}
        self.games = {game.uid: game for game in stored_games(club, wanted, uids)}
        self.games_in_event = Counter(game.event_id for game in self.games.values())
        #: The stored games that no game in the file has been matched to, keyed by who played them.
        self.unmatched: defaultdict[frozenset[SidePlayers], list[StoredGame]] = defaultdict(list)
        for game in self.games.values():
            if game.uid not in self.ids:
                self.unmatched[frozenset(game.scores)].append(game)
        self.byes: Counter[tuple[int, int | None, UUID]] = Counter()
        byes = Bye.objects.filter(event__club=club)
        for pk, round, *who in byes.values_list(
            "event", "round__number", "player__merged_into__uid", "player__uid", "team__uid"
        ):
            if uid := next(filter(None, who), None):
                self.byes[pk, round, uid] += 1

    def _events_named(self, place: Place) -> list[Event]:
        if place.id in self.by_uid:
            return [self.by_uid[place.id]]
        return [
            event
            for event in self.named.get(name_key(place.name or NIGHT_NAME), ())
            if place.date in (None, event.date) and in_season(event, place)
        ]

    def _scores(self, record: GameRecord) -> dict[SidePlayers, int]:
        sides = (frozenset(self.people.players[named].uid for named in side) for side in record.sides)
        return dict(zip(sides, record.scores, strict=True))

    def _alike(self, record: GameRecord) -> list[StoredGame]:
        """Unmatched games between the same players, on the record's day and in its round if it has them."""
        return [
            game
            for game in self.unmatched.get(frozenset(self._scores(record)), ())
            if record.date in (None, game.date) and record.round in (None, game.round)
        ]

    def event_for(self, night: ImportedNight) -> Event | None:
        """The event that this night is, going by its id, then by the games they share, then by name."""
        place, same_name = night.place, self._events_named(night.place)
        if place.id in self.by_uid:
            return same_name[0]
        votes: Counter[int] = Counter()
        for record in night.games:
            if record.id in self.games:
                votes[self.games[record.id].event_id] += 1
                continue
            alike = [g for g in self._alike(record) if g.was_imported or g.scores == self._scores(record)]
            events = (self.events[pk] for pk in {game.event_id for game in alike})
            votes.update(e.pk for e in events if (e in same_name if place.name else in_season(e, place)))
        for pk, count in votes.most_common(1):
            # Another night can share a table or two with this one by chance, but not most of them.
            if place.name or 2 * count > min(len(night.games), self.games_in_event[pk]):
                return self.events[pk]
        if place.id:
            return None
        if place.name or not night.games:
            return same_name[-1] if same_name else None
        return None

    def new_games(self, night: ImportedNight) -> list[GameRecord]:
        left = []
        for record in night.games:
            if record.id in self.games:
                self._count_repeat(record, self.games[record.id])
            else:
                left.append(record)
        if night.event is None:
            return left
        tests: list[Callable[[GameRecord, StoredGame], bool]] = [
            lambda record, game: game.scores == self._scores(record),
            lambda record, game: game.was_imported,
        ]
        for test in tests:
            left = [record for record in left if not self._match(record, night.event, test)]
        return self._without_respelled(left, night.event)

    def _match(
        self, record: GameRecord, event: Event, test: Callable[[GameRecord, StoredGame], bool]
    ) -> bool:
        for game in self._alike(record):
            if game.event_id == event.pk and test(record, game):
                self._count_repeat(record, game)
                self.unmatched[frozenset(game.scores)].remove(game)
                return True
        return False

    def _without_respelled(self, records: list[GameRecord], event: Event) -> list[GameRecord]:
        """Leave out each game that the round has already, with one name spelled another way."""
        if not any(record.round for record in records):
            return records
        rounds = defaultdict(list)
        for game in (game for games in self.unmatched.values() for game in games):
            if game.event_id == event.pk and game.round and game.was_imported:
                rounds[game.round].append(game)
        left = []
        for record in records:
            in_file = _by_player(self._scores(record))
            for game in rounds.get(record.round or 0, ()):
                if (
                    record.date in (None, game.date)
                    and len(in_file - _by_player(game.scores)) == 1 < len(in_file) - 1
                ):
                    self._count_repeat(record, game)
                    break
            else:
                left.append(record)
        return left

    def _count_repeat(self, record: GameRecord, game: StoredGame) -> None:
        self.plan.repeats += 1
        in_file = self._scores(record)
        who = " v ".join(" & ".join(map(str, side)) for side in record.sides)
        if in_file.keys() == game.scores.keys():
            if in_file == game.scores:
                return
            said, kept = (
                score_text([scores[side] for side in in_file], dash="-") for scores in (in_file, game.scores)
            )
            message = f"The score of {who} has changed: the file says {said}, and the club keeps {kept}."
        elif game.uid != record.id:
            message = f"The players of {who} have changed: the club keeps this game with one other name."
        elif sorted(in_file.values()) != sorted(game.scores.values()):
            said, kept = (score_text([*scores.values()], dash="-") for scores in (in_file, game.scores))
            message = f"The score of {who} has changed: the file says {said}, and the club keeps {kept}."
        else:
            return
        self.plan.changed.append(ChangedGame(Problem(message, record.lines), game.pk))

    def new_byes(self, night: ImportedNight) -> list[ByeRecord]:
        left, seen = [], set()
        for bye in night.byes:
            who = self.people.sitting_out(bye)
            key = (night.event.pk if night.event else 0, bye.round, who.uid)
            if bye.round and key in seen:
                raise BadFile(Problem(f"{who} has two byes in round {bye.round}.", bye.lines))
            seen.add(key)
            # A new name with a bye, on a night whose games are all repeats, is a player who was renamed.
            if self.byes[key] or (night.event and not who.pk and not night.games and self.plan.repeats):
                self.byes[key] = max(self.byes[key] - 1, 0)
                self.plan.repeats += 1
            else:
                left.append(bye)
        return left


def _by_player(scores: dict[SidePlayers, int]) -> set[tuple[UUID, int]]:
    return {(player, score) for side, score in scores.items() for player in side}
