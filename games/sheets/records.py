"""What a file of scores says, as plain values, and what can be wrong with one."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from games.rules import Hand, Rules
from games.rules.english import listed
from games.sheets.report import Answers, Report

_LINES_NAMED = 20


class Problem(NamedTuple):
    """Something wrong, or worth a look, and where in the file it is."""

    message: str
    lines: tuple[int, ...] = ()
    column: str = ""
    #: The sheet's name, where several sheets of a workbook are read.
    sheet: str = ""

    @property
    def where(self) -> str:
        more = len(self.lines) - _LINES_NAMED
        named = [*self.lines[:_LINES_NAMED], f"{more:,} more"] if more > 1 else self.lines
        lines = f"Line{'s' * (len(self.lines) > 1)} {listed(named)}" if self.lines else ""
        if lines and self.sheet:
            lines = f"Sheet “{self.sheet}”, {lines.lower()}"
        return f"{lines}, column {self.column}" if self.column else lines

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.lines else self.message


class BadFile(Exception):
    """A file that can't be imported as it is. `suggestion` names rules that its games would fit."""

    def __init__(self, *problems: Problem | str, suggestion: str = "") -> None:
        self.problems = [Problem(one) if isinstance(one, str) else one for one in problems]
        self.suggestion = suggestion
        #: How far the reading got.
        self.report = Report()
        super().__init__(str(self.problems[0]))


class Named(NamedTuple):
    """A player or a team. Only an export knows the id."""

    name: str
    id: UUID | None = None
    note: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.note})" if self.note else self.name


class Place(NamedTuple):
    """The event that a game belongs to. Any part that neither the file nor the organizer gave is empty."""

    season: str = ""
    name: str = ""
    date: datetime.date | None = None
    id: UUID | None = None


@dataclass(frozen=True, slots=True)
class SeatRecord:
    number: int
    player: Named
    team: Named | None = None
    stands_in_for: Named | None = None
    fill_in: bool = False
    #: For someone who took over mid-game: their first entry, counted from 1.
    from_entry: int = 0


class MatchRecord(NamedTuple):
    #: Tells apart the matches of one event.
    number: int
    home_side: int
    length: int
    best_of: bool


@dataclass(kw_only=True, slots=True)
class FileRecord:
    """What a game, a bye and a total share: where it is in the file, and when it took place."""

    lines: tuple[int, ...] = ()
    #: The sheet's name, where several sheets of a workbook are read.
    sheet: str = ""
    place: Place
    date: datetime.date | None = None
    round: int | None = None


@dataclass(kw_only=True, slots=True)
class GameRecord(FileRecord):
    seats: Sequence[SeatRecord]
    id: UUID | None = None
    #: Whether an import worked out the `id`, because the file gave none.
    id_is_derived: bool = False
    table: int | None = None
    match: MatchRecord | None = None
    playoff: bool = False
    review: str = ""
    rules: Rules = field(default_factory=Rules)
    hands: Sequence[Hand] = ()
    scores: tuple[int, ...] = ()
    #: The winning side, counted from 0, of a game that has no score. Its `scores` are empty.
    winner: int | None = None

    @property
    def given_id(self) -> UUID | None:
        return None if self.id_is_derived else self.id

    @property
    def sides(self) -> list[list[Named]]:
        """Who began the game on each side."""
        starters = [seat.player for seat in self.seats if not seat.from_entry]
        return [starters[side :: self.rules.sides] for side in range(self.rules.sides)]


@dataclass(kw_only=True, slots=True)
class ByeRecord(FileRecord):
    player: Named | None = None
    team: Named | None = None
    award: int | None = None


@dataclass(kw_only=True, slots=True)
class TotalRecord(FileRecord):
    """A player's points for a whole night, which may be 0 or less."""

    player: Named
    points: int
    wins: int | None = None
    loners: int | None = None
    # Only our own workbooks have the rest, which `games.standings.figures.NightFigures` explains.
    euchres: int | None = None
    times_euchred: int | None = None
    played: int | None = None
    byes: int | None = None
    bonus_per_loner: int | None = None
    is_finished: bool = True


@dataclass(kw_only=True, slots=True)
class BalanceRecord(FileRecord):
    """A player's figures that belong to no one night: a row of a finished table, or a season's loners."""

    player: Named
    played: int | None = None
    wins: int | None = None
    losses: int | None = None
    points: int | None = None
    against: int | None = None
    loners: int | None = None


@dataclass(kw_only=True, slots=True)
class AdjustmentRecord(FileRecord):
    """Points of any kind, wins, a rank or a cut. A place with no name means the season's own table."""

    player: Named | None
    team: Named | None
    kind: str
    value: float
    reason: str


@dataclass(kw_only=True, slots=True)
class TeamTotalRecord(AdjustmentRecord):
    """A fixed team's total for a night. Only our own workbooks have these, and its points are its `value`."""

    #: By their names in `games.standings.figures.NightFigures`.
    counts: dict[str, Any]


class RankingRecord(NamedTuple):
    """How a night is ranked or, if the place has no name, a season. Its settings are not yet checked."""

    line: int
    place: Place
    ranks_teams: bool
    scoring: dict[str, Any]
    options: dict[str, Any]
    #: For a night: how many games a team's bye stands for, and a `Stage.MatchPoints`.
    bye_games: int = 1
    match_points: str = "games"
    #: Set if the event is a ladder.
    ladder_order: str = ""
    ladder_minimum: int = 0
    #: For a night: a `games.standings.worth.Worth`, if it has one.
    worth: dict[str, Any] | None = None


@dataclass(kw_only=True, slots=True)
class ListingRecord(FileRecord):
    """A team on a season's list, with one of its players if it has any."""

    team: Named
    player: Named | None
    #: The number of its division, from 1 at the top, and the division's name.
    division: tuple[int, str] | None


class UncheckedGame(NamedTuple):
    """A game as the file gives it, not yet checked, so that it can be tried under several sets of rules."""

    game: GameRecord
    sides: int
    #: Gives the entries under some rules and adds to a list of warnings, or raises `BadFile`.
    entries: Callable[[Rules, list[Problem]], Sequence[Hand]]
    #: The rules that the file gives for this game, if it gives any.
    rules: Rules | None = None


@dataclass(frozen=True, kw_only=True)
class Defaults:
    """What to use wherever the file says nothing."""

    rules: Rules = field(default_factory=Rules)
    place: Place = field(default_factory=Place)
    day_first: bool | None = None
    #: Each team's two players, by `name_key`, for a file that names only teams.
    teams: dict[str, list[Named]] = field(default_factory=dict)
    answers: Answers = field(default_factory=Answers)
    today: datetime.date | None = None


@dataclass
class ParsedFile:
    """Everything that was read from one file."""

    games: list[GameRecord] = field(default_factory=list)
    byes: list[ByeRecord] = field(default_factory=list)
    totals: list[TotalRecord] = field(default_factory=list)
    balances: list[BalanceRecord] = field(default_factory=list)
    adjustments: list[AdjustmentRecord] = field(default_factory=list)
    listings: list[ListingRecord] = field(default_factory=list)
    rankings: list[RankingRecord] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    report: Report = field(default_factory=Report)
