"""A table written out as text, for any page to lay out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from games.rules.english import ordinal
from games.standings.criteria import CRITERIA, number, signed
from games.standings.options import BYE_RESULTS, BYES
from games.standings.ranking import Row
from games.standings.table import Table
from games.standings.totals import Totals

Column = tuple[str, Callable[[Totals], str]]

BARE_NIGHTS = "A night’s total that was brought in without its games counts in points, but not in wins."


class Line(NamedTuple):
    competitor: int
    #: "2", or "2=" when shared, or a dash with no result yet.
    rank: str
    name: str
    #: Under `Layout.headings`. The first is the figure that the table is ranked by.
    cells: list[str]
    #: What placed this row, if not that figure.
    why: str
    #: What an organiser changed, and why.
    notes: list[str]


class Layout(NamedTuple):
    headings: list[str]
    lines: list[Line]


def lay_out(table: Table, rows: Sequence[Row] | None = None, *, brief: bool = False) -> Layout:
    """`rows` may be one page of the table's. `brief` keeps only the figure that ranks."""
    lead = CRITERIA[table.options.criteria[0]]
    columns = [] if brief else _columns(table)
    writers = [write for _, write in columns]
    lines = [
        Line(
            row.competitor,
            "–" if row.rank is None else f"{row.rank}=" if row.tied else str(row.rank),
            table.name(row),
            [lead.text(row.figure), *[write(row.totals) for write in writers]],
            _placed(row.placing, table) if row.placing else row.why,
            table.notes(row),
        )
        for row in (table.rows if rows is None else rows)
    ]
    return Layout([lead.heading, *[heading for heading, _ in columns]], lines)


def _placed(placing: int, table: Table) -> str:
    return f"{'Still' if placing == 1 and table.undecided else ordinal(placing)} in the knockout"


def _columns(table: Table) -> list[Column]:
    """The record, and then only those columns that have something to say in this table."""
    everyone = [row.totals for row in table.rows]
    if any(t.bare_nights for t in everyone) and not any(t.rounds or t.games_left for t in everyone):
        return []
    lead = table.options.criteria[0]
    by_wins = lead == "wins"
    columns: list[Column] = [("Games", lambda t: str(t.games))]
    if not by_wins or any(t.all_wins != t.wins for t in everyone):
        columns.append(("Won", lambda t: str(t.wins)))
    columns.append(("Lost", lambda t: str(t.losses)))
    if any(t.ties for t in everyone):
        columns.append(("Tied", lambda t: str(t.ties)))
    if lead != "points" or any(t.points != t.points_for for t in everyone):
        columns.append(("Scored", lambda t: str(t.points_for)))
    if lead != "against":
        columns.append(("Against", lambda t: str(t.points_against)))
    if any(t.bare_nights for t in everyone):
        columns.append(("Without games", lambda t: str(t.bare_points) if t.bare_nights else ""))
    if any(t.byes for t in everyone):
        columns.append(("Byes", lambda t: _with_worth(t.byes, t.bye_wins if by_wins else t.bye_points)))
    if any(t.forfeit_wins for t in everyone):
        columns.append(
            ("Forfeits won", lambda t: _with_worth(t.forfeit_wins, 0 if by_wins else t.forfeit_points))
        )
    if any(t.forfeit_losses for t in everyone):
        columns.append(("Forfeits lost", lambda t: _with_worth(t.forfeit_losses, 0)))
    if any(t.loner_bonus for t in everyone):
        columns.append(("Loner bonus", lambda t: signed(t.loner_bonus) if t.loner_bonus else ""))
    if lead != "loners" and any(t.loners_recorded for t in everyone):
        columns.append(("Loners", lambda t: str(t.loners) if t.loners_recorded else "–"))
    if lead != "euchres" and any(t.euchres_recorded for t in everyone):
        columns.append(("Euchres", lambda t: str(t.euchres) if t.euchres_recorded else "–"))
    return columns


def _with_worth(count: int, worth: float) -> str:
    return "" if not count else f"{count} ({signed(worth)})" if worth else str(count)


def explain(table: Table) -> list[str]:
    """Sentences that say how this table is ranked, leaving out whatever didn't come up in it."""
    options, everyone = table.options, [row.totals for row in table.rows]
    lead, *tie_breaks = (CRITERIA[key].label.lower() for key in options.criteria)
    ranked = "The knockout’s placings come first. The rest are ranked" if _has_placings(table) else "Ranked"
    sentences = [f"{ranked} by {', then '.join([lead, *tie_breaks])}. Those who are level share a rank (=)."]
    if any(t.byes > t.awarded_byes for t in everyone) and "points" in options.criteria:
        worth = _points(options.bye_points) if options.bye == "fixed" else BYES[options.bye].lower()
        sentences.append(f"For whoever sits out, a bye is worth {worth}.")
    if any(t.awarded_byes for t in everyone) and "points" in options.criteria:
        sentences.append("A bye with an award written on its card is worth that award.")
    if any(t.byes for t in everyone) and "wins" in options.criteria:
        sentences.append(f"In wins, a bye counts as {BYE_RESULTS[options.bye_result].lower()}.")
    if any(t.forfeit_wins for t in everyone):
        worth = {
            "average": "their average score",
            "fixed": _points(options.forfeit_points),
            "score": "the score as it stood",
            "nothing": "no points",
        }[options.forfeit]
        sentences.append(f"A forfeit gives the other side a win and {worth}, and enters no average.")
    if any(t.bare_nights for t in everyone):
        sentences.append(BARE_NIGHTS)
    if not options.count_past_target:
        sentences.append("Points past the target don’t count.")
    if not table.teams and options.substitute == "regular":
        sentences.append("A substitute’s results go to the regular.")
    elif any(t.games_left for t in everyone):
        sentences.append(
            "Whoever leaves mid-game keeps their points, and the game counts for the substitute."
        )
    for key in options.criteria:
        if (missing := CRITERIA[key].missing) and any(missing(t) for t in everyone):
            sentences.append(f"{CRITERIA[key].label} were not counted in every game, so they may be too low.")
    return sentences


def _has_placings(table: Table) -> bool:
    return any(row.placing for row in table.rows)


def _points(points: int) -> str:
    return f"{number(points)} point{'' if points == 1 else 's'}"
