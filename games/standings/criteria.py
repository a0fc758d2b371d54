"""The figures that a table can be ranked by, and how each is written."""

from collections.abc import Callable
from dataclasses import dataclass

from games.standings.totals import Totals

CARDS = {14: "ace", 13: "king", 12: "queen", 11: "jack", **{pips: str(pips) for pips in range(10, 1, -1)}}


def number(value: float) -> str:
    text = str(value) if isinstance(value, int) else f"{value:.2f}".rstrip("0").rstrip(".")
    return text.replace("-", "−") if value < 0 else text


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def percent(value: float) -> str:
    return f"{number(round(100 * value, 1))}%"


@dataclass(frozen=True)
class Criterion:
    label: str
    #: A column's heading.
    heading: str
    #: Reads the figure from someone's totals. A figure of `None` is unknown, and ranks last.
    #: A criterion that needs more than the totals, such as head to head, has no such function.
    figure: Callable[[Totals], float | None] | None
    write: Callable[[float], str] = number
    lowest_first: bool = False
    #: For a count that may not have been recorded: the games that lack it.
    missing: Callable[[Totals], int] | None = None

    def text(self, value: float | None) -> str:
        return "–" if value is None else self.write(value)


CRITERIA = {
    "points": Criterion("Points", "Points", lambda t: t.points),
    "wins": Criterion("Wins", "Wins", lambda t: t.all_wins),
    "win_rate": Criterion("Win rate", "Win rate", lambda t: t.win_rate, percent),
    "average": Criterion("Average score", "Average", lambda t: t.average),
    "difference": Criterion(
        "Point difference",
        "Difference",
        lambda t: t.points_for - t.points_against if t.scored_games or t.games_left else None,
        signed,
    ),
    "against": Criterion(
        "Fewest points against",
        "Against",
        lambda t: t.points_against if t.scored_games else None,
        lowest_first=True,
    ),
    "head_to_head": Criterion("Head to head", "Head to head", None),
    "strength": Criterion("Opponents’ strength", "Opponents", None, percent),
    "loners": Criterion("Loners", "Loners", lambda t: t.loners, missing=lambda t: t.loners_missing),
    "euchres": Criterion("Euchres", "Euchres", lambda t: t.euchres, missing=lambda t: t.euchres_missing),
    "cut": Criterion("Cut of the cards", "Cut", None, lambda card: CARDS[int(card)]),
}

#: The criteria that only mean something among those already tied.
TIE_BREAKS_ONLY = ("head_to_head", "cut")
