"""A file of scores, from its bytes to games that the engine has checked."""

from collections.abc import Iterator, Sequence

from games.rules import PRESETS, Hand, Rules, replay
from games.rules.words import TABLE_NAMES
from games.sheets.cards import read_cards
from games.sheets.cells import MOST_PROBLEMS, FileContext, FileRow, quoted
from games.sheets.dates import read_dates
from games.sheets.game_rows import read_games
from games.sheets.grid import Grid, read_grid
from games.sheets.hand_rows import read_hands
from games.sheets.headers import FileLayout
from games.sheets.names import name_key
from games.sheets.night_totals import read_totals
from games.sheets.records import BadFile, Defaults, ParsedFile, Problem, UncheckedGame
from games.sheets.rules_text import read_rules

_READERS = {
    FileLayout.CARDS: read_cards,
    FileLayout.GAMES: read_games,
    FileLayout.HANDS: read_hands,
    FileLayout.TOTALS: read_totals,
}
_SUMS = ("total", "totals", "sum", "average", "grand total")
#: To suggest other rules, each set is tried on this many games that failed and this many that passed.
_SAMPLE = 40


def read_scores(content: bytes, defaults: Defaults) -> ParsedFile:
    """Every game and bye in a CSV or xlsx file. Raises `BadFile`, with all that is wrong, if anything is."""
    grid = read_grid(content)
    header, parsed = grid.header, ParsedFile(warnings=grid.warnings)
    if header.assumed:
        parsed.warnings.append(Problem(header.assumed))
    columns = [
        (header.indexes[role], header.label(role))
        for role in ("date", "event_date")
        if role in header.indexes
    ]
    cells = ((row[i], line, label) for line, row in grid.rows for i, label in columns if i < len(row))
    context = FileContext(
        header, defaults, read_dates(cells, defaults.day_first, defaults.place.date), parsed
    )

    games = list(_READERS[header.layout](context, _rows(context, grid)))
    fitting: list[UncheckedGame] = []
    misfits: list[UncheckedGame] = []
    for unchecked in games:
        game = unchecked.game
        game.rules = unchecked.rules or defaults.rules
        try:
            game.hands = _entries(unchecked, game.rules, parsed.warnings)
        except BadFile as error:
            context.problems += error.problems
            misfits.append(unchecked)
            if len(context.problems) >= MOST_PROBLEMS:
                break
        else:
            game.scores = replay(game.rules, game.hands).scores
            fitting.append(unchecked)
    if context.problems:
        problems = sorted(context.problems, key=lambda problem: problem.lines)
        raise BadFile(*problems, suggestion=_suggest(misfits, fitting, context))
    if not (games or parsed.byes or parsed.totals):
        raise BadFile("The file has a header, but no games under it.")
    parsed.games = [unchecked.game for unchecked in games]
    parsed.warnings.sort(key=lambda problem: problem.lines)
    return parsed


def _rows(context: FileContext, grid: Grid) -> Iterator[FileRow]:
    """The rows that hold scores, without the headings and sums that people put among them."""
    titles = [title.casefold() for title in grid.header.titles]
    above, has_warned = None, False
    for line, cells in grid.rows:
        row = FileRow(context, line, cells)
        first = next(filter(None, cells))
        if first.casefold() in titles and [cell.casefold() for cell in cells[: len(titles)]] == titles:
            continue
        is_sum = name_key(first[:20]).rstrip(":") in _SUMS and sum(c[:1].isalpha() for c in cells) == 1
        if is_sum or len(cells) - cells.count("") == 1:
            row.warn(None, f"{quoted(first)} is not a game, so this row was left out.")
        elif grid.is_csv and any(cells[len(titles) :]):
            row.fail(None, "This row has more cells than the header. Put quotes round a name with a comma.")
        else:
            if "game_id" not in row.indexes and _carry_down(row, above) and not has_warned:
                has_warned = True
                row.warn(None, "An empty date, event or round is read as the one above it, here and below.")
            above = row
            yield row


def _carry_down(row: FileRow, above: FileRow | None) -> bool:
    """Fill an empty season, date, event or round from the row above, and say whether any was filled.

    People write these on a night's first row only, or merge the cells.
    """
    if above is None:
        return False
    given, carried = row.context.defaults.place, False
    # A new season has its own dates, a new date its own events, and so on. So stop at the first change.
    for role, option in (
        ("season", given.season),
        ("date", given.date),
        ("event", given.name),
        ("round", None),
    ):
        if row.text(role) not in ("", above.text(role)):
            break
        if above.text(role) and not row.text(role) and not option:
            row.cells += [""] * (row.indexes[role] + 1 - len(row.cells))
            row.cells[row.indexes[role]], carried = above.text(role), True
    return carried


def _entries(unchecked: UncheckedGame, rules: Rules, warnings: list[Problem]) -> Sequence[Hand]:
    players = sum(not seat.from_entry for seat in unchecked.game.seats)
    if (players, unchecked.sides) != (rules.seats, rules.sides):
        message = (
            f"This game has {players} players on {unchecked.sides} sides, "
            f"but the rules are for {TABLE_NAMES[rules.table].lower()}."
        )
        if players == 2:
            message += " If these are teams, write both players of each, as “Ann & Bob”."
        raise BadFile(Problem(message, unchecked.game.lines))
    return unchecked.entries(rules, warnings)


def _suggest(misfits: list[UncheckedGame], fitting: list[UncheckedGame], context: FileContext) -> str:
    """Rules that the whole file seems to have been played under, if there are any."""
    if not misfits or any(unchecked.rules for unchecked in misfits):
        return ""
    sample = misfits[:_SAMPLE] + [unchecked for unchecked in fitting if not unchecked.rules][:_SAMPLE]
    hands = max((r[1] for r in context.header.indexes if isinstance(r, tuple) and r[0] == "hand"), default=0)
    targets = [f"standard target={target}" for target in (5, 7, 11, 15)]
    usual = [name for name in PRESETS if not name.startswith("progressive")]
    fixed = ["progressive-8", "progressive-12", *([f"progressive-8 hand_limit={hands}"] if hands else [])]
    for text in (*usual, *fixed, *targets):
        try:
            for unchecked in sample:
                _entries(unchecked, read_rules(text), [])
        except BadFile:
            continue
        return text
    return ""
