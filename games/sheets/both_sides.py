"""Sheets that have every game twice, once from each side."""

from collections import defaultdict
from dataclasses import replace

from games.rules import Kind
from games.rules.words import score_text
from games.sheets.cells import FileContext
from games.sheets.headers import FileLayout, plain_title
from games.sheets.names import name_key
from games.sheets.records import GameRecord, Problem
from games.sheets.report import Doubt

#: Titles with these words tell a game from one side's point of view.
_OPPONENTS = {"opponent", "opponents", "opp", "against", "them", "their"}


def once_each(context: FileContext, games: list[GameRecord]) -> list[GameRecord]:
    """The games without their mirror rows, if the sheet is written that way."""
    header = context.header
    if header.layout != FileLayout.GAMES or header.by_outcome or "game_id" in header.indexes:
        return games
    if any(game.rules.sides != 2 for game in games):
        return games
    words = {word for title in (*header.titles, *header.read_as) for word in plain_title(title).split()}
    is_one_sided = bool(words & _OPPONENTS)
    # The same four people can play again, so mirror rows are only likely where they are the rule.
    rows = {hash((_table(game), _result(game))) for game in games}
    exact = sum(hash((_table(game, -1), _result(game, -1))) in rows for game in games)
    del rows
    is_in_rounds = all(game.round for game in games)
    if is_one_sided and is_in_rounds:
        tables = {hash(_table(game)) for game in games}
        likely = 2 * sum(hash(_table(game, -1)) in tables for game in games) > len(games)
    elif is_one_sided or is_in_rounds:
        likely = exact > 0 and 2 * exact >= len(games)
    else:
        likely = exact >= 4 and 5 * exact >= 4 * len(games)
    if not context.settle(Doubt.BOTH_SIDES, likely):
        if likely or 2 * exact >= len(games) > 0:
            said = "Some rows mirror each other. Each was counted as a game of its own."
            context.offer(Doubt.BOTH_SIDES, False, said, "Count each pair once")
        return games
    said = "Each game is written once from each side, so it was counted once."
    context.offer(Doubt.BOTH_SIDES, True, said, "Count every row")
    return _paired(context, games)


def _table(game: GameRecord, way: int = 1) -> object:
    sides = [frozenset(name_key(player.name) for player in side) for side in game.sides]
    return game.place, game.date, game.round, *sides[::way]


def _result(game: GameRecord, way: int = 1) -> tuple[int, ...]:
    return (game.scores if game.winner is None else (1 - game.winner, game.winner))[::way]


def _paired(context: FileContext, games: list[GameRecord]) -> list[GameRecord]:
    kept: list[GameRecord] = []
    waiting: dict[object, list[GameRecord]] = {}
    for game in games:
        key = _table(game, -1), _result(game, -1)
        if key in waiting:
            _join(waiting[key].pop(0), game)
            if not waiting[key]:
                del waiting[key]
        else:
            waiting.setdefault((_table(game), _result(game)), []).append(game)
            kept.append(game)
    unmatched: defaultdict[object, list[GameRecord]] = defaultdict(list)
    for game in sorted((game for some in waiting.values() for game in some), key=lambda game: game.lines):
        if others := unmatched[_table(game, -1)]:
            first = others.pop(0)
            results = f"{score_text(_result(first))} and {score_text(_result(game, -1))}"
            message = f"These rows are one game from each side, but they disagree: {results}. Mend one."
            context.report(Problem(message, first.lines + game.lines))
        else:
            unmatched[_table(game)].append(game)
    if alone := sorted(game.lines[0] for some in unmatched.values() for game in some):
        context.warn_once("A game that is written from one side only was counted once.", tuple(alone))
    return kept


def _join(game: GameRecord, mirror: GameRecord) -> None:
    """Each row may count only its own side's loners and euchres."""
    game.lines += mirror.lines
    ours, theirs = game.hands[-1], mirror.hands[-1]
    if ours.kind != Kind.FINAL or not (theirs.loners or theirs.euchres):
        return
    names = [name_key(seat.player.name) for seat in game.seats]
    told = dict(zip((name_key(seat.player.name) for seat in mirror.seats), theirs.loners or (), strict=False))
    loners = _either(ours.loners, tuple(told.get(name) for name in names))
    euchres = _either(ours.euchres, (theirs.euchres or (None, None))[::-1])
    game.hands = [*game.hands[:-1], replace(ours, loners=loners, euchres=euchres)]


def _either(
    ours: tuple[int | None, ...] | None, theirs: tuple[int | None, ...]
) -> tuple[int | None, ...] | None:
    both = tuple(other if one is None else one for one, other in zip(ours or theirs, theirs, strict=True))
    return both if set(both) - {None} else None
