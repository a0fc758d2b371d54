"""A finished table: ranked rows with their names, and the same as plain records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from games.standings.criteria import signed
from games.standings.options import Options
from games.standings.ranking import Row

EXPORT_COLUMNS = (
    *("rank", "player", "games", "wins", "losses", "ties", "points_for", "points_against"),
    *("total_points", "total_wins", "byes", "bye_points", "bye_wins"),
    *("forfeit_wins", "forfeit_losses", "forfeit_points", "loner_bonus"),
    *("adjustment_points", "adjustment_wins", "loners", "euchres", "tie_break", "notes"),
    *("player_id", "team_id"),
)
Cell = str | int | float | None


class Competitor(NamedTuple):
    name: str
    #: The id that exports carry, as the database gave it.
    uid: UUID | str = ""


class Adjustment(NamedTuple):
    amount: int
    #: "points" or "wins".
    unit: str
    reason: str

    def __str__(self) -> str:
        unit = self.unit.removesuffix("s") if abs(self.amount) == 1 else self.unit
        return f"Adjusted by {signed(self.amount)} {unit}: {self.reason}"


@dataclass(frozen=True)
class Table:
    rows: Sequence[Row]
    competitors: Mapping[int, Competitor]
    options: Options
    teams: bool = False
    adjustments: Mapping[int, Sequence[Adjustment]] = field(default_factory=dict)
    #: A knockout is under way, and all who are still in it have first place.
    undecided: bool = False

    def name(self, row: Row) -> str:
        return self.competitors[row.competitor].name

    def row_of(self, competitor: int) -> Row | None:
        return next((row for row in self.rows if row.competitor == competitor), None)

    def order(self) -> list[list[int]]:
        """Ids, best first, with those who are level in one list. Any with no result yet are the last."""
        return [[row.competitor for row in level] for _, level in groupby(self.rows, lambda row: row.rank)]

    def notes(self, row: Row) -> list[str]:
        """What an organiser did to this row, and why."""
        notes = [str(adjustment) for adjustment in self.adjustments.get(row.competitor, ())]
        if row.override:
            notes.append(f"Rank set by the organiser: {row.override.reason}")
        return notes

    def export_rows(self) -> list[tuple[Cell, ...]]:
        """One record per row, under `EXPORT_COLUMNS`. In a table of teams, `player` is the team's name."""
        return [self._record(row) for row in self.rows]

    def _record(self, row: Row) -> tuple[Cell, ...]:
        t, (name, uid) = row.totals, self.competitors[row.competitor]
        uid = str(UUID(str(uid))) if uid else ""
        return (
            *(row.rank, name, t.games, t.wins, t.losses, t.ties, t.points_for, t.points_against),
            *(_short(t.points), _short(t.all_wins), t.byes, _short(t.bye_points), _short(t.bye_wins)),
            *(t.forfeit_wins, t.forfeit_losses, _short(t.forfeit_points), t.loner_bonus),
            *(t.adjustment_points, t.adjustment_wins),
            *(t.loners if t.loners_recorded else None, t.euchres if t.euchres_recorded else None),
            *(row.why, "; ".join(self.notes(row))),
            *((None, uid) if self.teams else (uid, None)),
        )


def _short(value: float) -> float:
    return int(value) if value == int(value) else round(value, 2)
