"""The layout with a row per game, whether typed by a person or exported."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from uuid import UUID

from pydantic import ValidationError

from games.rules import Hand, IllegalHand, Kind, Rules, check_final_score, limits, replay
from games.sheets.cells import FileContext, FileRow, clockwise, is_bye, quoted, seated
from games.sheets.details import Details
from games.sheets.names import name_key
from games.sheets.records import (
    BadFile,
    ByeRecord,
    GameRecord,
    MatchRecord,
    Named,
    Problem,
    SeatRecord,
    UncheckedGame,
)

#: Ways of joining two partners' names, the surest first.
_JOINS = [re.compile(join, re.IGNORECASE) for join in ("&", r"\sand\s", "/", r"\+", ";", ",", r"\s[-–]\s")]
_SCORES = re.compile(r"(\d{1,3}) ?(?:[-–—:/]|to) ?(\d{1,3})(?: ?[-–—:/] ?(\d{1,3}))?")
_BELL = ("bell", "time", "timed")
_ENDINGS = ("", "target", "hand-limit", "final-score", "forfeit", "bye", *_BELL)
_NO_DETAILS = Details()


def read_games(context: FileContext, rows: Iterable[FileRow]) -> Iterator[UncheckedGame]:
    for row in rows:
        ending = row.text("ending").lower()
        if ending not in _ENDINGS:
            row.fail(
                "ending", f"{quoted(ending)} is not an ending. Write bell or forfeit, or leave it empty."
            )
        details = read_details(row)
        names = [_names(row, side) for side in range(3)]
        if ending == "bye" or (not row.text("game_id") and any(n and all(map(is_bye, n)) for n in names)):
            read_byes(row, details)
            continue
        found = read_game(row, details)
        scores, rules = _scores(row, 3 if names[2] else 2), row.rules()
        if found is None:
            continue
        game, sides = found
        final = _final(row, game, scores, bell=ending in _BELL)
        if row.failed:
            continue
        # This layout has no hands, so the points scored before each change of player become one entry.
        takeovers = dict(sorted((s.from_entry, tuple(s.scores)) for s in details.seats if s.substitute))
        entry = {number: place for place, number in enumerate(takeovers, 2)}
        game.seats = [replace(seat, from_entry=entry.get(seat.from_entry, 0)) for seat in game.seats]
        forfeiter = None
        if ending == "forfeit":
            forfeiter = details.forfeited_side - 1 if details.forfeited_side else scores.index(min(scores))
            if not details.forfeited_side and scores.count(min(scores)) > 1:
                row.fail("ending", "Give the side that forfeited the lower score, to show which it was.")
        yield UncheckedGame(
            game, sides, partial(_entries, row, final, list(takeovers.values()), forfeiter), rules
        )


def read_details(row: FileRow) -> Details:
    try:
        return Details.model_validate_json(text) if (text := row.text("details")) else _NO_DETAILS
    except ValidationError:
        # Only an export has JSON here. In any other file, a column called Details holds remarks.
        if "game_id" in row.indexes:
            row.fail("details", "This is not as the export wrote it. Put it back, or empty the cell.")
        return _NO_DETAILS


def _names(row: FileRow, side: int) -> list[str]:
    if ("player", side, 0) in row.indexes:
        return [name for partner in (0, 1) if (name := row.text(("player", side, partner)))]
    text = row.text(("players", side)) or row.text(("team", side))
    if name_key(text[:200]) not in row.context.defaults.teams:
        for join in _JOINS:
            if len(parts := [part.strip() for part in join.split(text)]) == 2 and all(parts):
                return parts
    return [text] if text else []


def _side(row: FileRow, side: int, notes: dict[int, str]) -> tuple[list[Named], Named | None]:
    """A side's players and its team. `notes` has the note on its first player (0) and its second (1)."""
    team = row.name(("team", side), limits.TEAM_NAME_LENGTH)
    found: list[tuple[object, str, UUID | None]]
    if ("player", side, 0) in row.indexes:
        roles = [("player", side, partner) for partner in (0, 1) if row.text(("player", side, partner))]
        found = [(role, row.text(role), row.id((*role, "id"))) for role in roles]
    elif ("players", side) not in row.indexes and name_key(team) in row.context.defaults.teams:
        return row.context.defaults.teams[name_key(team)], Named(team)
    else:
        found = [(("team", side), name, None) for name in _names(row, side)]
        team = team if ("players", side) in row.indexes else ""
    players = []
    for partner, (role, text, known_id) in enumerate(found):
        note = notes.get(partner, "")
        name = row.as_name(role, text.removesuffix(f" ({note})") if note else text)
        players.append(Named(name, known_id, note))
    return players, Named(team, row.id(("team", side, "id"))) if team else None


def read_byes(row: FileRow, details: Details) -> None:
    when_and_where = row.when_and_where()
    for side in range(3):
        players, team = _side(row, side, {one.seat: one.note for one in details.seats})
        award = row.whole(("score", side))
        byes = row.context.parsed.byes
        if team and not players:
            byes.append(ByeRecord(**when_and_where, team=team, award=award))
        byes += [
            ByeRecord(**when_and_where, player=p, award=award) for p in players if p.id or not is_bye(p.name)
        ]


def read_game(row: FileRow, details: Details) -> tuple[GameRecord, int] | None:
    """Who played, where and when, and the number of sides."""
    count = 3 if _names(row, 2) else 2
    notes = {one.seat: one.note for one in details.seats if not one.substitute}
    sides = [_side(row, s, {p: notes.get(p * count + s, "") for p in (0, 1)}) for s in range(count)]
    when_and_where = row.when_and_where()
    each = max(1, *(len(players) for players, _ in sides))
    for side, (players, _) in enumerate(sides):
        if len(players) < each:
            empty = [
                role for p in (0, 1) if (role := ("player", side, p)) in row.indexes and not row.text(role)
            ]
            if empty or not players:
                row.fail(empty[0] if empty else ("team", side), "A player's name is missing.")
            else:
                row.fail(("team", side), f"Write both players of {quoted(players[0].name)}, as “Ann & Bob”.")
    if row.failed:
        return None
    seats = [replace(s, team=sides[s.number % count][1]) for s in seated([players for players, _ in sides])]
    game = GameRecord(
        **when_and_where,
        seats=_with_details(row, seats, details),
        id=_game_id(row),
        table=row.whole("table", 1, 999),
        playoff=details.playoff,
        review=details.review,
    )
    if (match := details.match) and count == 2 and all(team for _, team in sides):
        game.match = MatchRecord(match.number, match.home_side - 1, match.length, match.best_of)
    return game, count


def _game_id(row: FileRow) -> UUID | None:
    """A short value under “Game ID” is someone's own numbering, not an id from an export."""
    return row.id("game_id") if len(row.text("game_id")) > 30 else None


def _with_details(row: FileRow, seats: list[SeatRecord], details: Details) -> list[SeatRecord]:
    starters, places = len(seats), [(one.seat, one.from_entry) for one in details.seats]
    for one in details.seats:
        is_sound = one.seat < starters and bool(one.substitute) == bool(one.from_entry)
        if not is_sound or places.count((one.seat, one.from_entry)) > 1:
            row.fail("details", "These seats are not the game's. Put the cell back as exported, or empty it.")
            break
        regular = one.stands_in_for.named if one.stands_in_for else None
        seat = replace(seats[one.seat], stands_in_for=regular, fill_in=one.fill_in)
        if one.substitute:
            seats.append(replace(seat, player=one.substitute.named, from_entry=one.from_entry))
        else:
            seats[one.seat] = seat
    return seats


def _scores(row: FileRow, sides: int) -> tuple[int, ...]:
    if "scores" in row.indexes:
        found = _SCORES.fullmatch(row.text("scores"))
        scores = tuple(int(score) for score in found.groups() if score) if found else ()
        if len(scores) != sides:
            text = quoted(row.text("scores"))
            row.fail(
                "scores", f"{text} is not a score such as 10-7. Give each side a score column of its own."
            )
        return scores
    for side in range(sides):
        if not row.text(("score", side)):
            row.fail(("score", side), "The score is missing.")
    return tuple(row.whole(("score", side)) or 0 for side in range(sides))


def _final(row: FileRow, game: GameRecord, scores: tuple[int, ...], *, bell: bool) -> Hand:
    sides = range(len(scores) or 2)
    partners = range(sum(not seat.from_entry for seat in game.seats) // len(sides))
    loners = clockwise([[row.whole(("player", s, p, "loners"), 0, 99) for p in partners] for s in sides])
    euchres = [row.whole(("team", side, "euchres"), 0, 99) for side in sides]
    return Hand(
        kind=Kind.FINAL,
        points=scores,
        bell=bell,
        reason=row.name("reason", limits.REASON_LENGTH),
        loners=tuple(loners) if set(loners) - {None} else None,
        euchres=tuple(euchres) if set(euchres) - {None} else None,
    )


def _entries(
    row: FileRow,
    final: Hand,
    steps: list[tuple[int, ...]],
    forfeiter: int | None,
    rules: Rules,
    _: list[Problem],
) -> list[Hand]:
    assert final.points is not None
    hands, before = [], (0,) * rules.sides
    for scores in steps:
        gained = tuple(now - then for now, then in zip(scores, before, strict=False))
        hands.append(Hand(kind=Kind.ADJUSTMENT, points=gained, reason="Scored before a change of player"))
        before = scores
    try:
        if forfeiter is None:
            check_final_score(rules, final)
            hands.append(final)
        else:
            hands += _forfeit(rules, final, before, forfeiter)
        replay(rules, hands)
    except IllegalHand as error:
        raise BadFile(
            row.problem("scores" if "scores" in row.indexes else ("score", 0), error.message)
        ) from None
    return hands


def _forfeit(rules: Rules, final: Hand, before: tuple[int, ...], side: int) -> list[Hand]:
    gained = tuple(now - then for now, then in zip(final.points or (), before, strict=False))
    scored = (
        [Hand(kind=Kind.ADJUSTMENT, points=gained, reason="Scored before the forfeit")] if any(gained) else []
    )
    # A forfeit written as 10-0 shows an award, not points played for. The event's options set the award.
    if replay(rules, scored).finished:
        scored = []
    return [*scored, Hand(kind=Kind.FORFEIT, offender=side, reason=final.reason)]
