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


class MeetingHistory:
    """Who played whom. For each of a competitor's games it keeps their side, their opponents and the game."""

    def __init__(self, meetings: Iterable[Meeting], totals: Mapping[int, Totals]) -> None:
        self._games: defaultdict[int, list[tuple[Side, tuple[int, ...], Meeting]]] = defaultdict(list)
        self.add(meetings, totals)

    def add(self, meetings: Iterable[Meeting], totals: Mapping[int, Totals]) -> None:
        """Take in later games, and everyone's totals after them."""
        self._rates = {one: rate for one, sums in totals.items() if (rate := sums.win_rate) is not None}
        for meeting in meetings:
            for own in meeting.sides:
                opponents: tuple[int, ...] = ()
                for side in meeting.sides:
                    if side is not own:
                        opponents += side.competitors
                game = own, opponents, meeting
                for competitor in own.competitors:
                    self._games[competitor].append(game)

    def head_to_head(self, group: Collection[int]) -> tuple[dict[int, float], dict[int, float]]:
        """Wins, and point difference, in games against others of the group. A game counts once."""
        members = set(group)
        wins: dict[int, float] = dict.fromkeys(group, 0)
        difference = wins.copy()
        for competitor in group:
            for own, opponents, game in self._games[competitor]:
                if members.isdisjoint(opponents):
                    continue
                if game.forfeit:
                    wins[competitor] += own.won
                else:
                    rivals = (s for s in game.sides if s is not own and not members.isdisjoint(s.competitors))
                    margin = own.score - max(side.score for side in rivals)
                    # With three sides, finishing ahead of a rival beats them even if the third side won.
                    wins[competitor] += own.won or margin > 0
                    difference[competitor] += margin
        return wins, difference

    def strength(self, group: Collection[int]) -> dict[int, float | None]:
        """The mean win rate of each one's opponents, counted once for each game played against them."""
        strengths: dict[int, float | None] = {}
        for competitor in group:
            rates = [
                self._rates[opponent]
                for _, opponents, game in self._games[competitor]
                if not game.forfeit
                for opponent in opponents
                if opponent in self._rates
            ]
            strengths[competitor] = round(sum(rates) / len(rates), PLACES) if rates else None
        return strengths
