"""How a table is ranked, and what byes, forfeits and substitutes are worth in it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

BYES = {"average": "Their average score", "fixed": "A fixed score", "nothing": "Nothing"}
BYE_RESULTS = {"average": "Part of a win, at their win rate", "win": "A win", "nothing": "Nothing"}
FORFEITS = {
    "average": "Their average score",
    "fixed": "A fixed score",
    "score": "The score so far (both sides)",
    "nothing": "No points",
}
SUBSTITUTES = {"substitute": "The substitute, who played", "regular": "The regular whose place it is"}
PRIZES = {
    "loners": "Most loners",
    "euchres": "Most euchres",
    "high_game": "High game",
    "low_score": "Low score",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Stored as the `standings_options` of a club, a season or an event."""

    #: Keys of `CRITERIA`. The first ranks, and the rest break ties in turn.
    criteria: tuple[str, ...] = ("points",)
    bye: str = "average"
    bye_points: int = 0
    #: What a bye adds to wins.
    bye_result: str = "average"
    count_past_target: bool = True
    forfeit: str = "average"
    forfeit_points: int = 10
    substitute: str = "substitute"
    prizes: tuple[str, ...] = tuple(PRIZES)
    one_prize_each: bool = False

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], *, teams: bool = False) -> Self:
        """Whatever is not stored takes its default, and fixed teams have defaults of their own."""
        given = {**(_TEAM_DEFAULTS if teams else {}), **stored}
        known = {name: given[name] for name in _NAMES if name in given}
        values: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in known.items()}
        return cls(**values)

    def as_json(self, *, teams: bool = False) -> dict[str, Any]:
        """Only what differs from the defaults, so that a team event copying this still gets team defaults."""
        usual = self.from_json({}, teams=teams)
        changed = {name: value for name in _NAMES if (value := getattr(self, name)) != getattr(usual, name)}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in changed.items()}

    def led_by(self, criterion: str) -> Self:
        """The same options with this criterion first, in place of the one that led."""
        if criterion == self.criteria[0]:
            return self
        return replace(self, criteria=(criterion, *(key for key in self.criteria[1:] if key != criterion)))


_NAMES = tuple(field.name for field in fields(Options))
_TEAM_DEFAULTS = {"criteria": ("wins",), "bye_result": "win"}
