"""The live part of the game page: scores, keypad and score sheet, sent whole after every change."""

import json
from functools import lru_cache
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games import rules
from games.features.common import access
from games.features.common.views.polling import stamp_of
from games.features.scoring.queries.evenings import evening_totals
from games.features.scoring.queries.games import Sheet, is_closed
from games.features.scoring.services.evenings import offers_next_game
from games.features.scoring.services.hands import new_key
from games.features.scoring.views.questions import questions_context
from games.models import Hand
from games.rules import Choice, Ending, Kind, Replay, Rules, words
from games.rules.sheet import SIGNS


def panel_context(request: HttpRequest, sheet: Sheet, visitor: access.GameAccess) -> dict[str, Any]:
    game, replay, names = sheet.game, sheet.replay, sheet.names()
    house, sides = game.rules, words.side_names(game.rules, names)
    entries = _entries(sheet)
    bell_due = bool(game.round and game.round.bell_at) and not replay.bell_rang and not replay.finished
    redo = sheet.redoable
    state = {
        "version": game.version,
        "poll": game.version if visitor.link else stamp_of("game", game.pk, game.version),
        "seating": game.seating,
        "names": names,
        "sides": sides,
        "dealer": sheet.dealer,
        "finished": replay.finished,
        "bellDue": bell_due,
        "target": house.target,
        "winBy": house.win_by,
        "limit": house.hand_limit,
        "entries": entries,
        "redo": redo and _entry(house, redo, _points_if_redone(replay, redo.value), sheet.sentence(redo)),
        "known": {hand.key: hand.gave_way_to for hand in sheet.hands if hand.state != "live"},
    }
    context = {
        "visitor": visitor,
        "url": visitor.url,
        "game": game,
        "state": json.dumps(state, ensure_ascii=False, separators=(",", ":")),
        "sides": [
            {
                "names": names[side :: house.sides],
                "score": score,
                "cards": min(max(score, 0), 10),
                "needs": _points_needed(replay, side),
            }
            for side, score in enumerate(replay.scores)
        ],
        "draws_cards": house.target == 10,
        "status": _status(replay, names[sheet.dealer], sides),
        "entries": entries[::-1],
        "last": entries[-1] if entries else None,
        "redo": redo,
        "dealer": sheet.dealer,
        "bell_due": bell_due,
        "closed": is_closed(game),
        **questions_context(request, sheet, visitor),
    }
    if visitor.can_score:
        context |= {
            "page_key": new_key(),
            "keypad": _keypad(house, tuple(names), sheet.dealer),
            "one_tap": request.COOKIES.get("one_tap") == "1",
        }
    if replay.finished:
        context |= {
            "tally": evening_totals(game) if not (game.round_id or game.match_id) else None,
            "offers_next": visitor.can_score and offers_next_game(game),
            "has_partners": house.has_partners,
        }
        if visitor.can_score and game.event and game.event.confirm_results and not game.disputed:
            sent_here = (
                not visitor.is_organiser and access.actor(request, visitor.link).device == game.finished_by
            )
            context["confirming"] = "done" if game.confirmed_at else "elsewhere" if sent_here else "here"
    return context


def _entry(
    house: Rules, row: Hand, points: rules.Points, text: str, *, counts: bool = True
) -> dict[str, Any]:
    """One line, with what a phone needs to add it or take it away while it has no signal."""
    hand = row.value
    return {
        "id": row.pk,
        "key": row.key,
        "text": text,
        "points": points,
        "played": counts and hand.counts_as_played,
        "dealer": hand.dealer,
        "next": None if hand.dealer is None else rules.next_dealer(house, hand, hand.dealer),
    }


def _points_if_redone(replay: Replay, hand: rules.Hand) -> rules.Points:
    if hand.kind == Kind.FINAL:
        return tuple(map(int.__sub__, hand.points or (), replay.scores))
    return rules.score_hand(replay.rules, hand)


def _entries(sheet: Sheet) -> list[dict[str, Any]]:
    house, entries = sheet.game.rules, []
    before, number = (0,) * house.sides, 0
    has_substitutes, names = len(sheet.seats) > house.seats, sheet.names()
    for row, line in zip(sheet.live, sheet.replay.lines, strict=True):
        text = words.sentence(house, line.hand, sheet.names(row.position) if has_substitutes else names)
        entry = _entry(
            house, row, tuple(map(int.__sub__, line.scores, before)), text, counts=not line.after_the_end
        )
        number += line.hand.counts_as_played
        entry["number"] = str(number) if line.hand.counts_as_played else ""
        entry["scores"] = "" if line.after_the_end else words.score_text(line.scores)
        entries.append(entry)
        before = line.scores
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
        if replay.winner is None:
            return {"result": f"A tie{how}"}
        return {"result": f"{sides[replay.winner]} win{'s' * (not house.has_partners)}{how}"}
    note = words.summary(house).partition(",")[0]
    if replay.playing_off:
        note = "Level: play on"
    elif replay.hands_left is not None:
        note = "Last hand" if replay.hands_left == 1 else f"{replay.hands_left} hands left"
    return {"dealer": dealer, "note": note + ", win by two" * (house.win_by > 1)}


def _keypad(house: Rules, names: tuple[str, ...], dealer: int) -> SafeString:
    """The keypad's HTML. The buttons are cached for the whole game, so the dealer is marked afterwards."""
    barred = frozenset(code for code, one in rules.choices(house).items() if one.next_dealers[dealer] is None)
    mark = f'data-deals="{dealer}"'
    return SafeString(_buttons(house, names, barred).replace(f"{mark} hidden", mark))


@lru_cache(maxsize=256)
def _buttons(house: Rules, names: tuple[str, ...], barred: frozenset[str]) -> str:
    """The engine's choices as buttons. Its arguments are all that it depends on, so it can't go stale."""
    sides = words.side_names(house, names)

    def button(choice: Choice) -> dict[str, Any]:
        hand = choice.hand
        scorers = [side for side, points in enumerate(choice.points) if points]
        label = f"{choice.label} alone" if hand.alone else choice.label
        if hand.best_defenders:
            label += ": level" if len(scorers) > 1 else f" by {names[scorers[0]]}"
        data = {
            "points": choice.points,
            "next": choice.next_dealers,
            "played": hand.counts_as_played,
            "text": words.sentence(house, hand, names),
        }
        return {
            "code": choice.code,
            "label": label,
            "outcome": f"{choice.label}{' alone' * hand.alone}",
            "points": "/".join(dict.fromkeys(f"+{choice.points[side]}" for side in scorers)),
            "side": scorers[0] if len(scorers) == 1 else "",
            "conceded": hand.maker is not None and house.side_of(hand.maker) not in scorers,
            "legal": choice.code not in barred,
            "data": json.dumps(data, ensure_ascii=False, separators=(",", ":")),
            "scorers": ", ".join(sides[side] for side in scorers),
        }

    choices = rules.choices(house).values()
    callers = [
        {
            "name": name,
            "side": house.side_of(seat),
            "buttons": [button(c) for c in choices if c.hand.maker == seat],
        }
        for seat, name in enumerate(names)
    ]
    suits = [(suit, SIGNS[suit], name) for suit, name in rules.SUITS.items()]
    return render_to_string(
        "scoring/keypad.html",
        {
            "callers": callers,
            "sides": house.sides,
            "points": [button(choice) for choice in choices if choice.group == "points"],
            "rare": [
                button(choice) for choice in choices if choice.group == "rare" and choice.code != Kind.BELL
            ],
            "suits": suits + [(rules.NO_TRUMP, "NT", "no trump")] * house.no_trump,
            "lead_hint": house.lead_left_of_loner,
        },
    )
