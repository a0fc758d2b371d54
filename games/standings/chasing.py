"""What one line of a table is chasing: the next place, and a night that would improve its season."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from games.rules.english import counted, full_stop, ordinal
from games.standings.criteria import number
from games.standings.ranking import Row
from games.standings.season import Scoring, SeasonLine
from games.standings.table import Competitor

#: What a night's figure is in, by the season's scheme or the table's first criterion: for one, and for more.
_UNITS = {
    "points": ("point", "points"),
    "wins": ("win", "wins"),
    "game_average": ("point a game", "points a game"),
    "average": ("point a game", "points a game"),
    "night_average": ("point", "points"),
    "league": ("league point", "league points"),
    "placings": ("placing point", "placing points"),
}
_SEASON_UNITS = _UNITS | {"night_average": ("point a night", "points a night")}


class Goal(NamedTuple):
    sentence: str
    #: The figure that a night must pass, if there is one.
    to_beat: float | None = None


def amount(figure: float, scheme: str, units: Mapping[str, tuple[str, str]] = _UNITS) -> str:
    """A night's figure with its unit, such as "41 points"."""
    one, many = units[scheme]
    return f"{number(figure)} {one if figure == 1 else many}"


def gap(own: Row, rows: Sequence[Row], competitors: Mapping[int, Competitor], ranked_by: str) -> str:
    """How far they are from the next place up or, for a leader, from the next place down.

    `rows` are in the table's order. If `ranked_by` is not a figure that can be subtracted, as on a
    ladder, it only says who is next.
    """
    if not own.rank:
        return ""
    above, level, below = [], [], []
    for row in rows:
        if not row.rank or row.competitor == own.competitor:
            continue
        if row.rank < own.rank:
            above.append(row)
        elif row.rank == own.rank:
            level.append(row)
        else:
            below.append(row)

    def names(others: Sequence[Row]) -> str:
        first = competitors[others[0].competitor].name
        return f"{first} and {counted(len(others) - 1, 'other')}" if others[1:] else first

    if above:
        return _behind(own, [row for row in above if row.rank == above[-1].rank], names, ranked_by)
    if level:
        return full_stop(f"Tied with {names(level)}")
    if not below:
        return ""
    chasers = [row for row in below if row.rank == below[0].rank]
    lead = _difference(own, chasers[0], ranked_by)
    if lead is None:
        return full_stop(f"Ahead of {names(chasers)}")
    if not lead:
        return f"Ahead of {names(chasers)} on a tie-break."
    return full_stop(f"{_distance(lead, ranked_by)} ahead of {names(chasers)}")


def _behind(own: Row, ahead: Sequence[Row], names: Callable[[Sequence[Row]], str], ranked_by: str) -> str:
    who = f"{names(ahead)} ({ordinal(ahead[0].rank or 0)})"
    distance = _difference(ahead[0], own, ranked_by)
    if distance is None:
        return f"Next to catch: {who}."
    if not distance:
        return f"Behind {who} only on a tie-break."
    return f"{_distance(distance, ranked_by)} behind {who}."


def _difference(higher: Row, lower: Row, ranked_by: str) -> float | None:
    """It is `None` where the figures are not what put one above the other."""
    if ranked_by not in _UNITS or higher.override or lower.override:
        return None
    if higher.figure is None or lower.figure is None:
        return None
    return higher.figure - lower.figure


def _distance(difference: float, ranked_by: str) -> str:
    if difference < 0.01 - 1e-9:
        return f"Less than {amount(0.01, ranked_by, _SEASON_UNITS)}"
    return amount(round(difference, 2), ranked_by, _SEASON_UNITS)


def night_figures(line: SeasonLine) -> dict[int, float]:
    """What each night was worth, by its index. An opening balance is no night."""
    figures = {}
    for index, cell in line.cells.items():
        if cell.figure is not None and index not in line.openings:
            figures[index] = cell.figure
    return figures


def goal(line: SeasonLine, scoring: Scoring) -> Goal | None:
    """What their next night must be worth to help. Where every night simply adds up, there is no goal."""
    scheme, best = scoring.scheme, scoring.best_nights
    kept = [figure for index, figure in night_figures(line).items() if not line.cells[index].dropped]
    if best and len(kept) >= best:
        return _replacing(min(kept), scoring, "best night" if best == 1 else f"best {best} nights")
    if scheme.endswith("average") and line.row.figure is not None:
        average = line.row.figure
        return Goal(f"A night of more than {amount(average, scheme)} raises their average.", average)
    if best:
        return Goal(f"Every night counts until they have {best}. So far they have {len(kept)}.")
    return None


def _replacing(lowest: float, scoring: Scoring, best_nights: str) -> Goal:
    if scoring.scheme == "placings" and scoring.placing_points and lowest >= max(scoring.placing_points):
        return Goal(f"No night can improve their {best_nights}.")
    night = f"A night of more than {amount(lowest, scoring.scheme)}"
    if scoring.scheme == "game_average" and scoring.best_nights != 1:
        # Nights weigh their games, so a slightly better night of more games can lower the average.
        return Goal(f"{night} replaces the lowest of their {best_nights}.", lowest)
    return Goal(f"{night} improves their {best_nights}.", lowest)
