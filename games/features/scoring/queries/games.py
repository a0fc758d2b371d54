"""A game's state, read in a fixed number of queries."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from datetime import timedelta
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import Any, Protocol, TypeVar

from django.db.models import prefetch_related_objects
from django.utils import timezone

from games import rules
from games.features.scoring.queries.questions import most_pressing, open_questions
from games.models import Game, Hand, Question, Seat
from games.rules import Replay, words

#: How long after a casual game ends its link can still add details to it, or start the next game.
LINK_GRACE = timedelta(hours=12)
RESULT_FIELDS = (
    "counted",
    "last_occupant",
    "forfeit",
    *(one.name for one in fields(rules.Credit)),
)
_NO_POINTS = dict.fromkeys(("points_for", "points_against", "excess_for", "excess_against"))


class _Place(Protocol):
    @property
    def number(self) -> int: ...

    @property
    def from_position(self) -> int: ...


_Sat = TypeVar("_Sat", bound=_Place)


def occupants(seats: Iterable[_Sat], position: int | None = None) -> list[_Sat]:
    """Of all who have sat in a game, those who did at that position, or else at its end, by seat."""
    sitting = {}
    for seat in sorted(seats, key=attrgetter("from_position")):
        if position is None or seat.from_position <= position:
            sitting[seat.number] = seat
    return [sitting[number] for number in sorted(sitting)]


@dataclass
class Sheet:
    """A game with every hand ever sent for it and everyone who sat in it. Services change it in place."""

    game: Game
    hands: list[Hand]
    seats: list[Seat]
    #: The open ones, oldest first.
    questions: list[Question] = field(default_factory=list)

    @cached_property
    def live(self) -> list[Hand]:
        """The entries on the sheet, in order. `replay.lines` matches it one for one."""
        return sorted((hand for hand in self.hands if hand.state == "live"), key=lambda h: h.position or 0)

    @cached_property
    def replay(self) -> Replay:
        values = [hand.value for hand in self.live]
        return rules.replay(self.game.rules, values, first_dealer=self.game.first_dealer)

    def changed(self) -> None:
        """Call after changing a hand, so that `live` and `replay` are worked out again."""
        for name in ("live", "replay"):
            self.__dict__.pop(name, None)

    @property
    def scores(self) -> list[int]:
        """Each side's points. A game of which only the winner is known has none."""
        return [] if self.replay.ending == rules.Ending.WINNER_ONLY else list(self.replay.scores)

    @property
    def held(self) -> list[Hand]:
        return [hand for hand in self.hands if hand.state == "held"]

    @property
    def requests(self) -> list[Question]:
        return [question for question in self.questions if question.kind == Question.Kind.REQUEST]

    def question_of_kind(self, kind: str) -> Question | None:
        return next((question for question in self.questions if question.kind == kind), None)

    def question_about(self, row: Hand) -> Question | None:
        return next((one for one in self.questions if one.key == row.key and one.is_about_entry), None)

    def why_held(self, row: Hand) -> str:
        """The kind of question that keeps this entry off the sheet, or "" if none does."""
        question = self.question_about(row)
        return question.kind if question else ""

    @property
    def question_kind(self) -> str:
        """The kind of the most pressing question. A game that is taken out needs no checking."""
        question = most_pressing(self.questions)
        if question is None or (question.is_note and self.game.removal_id):
            return ""
        return question.kind

    @property
    def last_key(self) -> str:
        return self.live[-1].key if self.live else ""

    @property
    def dealer(self) -> int:
        change = self.game.dealer_change
        return int(change["dealer"]) if change and change["after"] == self.last_key else self.replay.dealer

    @property
    def redoable(self) -> Hand | None:
        """The hand undone last, while nothing has been entered in its place."""
        end = (self.live[-1].position or 0) if self.live else 0
        undone = [h for h in self.hands if h.state == "undone" and h.follows == self.last_key]
        return max(
            (h for h in undone if (h.position or 0) > end), key=lambda h: h.position or 0, default=None
        )

    def find(self, key: str) -> Hand | None:
        return next((hand for hand in self.hands if hand.key == key), None)

    def standing_for(self, key: str) -> Hand | None:
        """The hand with this key or, if it was merged or set aside, the one that took its place."""
        hand = self.find(key)
        while hand and hand.gave_way_to:
            hand = self.find(hand.gave_way_to)
        return hand

    def place_after(self, key: str) -> int | None:
        """The index in `live` that follows the entry with this key, or `None` if that is not on the sheet."""
        if not key:
            return 0
        before = self.standing_for(key)
        return self.live.index(before) + 1 if before is not None and before.state == "live" else None

    def rival_of(self, held: Hand) -> Hand | None:
        """The entry on the sheet that a held one would replace, if any."""
        if held.value.kind == rules.Kind.FINAL:
            return next((hand for hand in self.live if hand.value.kind == rules.Kind.FINAL), None)
        place = self.place_after(held.follows)
        return self.live[place] if place is not None and place < len(self.live) else None

    def occupants(self, position: int | None = None) -> list[Seat]:
        """Who sat in each seat at that position; by default, who sits there now."""
        return occupants(self.seats, position)

    def names(self, position: int | None = None) -> list[str]:
        return [str(seat.player.resolved) for seat in self.occupants(position)]

    def sentence(self, hand: Hand) -> str:
        return words.sentence(self.game.rules, hand.value, self.names(hand.position))

    def side_names(self) -> list[str]:
        return words.side_names(self.game.rules, self.names())

    def results(self) -> list[dict[str, Any]]:
        """The result that each of `seats` should store, worked out from the hands."""
        counted = self.replay.finished and self.question_kind != Question.Kind.DISPUTED
        positions = [hand.position or 0 for hand in self.live]
        took_part = [seat for seat in self.seats if not (counted and self._sat_down_after_the_end(seat))]
        found = []
        for seat in self.seats:
            if seat not in took_part:
                nothing = vars(rules.Credit(""))
                found.append({"counted": False, "last_occupant": False, "forfeit": False, **nothing})
                continue
            later = [s.from_position for s in took_part if s.number == seat.number]
            until = min((position for position in later if position > seat.from_position), default=None)
            start = bisect_left(positions, seat.from_position)
            stop = None if until is None else bisect_left(positions, until)
            share = rules.credit(self.replay, seat.number, start, stop) if counted else rules.Credit("")
            forfeit = counted and self.replay.ending == rules.Ending.FORFEIT
            result = {"counted": counted, "last_occupant": until is None, "forfeit": forfeit, **vars(share)}
            if counted and not self.scores:
                result |= _NO_POINTS
            found.append(result)
        return found

    def _sat_down_after_the_end(self, seat: Seat) -> bool:
        """A correction can end the game before a substitute's first hand."""
        if not seat.from_position:
            return False
        for hand, line in zip(self.live, self.replay.lines, strict=True):
            if (hand.position or 0) >= seat.from_position and not line.after_the_end:
                return False
        return True

    def summary(self) -> dict[str, Any]:
        """The scores and counts that the game should store, worked out from the hands."""
        return {
            "kind": Game.kind_under(self.game.rules),
            "scores": self.scores,
            "played": self.replay.played,
            "entries": len(self.live),
            "ending": str(self.replay.ending or ""),
            "winner": self.replay.winner,
            "question_kind": self.question_kind,
        }


_SEATS = Seat.objects.select_related("player")


# Every hand and poll reads these few rows. Sorting them here is quicker than building an ORDER BY.
def _hands(**which: Any) -> list[Hand]:
    return sorted(Hand.objects.filter(**which), key=attrgetter("pk"))


def _seats(**which: Any) -> list[Seat]:
    seats = sorted(_SEATS.filter(**which), key=attrgetter("number", "from_position"))
    # Few players are merged, so a second query for them costs less than a join for everyone.
    prefetch_related_objects([seat.player for seat in seats if seat.player.merged_into_id], "merged_into")
    return seats


def load_sheet(game: Game) -> Sheet:
    sheet = Sheet(game, _hands(game=game.pk), _seats(game=game.pk))
    _add_questions([sheet])
    return sheet


def _add_questions(sheets: Iterable[Sheet]) -> None:
    """Most games have no open question, and cost no query here."""
    wanted = {}
    for sheet in sheets:
        if sheet.game.question_kind or sheet.game.removal_id or sheet.held:
            wanted[sheet.game.pk] = sheet
    if wanted:
        for game_id, questions in open_questions(list(wanted)).items():
            wanted[game_id].questions = questions


def without_hands(game: Game) -> Sheet:
    """Enough of a sheet to say who sits where."""
    return Sheet(game, [], _seats(game=game.pk))


def many_without_hands(games: Iterable[Game]) -> list[Sheet]:
    sheets = {game.pk: Sheet(game, [], []) for game in games}
    if sheets:
        for seat in _seats(game__in=list(sheets)):
            sheets[seat.game_id].seats.append(seat)
    return list(sheets.values())


def side_names_of(game: Game) -> list[str]:
    return without_hands(game).side_names()


def load_sheets(games: Iterable[Game]) -> Iterator[Sheet]:
    """Many games' sheets. They are read 200 at a time, to keep memory use low."""
    games = iter(games)
    while batch := {sheet.game.pk: sheet for sheet in many_without_hands(islice(games, 200))}:
        for hand in _hands(game__in=list(batch)):
            batch[hand.game_id].hands.append(hand)
        _add_questions(batch.values())
        yield from batch.values()


def is_closed(game: Game) -> bool:
    """Whether hands sent by link are now held for the organizer. Needs `event` and `round` loaded.

    A quick game never closes, since it has no organizer to decide.
    """
    if game.event is None:
        return False
    if game.event.is_closed or game.is_taken_out:
        return True
    if game.round:
        return game.round.closed_at is not None
    return game.finished_at is not None and timezone.now() - game.finished_at > LINK_GRACE
