"""Putting a new hand on the sheet, or holding it for a decision."""

import secrets
from dataclasses import dataclass, replace

from django.db.models import F

from games import rules
from games.features.common.services.base import Refused, log
from games.features.scoring.queries.games import Sheet, is_closed
from games.features.scoring.services.games import changing_game, settle
from games.models import Actor, Change, Game, Hand, Seat
from games.rules import Kind, limits

State, Held = Hand.State, Hand.Held


@dataclass(frozen=True)
class RecordedHand:
    sheet: Sheet
    hand: Hand
    #: False for a repeat of a key.
    is_new: bool

    @property
    def held(self) -> bool:
        return self.hand.state == State.HELD


def new_key() -> str:
    return secrets.token_urlsafe(12)


def check_hand(sheet: Sheet, hand: rules.Hand, actor: Actor) -> None:
    """Raise unless the engine accepts this entry and the actor may make it."""
    if not actor.is_organiser and sheet.game.event_id:
        if hand.kind == Kind.ADJUSTMENT:
            raise Refused("Only an organiser can adjust the points.")
        if hand.kind == Kind.FINAL and hand.reason:
            raise Refused("Only an organiser can force a score that play can't reach.")
    if hand.kind == Kind.FINAL:
        rules.check_final_score(sheet.game.rules, hand)
    else:
        rules.score_hand(sheet.game.rules, hand)


def check_room(sheet: Sheet) -> None:
    if len(sheet.hands) >= limits.ENTRIES_PER_GAME:
        raise Refused(f"A game can hold {limits.ENTRIES_PER_GAME} entries, and this one is full.")


def with_dealer(sheet: Sheet, hand: rules.Hand, place: int | None) -> rules.Hand:
    """The hand, with its dealer taken from the rotation at that place if it names none."""
    if hand.dealer is not None or hand.kind not in rules.DEALT_KINDS or place is None:
        return hand
    if place >= len(sheet.live):
        return replace(hand, dealer=sheet.dealer)
    return replace(hand, dealer=sheet.live[place].value.dealer)


def record_hand(
    *,
    game: Game,
    actor: Actor,
    hand: rules.Hand,
    key: str,
    follows: str | None = None,
    number: int | None = None,
    seating: int | None = None,
    then_bell: bool = False,
) -> RecordedHand:
    """Store a hand once, however often it is sent. Raises `IllegalHand` for one the engine refuses.

    Its place is after the key `follows` ("" for the first), or entry `number`, or else the end.
    `seating` is the `Game.seating` that the sender saw. `then_bell` ends the game after this hand.
    """
    with changing_game(game, actor) as sheet:
        if known := sheet.find(key):
            return RecordedHand(sheet, known, is_new=False)
        check_room(sheet)
        if follows is None:
            follows = sheet.last_key if number is None else _key_before(sheet, number)
        hand = with_dealer(sheet, hand, sheet.place_after(follows))
        check_hand(sheet, hand, actor)
        moved = (
            hand if seating in (None, sheet.game.seating) else _in_present_seats(sheet, hand, seating or 1)
        )
        hand = moved or hand

        row = Hand(game=sheet.game, key=key, follows=follows, facts=Hand.encode(hand))
        sheet.hands.append(row)
        if not actor.is_organiser and is_closed(sheet.game):
            place(sheet, row, hold=Held.CLOSED)
        elif moved is None:
            _hold(sheet, row, Held.RESEATED)
        else:
            place(sheet, row)
        rows = [row]
        if then_bell and sheet.live and row is sheet.live[-1] and hand.counts_as_played:
            rows += _ring_bell(sheet, row)
        Hand.objects.bulk_create(rows)
        release_followers(sheet)
        settle(sheet, actor)
        action = "hand.recorded" if row.state == State.LIVE else f"hand.{row.state}"
        log(actor, action, sheet.game, after={"key": key, "facts": hand.facts()})
        return RecordedHand(sheet, row, is_new=True)


def _in_present_seats(sheet: Sheet, hand: rules.Hand, seating: int) -> rules.Hand | None:
    """Renumber the seats in a hand entered before the players moved. `None` if that makes it illegal."""
    moves = Change.objects.filter(game=sheet.game, action="game.seats").order_by("pk")
    try:
        for move in moves[seating - 1 :]:
            hand = rules.reseated(sheet.game.rules, hand, (move.after or {})["order"])
    except rules.IllegalHand:
        return None
    return hand


def _key_before(sheet: Sheet, number: int) -> str:
    if number > len(sheet.live) + 1:
        return f"entry {number - 1}, never sent"
    return sheet.live[number - 2].key if number > 1 else ""


def _ring_bell(sheet: Sheet, after: Hand) -> list[Hand]:
    if sheet.replay.finished or sheet.replay.bell_rang:
        return []
    bell = Hand(
        game=sheet.game, key=new_key(), follows=after.key, facts=Hand.encode(rules.Hand(kind=Kind.BELL))
    )
    sheet.hands.append(bell)
    put_at(sheet, bell, len(sheet.live))
    return [bell]


def _hold(sheet: Sheet, row: Hand, because: str) -> None:
    row.state, row.held_because = State.HELD, because
    sheet.changed()


def give_way(sheet: Sheet, row: Hand, state: str, to: Hand | None) -> None:
    """Keep an entry off the sheet, and note which one stands in its place. The caller saves it."""
    row.state, row.held_because, row.gave_way_to = state, "", to.key if to else ""
    sheet.changed()


def place(sheet: Sheet, row: Hand, *, hold: str = "") -> None:
    """Add an entry to the sheet, merge it with the same hand from another phone, or hold it.

    `hold` is a reason to leave the sheet as it is, so the entry is either merged or held for that reason. The
    caller saves the entry.
    """
    _hold(sheet, row, "")
    hand, rival = row.value, sheet.rival_of(row)
    both = rules.combine(sheet.game.rules, rival.value, hand) if rival else None
    before = sheet.standing_for(row.follows)
    if rival and both:
        if both != rival.value and not hold:
            rival.facts = Hand.encode(both)
            rival.save(update_fields=["facts"])
        give_way(sheet, row, State.MERGED, rival)
    elif hand.kind == Kind.FINAL and sheet.replay.finished:
        if hand.points == sheet.replay.scores and not rival:
            give_way(sheet, row, State.MERGED, sheet.live[-1])
        else:
            _hold(sheet, row, hold or Held.DISPUTED)
    elif hold:
        _hold(sheet, row, hold)
    elif hand.kind == Kind.FINAL:
        put_at(sheet, row, len(sheet.live))
    elif sheet.place_after(row.follows) is None:
        _hold(sheet, row, Held.WAITING if before and before.state == State.HELD else Held.ADRIFT)
    elif rival:
        _hold(sheet, row, Held.TAKEN)
    elif sheet.replay.finished:
        _hold(sheet, row, Held.OVER)
    else:
        put_at(sheet, row, len(sheet.live))


def release_followers(sheet: Sheet) -> None:
    """Place the held hands that were only waiting for the one before them."""
    while row := next((row for row in sheet.held if _can_be_placed(sheet, row)), None):
        place(sheet, row)
        row.save()


def _can_be_placed(sheet: Sheet, row: Hand) -> bool:
    if row.held_because == Held.WAITING:
        before = sheet.standing_for(row.follows)
        return before is None or before.state != State.HELD
    # It overtook the hand before it on the way here, and that one has now arrived.
    before = sheet.standing_for(row.follows)
    return (
        row.held_because == Held.ADRIFT
        and before is not None
        and before.state == State.LIVE
        and before.pk > row.pk
    )


def put_at(sheet: Sheet, row: Hand, index: int) -> None:
    """Make an entry live at this index of the sheet, moving later ones down. The caller saves it."""
    later = [hand for hand in sheet.live if hand is not row][index:]
    if later:
        position = later[0].position or 0
        _open_gap(sheet, position)
    else:
        position = 1 + max((hand.position or 0 for hand in sheet.hands if hand is not row), default=0)
    row.state, row.held_because, row.gave_way_to, row.position = State.LIVE, "", "", position
    sheet.changed()


def _open_gap(sheet: Sheet, position: int) -> None:
    # Positions must be unique after each row's update, so the later hands move far ahead and then back.
    clear = 2 * limits.ENTRIES_PER_GAME
    rows = Hand.objects.filter(game=sheet.game)
    rows.filter(position__gte=position).update(position=F("position") + clear + 1)
    rows.filter(position__gt=clear).update(position=F("position") - clear)
    for hand in sheet.hands:
        if hand.position is not None and hand.position >= position:
            hand.position += 1
    for seat in sorted(sheet.seats, key=lambda seat: -seat.from_position):
        if seat.from_position >= position:
            seat.from_position += 1
            Seat.objects.filter(pk=seat.pk).update(from_position=seat.from_position)
