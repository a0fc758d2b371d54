"""Putting the sheet right: undo, redo, correct, remove, insert, and settling held hands."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from games import rules
from games.features.common.services.base import Refused, log
from games.features.scoring.queries.games import Sheet, is_closed
from games.features.scoring.services.games import changing_game, settle
from games.features.scoring.services.hands import (
    Held,
    State,
    check_hand,
    check_room,
    give_way,
    new_key,
    place,
    put_at,
    release_followers,
    with_dealer,
)
from games.models import Actor, Change, Game, Hand
from games.rules import Kind

#: What a change writes to the log, or `None` if it found nothing to do.
BeforeAndAfter = tuple[Any, Any] | None


def _check_open(sheet: Sheet, actor: Actor) -> None:
    if not actor.is_organiser and is_closed(sheet.game):
        raise Refused("Scoring has closed for this game. Ask the organiser to make the change.")


def change_once(
    game: Game,
    actor: Actor,
    key: str,
    action: str,
    change: Callable[[Sheet], BeforeAndAfter],
    *,
    wake_event: bool = False,
    reseated: bool = False,
    even_if_closed: bool = False,
) -> Sheet:
    """Make a change under the game's lock, and log it. Sending the same key again changes nothing.

    `wake_event` and `reseated` are passed on to `settle`.
    """
    with changing_game(game, actor) as sheet:
        if Change.objects.filter(game=game, key=key).exists():
            return sheet
        if not even_if_closed:
            _check_open(sheet, actor)
        logged = change(sheet)
        if logged is None:
            log(actor, "game.unchanged", sheet.game, key=key)
            return sheet
        release_followers(sheet)
        settle(sheet, actor, wake_event=wake_event, reseated=reseated)
        log(actor, action, sheet.game, before=logged[0], after=logged[1], key=key)
        return sheet


def _for_log(row: Hand) -> dict[str, Any]:
    return {"key": row.key, "facts": row.value.facts()}


def _find(sheet: Sheet, key: str, actor: Actor) -> Hand:
    row = sheet.find(key)
    if row is None:
        raise Refused("That hand is not in this game.")
    if row.value.reason and sheet.game.event_id and not actor.is_organiser:
        raise Refused("An organiser made that entry, so only an organiser can change it.")
    return row


def _set_state(sheet: Sheet, row: Hand, state: str) -> None:
    row.state, row.held_because = state, ""
    row.save()
    sheet.changed()


def undo(*, game: Game, actor: Actor, key: str, hand_key: str) -> Sheet:
    """Take back the last entry. The caller names it, so two phones that undo at once take back one hand.

    A held entry can be withdrawn even after closing, because a phone with no signal sends its undos late as
    well as its hands.
    """

    def change(sheet: Sheet) -> BeforeAndAfter:
        row = _find(sheet, hand_key, actor)
        if row.state == State.HELD:
            _set_state(sheet, row, State.REMOVED)
        elif row.state == State.LIVE:
            _check_open(sheet, actor)
            index = sheet.live.index(row)
            later = sheet.live[index + 1 :]
            # The site adds the bell after a last hand. A phone with no signal never saw that, so it is undone
            # too.
            if any(hand.value.kind != Kind.BELL for hand in later):
                raise Refused(
                    "That hand was not undone, as a later one has been entered. Tap it to change it."
                )
            for hand in reversed([row, *later]):
                hand.follows = sheet.live[-2].key if len(sheet.live) > 1 else ""
                _set_state(sheet, hand, State.UNDONE)
        else:
            return None
        return _for_log(row), None

    return change_once(game, actor, key, "hand.undone", change, even_if_closed=True)


def redo(*, game: Game, actor: Actor, key: str, hand_key: str) -> Sheet:
    """Bring back an undone or removed entry, in its old place."""

    def change(sheet: Sheet) -> BeforeAndAfter:
        row = _find(sheet, hand_key, actor)
        if row.state not in (State.UNDONE, State.REMOVED):
            return None
        if row.position is None:
            # It was withdrawn while held, so it has no old place to return to.
            place(sheet, row, hold="" if actor.is_organiser or not is_closed(sheet.game) else Held.CLOSED)
            row.save()
        elif row.state == State.UNDONE and row is not sheet.redoable:
            raise Refused("That hand was not put back, as another has been entered in its place.")
        else:
            _check_open(sheet, actor)
            check_hand(sheet, row.value, actor)
            _set_state(sheet, row, State.LIVE)
        return None, _for_log(row)

    return change_once(game, actor, key, "hand.restored", change, even_if_closed=True)


def _live(sheet: Sheet, key: str, actor: Actor) -> Hand:
    row = _find(sheet, key, actor)
    if row.state != State.LIVE:
        raise Refused("That hand is no longer on the sheet.")
    return row


def remove_hand(*, game: Game, actor: Actor, key: str, hand_key: str) -> Sheet:
    def change(sheet: Sheet) -> BeforeAndAfter:
        row = _live(sheet, hand_key, actor)
        _set_state(sheet, row, State.REMOVED)
        return _for_log(row), None

    return change_once(game, actor, key, "hand.removed", change)


def _rewrite(sheet: Sheet, row: Hand, hand: rules.Hand) -> BeforeAndAfter:
    if hand == row.value:
        return None
    before = _for_log(row)
    row.facts = Hand.encode(hand)
    row.save(update_fields=["facts"])
    return before, _for_log(row)


def correct_hand(*, game: Game, actor: Actor, key: str, hand_key: str, hand: rules.Hand) -> Sheet:
    """Change an entry's facts. The log keeps the old ones."""

    def change(sheet: Sheet) -> BeforeAndAfter:
        row = _live(sheet, hand_key, actor)
        corrected = with_dealer(sheet, hand, sheet.live.index(row))
        check_hand(sheet, corrected, actor)
        return _rewrite(sheet, row, corrected)

    return change_once(game, actor, key, "hand.corrected", change)


def _insert(sheet: Sheet, hand: rules.Hand, index: int, key: str) -> BeforeAndAfter:
    check_room(sheet)
    follows = sheet.live[index - 1].key if index else ""
    row = Hand(
        game=sheet.game, key=new_key() if sheet.find(key) else key, follows=follows, facts=Hand.encode(hand)
    )
    put_at(sheet, row, index)
    row.save()
    sheet.hands.append(row)
    sheet.changed()
    return None, _for_log(row)


def insert_hand(*, game: Game, actor: Actor, key: str, before_key: str, hand: rules.Hand) -> Sheet:
    """Put a forgotten hand in ahead of another. Later hands keep their dealers."""

    def change(sheet: Sheet) -> BeforeAndAfter:
        later = sheet.find(before_key)
        if later is None or later.state != State.LIVE:
            raise Refused("The hand that it was to go before is no longer on the sheet.")
        index = sheet.live.index(later)
        earlier = [row.value for row in sheet.live[:index]]
        dealt = hand
        if hand.dealer is None and hand.kind in rules.DEALT_KINDS:
            game = sheet.game
            dealt = replace(
                hand, dealer=rules.replay(game.rules, earlier, first_dealer=game.first_dealer).dealer
            )
        check_hand(sheet, dealt, actor)
        return _insert(sheet, dealt, index, key)

    return change_once(game, actor, key, "hand.inserted", change)


def set_final_score(*, game: Game, actor: Actor, key: str, hand: rules.Hand) -> Sheet:
    """Set the result as an organiser. It overrides any hands or earlier score, and ends a dispute."""

    def change(sheet: Sheet) -> BeforeAndAfter:
        if sheet.game.event_id and not actor.is_organiser:
            raise Refused("Only an organiser can set the final score.")
        check_hand(sheet, hand, actor)
        disputes = [row for row in sheet.held if row.held_because == Held.DISPUTED]
        for row in disputes:
            give_way(sheet, row, State.SET_ASIDE, None)
            row.save()
        finals = [row for row in sheet.live if row.value.kind == Kind.FINAL]
        if not finals:
            return _insert(sheet, hand, len(sheet.live), key)
        unchanged = (_for_log(finals[-1]), _for_log(finals[-1])) if disputes else None
        return _rewrite(sheet, finals[-1], hand) or unchanged

    return change_once(game, actor, key, "score.set", change)


def decide_held(*, game: Game, actor: Actor, key: str, hand_key: str, decision: str) -> Sheet:
    """Settle a held entry: "use" it in place of its rival, "add" it as well, or "drop" it.

    Whatever loses is set aside, not erased, and the hands that were sent after it are placed in turn.
    """

    def change(sheet: Sheet) -> BeforeAndAfter:
        row = _find(sheet, hand_key, actor)
        if decision not in ("use", "add", "drop"):
            raise Refused("Choose what to do with that entry.")
        if row.state != State.HELD:
            return None
        if (
            row.held_because in (Held.CLOSED, Held.DISPUTED)
            and sheet.game.event_id
            and not actor.is_organiser
        ):
            raise Refused("The organiser decides on that entry.")
        rival = sheet.rival_of(row)
        if decision == "drop":
            give_way(sheet, row, State.SET_ASIDE, rival)
            if rival is None:
                # The hands that were sent after it move up to follow the hand before it.
                for follower in (hand for hand in sheet.held if hand.follows == row.key):
                    follower.follows = row.follows
                    follower.save()
        elif decision == "use" and rival:
            _find(sheet, rival.key, actor)
            position, rival.position = rival.position, None
            give_way(sheet, rival, State.SET_ASIDE, row)
            rival.save()
            row.state, row.held_because, row.position = State.LIVE, "", position
        else:
            index = sheet.live.index(rival) + 1 if rival else len(sheet.live)
            put_at(sheet, row, index)
        row.save()
        sheet.changed()
        if actor.is_organiser:
            _reopen_followers(sheet, row)
        return _for_log(rival) if rival else None, {**_for_log(row), "decision": decision}

    return change_once(game, actor, key, "hand.decided", change)


def _reopen_followers(sheet: Sheet, row: Hand) -> None:
    """When an organiser accepts a late hand, the late hands sent after it need no decision each."""
    keys = {row.key}
    for follower in sheet.held:
        if follower.held_because == Held.CLOSED and follower.follows in keys and row.state == State.LIVE:
            keys.add(follower.key)
            follower.held_because = Held.WAITING
            follower.save()
