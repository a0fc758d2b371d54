"""How a match stands, from its games. Knockouts and fixtures are both decided here."""

from typing import NamedTuple


class MatchScore(NamedTuple):
    """One team's view of a match of `length` games."""

    length: int
    #: Whether play stops as soon as one team can't be caught.
    best_of: bool
    wins: int = 0
    losses: int = 0
    ties: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.losses + self.ties

    @property
    def decided(self) -> bool:
        left = self.length - self.played
        return left <= 0 or (self.best_of and abs(self.wins - self.losses) > left)

    @property
    def outcome(self) -> str:
        """ "W", "L" or "T", or nothing while there are games to play."""
        if not self.decided:
            return ""
        return "W" if self.wins > self.losses else "L" if self.wins < self.losses else "T"

    def after(self, outcome: str) -> "MatchScore":
        field = {"W": "wins", "L": "losses", "T": "ties"}[outcome]
        return MatchScore(**{**self._asdict(), field: getattr(self, field) + 1})
