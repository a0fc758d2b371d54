"""Making games, and the steps that begin and end every change to one."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from games import rules
from games.features.common.queries.club_time import following_club
from games.features.common.services.base import Refused, log, recheck_link
from games.features.common.services.locks import (
    EventDeleted,
    changing_event,
    check_not_canceled,
    check_not_paused,
)
from games.features.scoring.queries.double_seats import seated_twice
from games.features.scoring.queries.games import Sheet, load_sheet
from games.features.scoring.services.dependants import follow_correction
from games.features.scoring.services.results import derive_results, note_who_set, store_results
from games.models import Actor, Event, Game, Hand, Player, Question, Seat, Stage

_LOCKED_EVENTS = Event.objects.select_for_update()
_LOCKED_GAMES = Game.objects.select_for_update(of=["self"]).select_related("round").defer("round__plan")


def draft_game(
    *,
    players: Sequence[Player | Seat],
    stage: Stage | None = None,
    house_rules: rules.Rules | None = None,
    date: datetime.date | None = None,
    hands: Sequence[rules.Hand] = (),
    review: str = "",
    **fields: Any,
) -> Sheet:
    """An unsaved game, with its results worked out, for `save_games`.

    `players` go clockwise. Pass a `Seat(player=…)` in place of a player to set their team, or to mark a
    stand-in or a fill-in. For a substitute, also give the seat's `number` and `from_position`, which is their
    first entry, counting from 1.

    The rules default to the stage's, and the date to the event's or, on a ladder, to today.
    `review` asks an organizer to check the game, and says why. `fields` are passed to `Game`.
    """
    event = stage.event if stage else None
    game = Game(stage=stage, event=event, club_id=event.club_id if event else None, **fields)
    game.date = date or (event.date if event and not event.is_ladder else timezone.localdate())
    game.set_rules(house_rules or (stage.rules if stage else rules.preset()))

    seats = [one if isinstance(one, Seat) else Seat(player=one) for one in players]
    starters = [seat for seat in seats if not seat.from_position]
    if len(starters) != game.rules.seats:
        raise Refused(f"This game needs {game.rules.seats} players, not {len(starters)}.")
    if len({seat.player_id or id(seat.player) for seat in starters}) < len(starters):
        raise Refused("One player can't sit in two seats.")
    for number, seat in enumerate(starters):
        seat.number = number
    for seat in seats:
        seat.game, seat.side = game, game.rules.side_of(seat.number)

    keys = ["", *(f"entry-{number:03}" for number in range(1, len(hands) + 1))]
    rows = [
        Hand(
            game=game,
            key=keys[position],
            follows=keys[position - 1],
            position=position,
            facts=Hand.encode(hand),
        )
        for position, hand in enumerate(hands, 1)
    ]
    sheet = Sheet(game, rows, seats)
    if review:
        sheet.questions.append(Question(game=game, kind=Question.Kind.CHECK, note=review))
    derive_results(sheet)
    game.set_by = Game.SetBy.ORGANIZER if game.finished else ""
    return sheet


def save_games(sheets: Sequence[Sheet]) -> None:
    """Store drafted games in bulk. The caller holds the event's lock, and logs."""
    Game.objects.bulk_create([sheet.game for sheet in sheets])
    Seat.objects.bulk_create([seat for sheet in sheets for seat in sheet.seats], batch_size=1000)
    Hand.objects.bulk_create([hand for sheet in sheets for hand in sheet.hands], batch_size=2000)
    Question.objects.bulk_create([question for sheet in sheets for question in sheet.questions])


@transaction.atomic
def create_game(*, actor: Actor, **draft: Any) -> Game:
    """Draft one game (see `draft_game`), store it and log it."""
    sheet = draft_game(**draft)
    game = sheet.game
    if game.event_id:
        with changing_event(Event(pk=game.event_id), actor) as event:
            if event.is_closed and not actor.is_organizer:
                raise Refused("This event has closed, so no more games can start.")
    recheck_link(actor)
    note_who_set(game, actor)
    save_games([sheet])
    check_seated_once(game)
    log(actor, "game.started", game, after={"players": [seat.player_id for seat in sheet.seats]})
    return game


def check_seated_once(game: Game) -> None:
    """Two of its players may have been merged since they were picked. Call it under the event's lock."""
    if game.club_id and seated_twice(game=game).exists():
        raise Refused("Two of these names have been merged, and one player can't sit in two seats.")


@contextmanager
def changing_game(game: Game, actor: Actor) -> Iterator[Sheet]:
    """Open a transaction, lock the event and then the game, and yield the game's current sheet.

    On SQLite the transaction itself is the lock.
    """
    with transaction.atomic():
        event = None
        if game.event_id:
            try:
                event = _LOCKED_EVENTS.get(pk=game.event_id)
            except Event.DoesNotExist:
                raise EventDeleted from None
            check_not_paused(event, actor)
        try:
            locked = _LOCKED_GAMES.get(pk=game.pk)
        except Game.DoesNotExist:
            raise Refused("This game has been taken out of the seating.") from None
        if locked.event_id != game.event_id:
            raise Refused("This game has just been moved or removed, so nothing was saved. Try again.")
        locked.event = event
        recheck_link(actor)
        yield load_sheet(locked)


def date_after(game: Game) -> datetime.date | None:
    """The date of the next game at this table. A night's games keep one date, even past midnight."""
    return game.date if game.event and not game.event.is_ladder else None


def _date_by_first_hand(sheet: Sheet) -> None:
    """A ladder's game may be started one day and played on another, or be sent long after it was played."""
    game = sheet.game
    if game.club and sheet.live and len(sheet.live) == len(sheet.hands):
        with following_club(game.club):
            game.date = timezone.localdate(sheet.live[0].tapped_at)
        game.save(update_fields=["date"])


def settle(
    sheet: Sheet, actor: Actor, *, wake_event: bool = False, reseated: bool = False, same_result: bool = False
) -> None:
    """Finish a change to a game: store its results, and deal with later games that depend on them.

    The caller saves whatever else it changed on the game. The event's pages reload when a result changes,
    and `wake_event` reloads them in any case. `reseated` says that someone has a different seat,
    and `same_result` that every player's result is as it was, even if the sides' scores have changed places.
    """
    game = sheet.game
    result, was_finished, winner = (game.scores, game.ending), game.finished, game.winner
    sheet.changed()
    if game.event and sheet.live:
        check_not_canceled(game.event)
    if game.is_taken_out and sheet.live:
        if game.is_set_aside:
            raise Refused("This game was set aside, so it takes no score. Use the game that replaced it.")
        raise Refused("This game was taken out, so it takes no score. Put it back first.")
    if game.event and game.event.is_ladder and not game.entries:
        _date_by_first_hand(sheet)
    store_results(sheet, actor, wake_event=wake_event or reseated, same_result=same_result)
    if was_finished and game.round_id:
        # Changing seats can give the win to the other team, although the same side has won.
        new_winner = winner != game.winner or not game.finished or (reseated and bool(game.match_id))
        if new_winner or result != (game.scores, game.ending):
            follow_correction(game, actor, new_winner=new_winner)
