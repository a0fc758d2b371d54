"""A stage's settings, and how they are stored."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

#: Databases, backups and the set-up forms know these options by another name.
_STORED_AS = {"match_length": "best_of"}


@dataclass(frozen=True, kw_only=True)
class StageOptions:
    """A tournament stage's settings. Each format reads the ones that concern it."""

    #: How many players or teams are expected, for the summary and for numbered cards.
    expected: int | None = None
    #: If this is None, a round robin plays until every team has met every other.
    rounds: int | None = None
    #: How long the clock gives each round.
    minutes: int | None = None
    losers_move_down: bool = False
    winners_leave_head: bool = False
    pools: int = 1
    #: How many teams go on to a knockout afterwards.
    playoff: int = 0
    #: Whether it takes two losses to go out of a knockout.
    double: bool = False
    #: The most games that one match can take.
    match_length: int = 1
    #: Whether a knockout on its own is seeded by number, rather than by lot.
    seeded: bool = False

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "StageOptions":
        keys = {field.name: _STORED_AS.get(field.name, field.name) for field in fields(cls)}
        return cls(**{name: stored[key] for name, key in keys.items() if key in stored})

    def as_stored(self) -> dict[str, Any]:
        return {_STORED_AS.get(name, name): value for name, value in asdict(self).items()}
