"""The tie-breaks that need to know who played whom."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from games.standings.totals import PLACES, Totals


class Side(NamedTuple):
    competitors: tuple[int, ...]
    score: int
    won: bool


class Meeting(NamedTuple):
    """One finished game."""

    sides: tuple[Side, ...]
    forfeit: bool = False


class Record:
    """Each competitor's games, as their own side and the game."""

    def __init__(self, meetings: Iterable[Meeting]) -> None:
        self._games: defaultdict[int, list[tuple[Side, Meeting]]] = defaultdict(list)
        for meeting in meetings:
            for side in meeting.sides:
                for competitor in side.competitors:
                    self._games[competitor].append((side, meeting))

    def head_to_head(self, group: Collection[int]) -> tuple[dict[int, float], dict[int, float]]:
        """Wins, and point difference, in games against others of the group. A game counts once."""
        members = set(group)
        wins: dict[int, float] = dict.fromkeys(group, 0)
        difference = wins.copy()
        for competitor in group:
            for own, game in self._games[competitor]:
                rivals = [s for s in game.sides if s is not own and not members.isdisjoint(s.competitors)]
                if not rivals:
                    continue
                if game.forfeit:
                    wins[competitor] += own.won
                else:
                    margin = own.score - max(side.score for side in rivals)
                    # With three sides, finishing ahead of a rival beats them even if the third side won.
                    wins[competitor] += own.won or margin > 0
                    difference[competitor] += margin
        return wins, difference

    def strength(self, group: Collection[int], totals: Mapping[int, Totals]) -> dict[int, float | None]:
        """The mean win rate of each one's opponents, counted once for each game played against them."""
        strengths: dict[int, float | None] = {}
        for competitor in group:
            rates = [
                rate
                for own, game in self._games[competitor]
                if not game.forfeit
                for side in game.sides
                if side is not own
                for opponent in side.competitors
                if opponent in totals and (rate := totals[opponent].win_rate) is not None
            ]
            strengths[competitor] = round(sum(rates) / len(rates), PLACES) if rates else None
        return strengths
