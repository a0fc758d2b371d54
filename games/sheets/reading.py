"""A file of scores, from its bytes to games that the engine has checked."""

from collections.abc import Iterator, Sequence

from games.rules import PRESETS, Hand, Rules, replay
from games.rules.words import TABLE_NAMES
from games.sheets.cards import read_cards
from games.sheets.cells import MOST_PROBLEMS, Row, Source, quoted
from games.sheets.dates import read_dates
from games.sheets.game_rows import read_games
from games.sheets.grid import Grid, read_grid
from games.sheets.hand_rows import read_hands
from games.sheets.headers import Layout
from games.sheets.names import name_key
from games.sheets.night_totals import read_totals
from games.sheets.records import BadFile, Claim, Defaults, Problem, Reading
from games.sheets.rules_text import read_rules

_READERS = {
    Layout.CARDS: read_cards,
    Layout.GAMES: read_games,
    Layout.HANDS: read_hands,
    Layout.TOTALS: read_totals,
}
_SUMS = ("total", "totals", "sum", "average", "grand total")
#: How many games that fit, and how many that don't, other rules are tried on.
_SAMPLE = 40


def read_scores(content: bytes, defaults: Defaults) -> Reading:
    """Every game and bye in a CSV or xlsx file. Raises `BadFile`, with all that is wrong, if anything is."""
    grid = read_grid(content)
    header, reading = grid.header, Reading(warnings=grid.warnings)
    if header.assumed:
        reading.warnings.append(Problem(header.assumed))
    columns = [(header.at[role], header.label(role)) for role in ("date", "event_date") if role in header.at]
    cells = ((row[at], line, label) for line, row in grid.rows for at, label in columns if at < len(row))
    source = Source(header, defaults, read_dates(cells, defaults.day_first, defaults.place.date), reading)

    claims = list(_READERS[header.layout](source, _rows(source, grid)))
    fitting: list[Claim] = []
    misfits: list[Claim] = []
    for claim in claims:
        game = claim.game
        game.rules = claim.rules or defaults.rules
        try:
            game.hands = _entries(claim, game.rules, reading.warnings)
        except BadFile as error:
            source.problems += error.problems
            misfits.append(claim)
            if len(source.problems) >= MOST_PROBLEMS:
                break
        else:
            game.scores = replay(game.rules, game.hands).scores
            fitting.append(claim)
    if source.problems:
        problems = sorted(source.problems, key=lambda problem: problem.lines)
        raise BadFile(*problems, suggestion=_suggest(misfits, fitting, source))
    if not (claims or reading.byes or reading.totals):
        raise BadFile("The file has a header, but no games under it.")
    reading.games = [claim.game for claim in claims]
    reading.warnings.sort(key=lambda problem: problem.lines)
    return reading


def _rows(source: Source, grid: Grid) -> Iterator[Row]:
    """The rows that hold scores, without the headings and sums that people put among them."""
    titles = [title.casefold() for title in grid.header.titles]
    above, is_said = None, False
    for line, cells in grid.rows:
        row = Row(source, line, cells)
        first = next(filter(None, cells))
        if first.casefold() in titles and [cell.casefold() for cell in cells[: len(titles)]] == titles:
            continue
        is_sum = name_key(first[:20]).rstrip(":") in _SUMS and sum(c[:1].isalpha() for c in cells) == 1
        if is_sum or len(cells) - cells.count("") == 1:
            row.warn(None, f"{quoted(first)} is not a game, so this row was left out.")
        elif grid.is_csv and any(cells[len(titles) :]):
            row.fail(None, "This row has more cells than the header. Put quotes round a name with a comma.")
        else:
            if "game_id" not in row.at and _carry_down(row, above) and not is_said:
                is_said = True
                row.warn(None, "An empty date, event or round is read as the one above it, here and below.")
            above = row
            yield row


def _carry_down(row: Row, above: Row | None) -> bool:
    """People write a night's date, name or round on its first row only, or merge those cells."""
    if above is None:
        return False
    given, carried = row.source.defaults.place, False
    # From the widest down: once one of these changes, the narrower ones above no longer apply.
    for role, option in (
        ("season", given.season),
        ("date", given.date),
        ("event", given.name),
        ("round", None),
    ):
        if row.text(role) not in ("", above.text(role)):
            break
        if above.text(role) and not row.text(role) and not option:
            row.cells += [""] * (row.at[role] + 1 - len(row.cells))
            row.cells[row.at[role]], carried = above.text(role), True
    return carried


def _entries(claim: Claim, rules: Rules, warnings: list[Problem]) -> Sequence[Hand]:
    players = sum(not seat.from_entry for seat in claim.game.seats)
    if (players, claim.sides) != (rules.seats, rules.sides):
        message = (
            f"This game has {players} players on {claim.sides} sides, "
            f"but the rules are for {TABLE_NAMES[rules.table].lower()}."
        )
        if players == 2:
            message += " If these are teams, write both players of each, as “Ann & Bob”."
        raise BadFile(Problem(message, claim.game.lines))
    return claim.entries(rules, warnings)


def _suggest(misfits: list[Claim], fitting: list[Claim], source: Source) -> str:
    """Rules that the whole file seems to have been played under, if there are any."""
    if not misfits or any(claim.rules for claim in misfits):
        return ""
    sample = misfits[:_SAMPLE] + [claim for claim in fitting if not claim.rules][:_SAMPLE]
    hands = max((r[1] for r in source.header.at if isinstance(r, tuple) and r[0] == "hand"), default=0)
    targets = [f"standard target={target}" for target in (5, 7, 11, 15)]
    usual = [name for name in PRESETS if not name.startswith("progressive")]
    fixed = ["progressive-8", "progressive-12", *([f"progressive-8 hand_limit={hands}"] if hands else [])]
    for text in (*usual, *fixed, *targets):
        try:
            for claim in sample:
                _entries(claim, read_rules(text), [])
        except BadFile:
            continue
        return text
    return ""
