"""The live part of the game page: scores, keypad and score sheet, sent whole after every change."""

import json
from typing import Any

from django.http import HttpRequest

from games.features.common import access
from games.features.common.views.polling import stamp_of
from games.features.scoring.queries.evenings import evening_totals, next_turn, others_of_evening
from games.features.scoring.queries.games import Sheet, is_closed
from games.features.scoring.queries.matches import match_lines
from games.features.scoring.services.evenings import offers_next_game
from games.features.scoring.services.hands import new_key
from games.features.scoring.views.keypad import has_one_tap, keypad
from games.features.scoring.views.questions import questions_context
from games.features.scoring.views.rivalry import rivalry_of
from games.models import Game, Hand
from games.rules import Ending, Kind, Replay, Rules, words
from games.rules.portable import entry_data


def panel_context(
    request: HttpRequest,
    sheet: Sheet,
    visitor: access.GameAccess,
    refusal: str = "",
    *,
    with_evening: bool = False,
) -> dict[str, Any]:
    """`refusal` says why a tap changed nothing. The phone shows it until it has been read.

    `with_evening` also tells the phone of the table's other games, from which it works out the tally.
    """
    game, replay, names = sheet.game, sheet.replay, sheet.names()
    house, sides = game.rules, words.side_names(game.rules, names)
    entries = _entries(sheet)
    bell_due = bool(game.round and game.round.bell_at) and not replay.bell_rang and not replay.finished
    redo, is_free = sheet.redoable, not (game.round_id or game.match_id)
    is_ladder = game.event is not None and game.event.is_ladder
    state = {
        **summary_of(sheet),
        "url": visitor.url,
        "poll": game.version if visitor.link else stamp_of("game", game.pk, game.version),
        "seating": game.seating,
        "firstDealer": game.first_dealer,
        "dealer": sheet.dealer,
        "dealerChange": game.dealer_change,
        "bellDue": bell_due,
        "entries": entries,
        "undone": [_entry(house, redo, sheet.sentence(redo))] if redo else [],
        "known": {hand.key: hand.gave_way_to for hand in sheet.hands if hand.state != "live"},
        "may": {
            "adjust": visitor.has_last_word,
            "rename": game.club_id is None,
            "regroup": is_free or visitor.is_organizer,
            "next": is_free and not is_closed(game),
        },
        "refusal": refusal,
    }
    if match := match_lines(game):
        state["match"] = match._asdict()
    if replay.finished:
        state["feats"] = _feats(sheet)
    if replay.finished and game.round_id:
        # A round's games end together, so this spares the server a request from every phone at once.
        state["rivalry"] = rivalry_of(sheet, visitor)
    if with_evening and is_free and visitor.can_score:
        state["others"] = [summary_of(other) for other in others_of_evening(game)]
    context = {
        "visitor": visitor,
        "url": visitor.url,
        "game": game,
        "match": match,
        "state": json.dumps(state, ensure_ascii=False, separators=(",", ":")),
        "sides": [
            {
                "names": names[side :: house.sides],
                "score": words.signed(score) if not game.has_no_score else game.shown_scores[side],
                "cards": min(max(score, 0), 10),
                "needs": _points_needed(replay, side),
            }
            for side, score in enumerate(replay.scores)
        ],
        "draws_cards": house.target == 10,
        "is_bid": house.is_bid,
        "status": _status(replay, names[sheet.dealer], sides),
        "entries": entries[::-1],
        "last": entries[-1] if entries else None,
        "redo": redo,
        "dealer": sheet.dealer,
        "bell_due": bell_due,
        "tied": " ".join(map(str, replay.tied_sides)),
        "closed": is_closed(game),
        **questions_context(request, sheet, visitor),
    }
    if visitor.can_score:
        context |= {
            "page_key": new_key(),
            "keypad": keypad(house, tuple(names), sheet.dealer),
            "has_one_tap": has_one_tap(house),
            "one_tap": has_one_tap(house) and request.COOKIES.get("one_tap") == "1",
        }
    if replay.finished:
        tally = evening_totals(game) if is_free and not is_ladder else []
        context |= {
            "tally": tally,
            "tally_has_points": any(total.points is not None for total in tally),
            "seated": {seat.player.resolved.pk: str(seat.player.resolved) for seat in sheet.seats},
            "offers_next": visitor.can_score and offers_next_game(game),
            "turn": next_turn(sheet),
            "has_partners": house.has_partners,
        }
        if visitor.can_score and game.event and game.event.confirm_results and not game.disputed:
            sent_here = (
                not visitor.is_organizer and access.actor(request, visitor.link).device == game.finished_by
            )
            context["confirming"] = "done" if game.confirmed_at else "elsewhere" if sent_here else "here"
    return context


def summary_of(sheet: Sheet) -> dict[str, Any]:
    """What a phone's lists and tallies need. It reads no hands."""
    game = sheet.game
    return {
        "uid": f"{game.uid}-{game.pk}",
        "version": game.version,
        "evening": game.evening.hex,
        "started": round(game.created_at.timestamp() * 1000),
        "names": sheet.names(),
        "sides": sheet.side_names(),
        "scores": game.scores or [0] * game.rules.sides,
        "finished": game.finished,
        "winner": game.winner,
        "how": game.ending or None,
        "shares": _shares(sheet),
    }


def _shares(sheet: Sheet) -> list[tuple[str, int, int, int | None]] | None:
    """Each person's wins, games and points, for a game with a substitute or a dispute."""
    if len(sheet.seats) == sheet.game.rules.seats and not sheet.game.disputed:
        return None
    shares = []
    for seat in sheet.seats:
        if seat.counted:
            won = seat.last_occupant and seat.outcome == "W"
            shares.append((str(seat.player.resolved), int(won), int(seat.last_occupant), seat.points_for))
    return shares


def _feats(sheet: Sheet) -> list[tuple[str, int, int | None, int | None]]:
    """Each person's name, side, loners and euchres. Nobody has any while the result is disputed."""
    feats = []
    for seat in sheet.seats:
        if seat.counted:
            feats.append((str(seat.player.resolved), seat.side, seat.loners, seat.euchres))
    return feats


def game_title(game: Game) -> str:
    if game.round:
        return f"Round {game.round.number}" + f", table {game.table}" * bool(game.table)
    return str(game.event or "")


def _entry(house: Rules, row: Hand, text: str) -> dict[str, Any]:
    """One line, with what a phone needs to add it up, change it or take it away while it has no signal."""
    return {
        "id": row.pk,
        "key": row.key,
        "text": text,
        "named": row.dealer_named,
        **entry_data(house, row.value),
    }


def _entries(sheet: Sheet) -> list[dict[str, Any]]:
    house, entries = sheet.game.rules, []
    number = 0
    has_substitutes, names = len(sheet.seats) > house.seats, sheet.names()
    for row, line in zip(sheet.live, sheet.replay.lines, strict=True):
        text = words.sentence(house, line.hand, sheet.names(row.position) if has_substitutes else names)
        entry = _entry(house, row, text)
        number += line.hand.counts_as_played
        entry["number"] = str(number) if line.hand.counts_as_played else ""
        scores = words.score_text(line.scores) if line.hand.winner is None else "No score"
        entry["scores"] = "" if line.after_the_end else scores
        if line.hand.winner is not None:
            entry["scores"] = "No score"
        if line.after_the_end and line.hand.kind == Kind.TIE_BREAK:
            entry["why_not"] = "Not counted"
        entries.append(entry)
    return entries


def _points_needed(replay: Replay, side: int) -> int | None:
    """The points that a side still needs. It is shown only near the end of a "win by two" game."""
    target = replay.rules.target
    if replay.finished or replay.rules.win_by == 1 or target is None or max(replay.scores) < target - 1:
        return None
    return (replay.needs(side) or 0) - replay.scores[side]


def _status(replay: Replay, dealer: str, sides: list[str]) -> dict[str, str]:
    """What the line under the scores says: the result, or the deal and how the game stands."""
    house = replay.rules
    if replay.finished:
        how = {Ending.BELL: " at the bell", Ending.FORFEIT: " by forfeit"}.get(
            replay.ending or Ending.TARGET, ""
        )
        if replay.won_by_tie_break:
            how = f" on {words.tie_breaker(house)}"
        if replay.winner is None:
            return {"result": f"A tie{how}"}
        return {"result": f"{sides[replay.winner]} win{'s' * (not house.has_partners)}{how}"}
    if replay.tied_sides:
        return {"result": tie_prompt(house)}
    note = goal_of(house)
    if replay.playing_off:
        note = "Tied: play on"
    elif replay.hands_left is not None:
        note = "Last hand" if replay.hands_left == 1 else f"{replay.hands_left} hands left"
    return {"dealer": dealer, "note": note + margin_of(house)}


def tie_prompt(house: Rules) -> str:
    return "Tied: cut the cards" if house.tie_breaker == "cut" else "Tied: play one more hand"


def goal_of(house: Rules) -> str:
    return f"To {house.target}" if house.target else "Until the bell"


def margin_of(house: Rules) -> str:
    return ", win by two" * (house.win_by > 1)
