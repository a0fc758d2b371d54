"""The card of a player's or a team's closed season. It leaves out whatever their results can't say."""

from dataclasses import dataclass
from typing import NamedTuple

from games.features.common.queries.publication import once_if_publishing, published_club
from games.features.leagues.queries.season_awards import season_honors, unsettled_in_season
from games.features.scoring.queries.games import load_sheets
from games.features.statistics.queries.meetings import partners_and_opponents
from games.features.statistics.queries.standing import Standing, season_standing
from games.features.statistics.queries.statistics import Kind, Names, names_in, results_of
from games.models import Game, Player, Season, Team
from games.rules import Ending, Replay
from games.rules import Kind as EntryKind
from games.rules.english import counted, ordinal, score_text
from games.rules.regions import short_date
from games.standings.statistics import Result, summarize

#: Any less is the ordinary give and take of a game.
_SMALLEST_COMEBACK = 3
#: A final score from paper says nothing of how the game went.
_PLAYED_OUT = (Ending.TARGET, Ending.HAND_LIMIT, Ending.BELL)


class Highlight(NamedTuple):
    icon: str
    label: str
    value: str
    detail: str


@dataclass(frozen=True)
class Year:
    name: str
    season: Season
    standing: Standing
    awards: list[str]
    highlights: list[Highlight]
    is_final: bool

    @property
    def heading(self) -> str:
        return self.season.name if self.is_final else f"{self.season} · Not final"

    @property
    def place(self) -> str:
        """Such as "4th of 24". It is empty for somebody who did not qualify."""
        row = self.standing.row
        if not row.rank:
            return ""
        return f"{'Tied ' * row.tied}{ordinal(row.rank)} of {self.standing.ranked}"

    @property
    def summary(self) -> str:
        standing = self.standing
        parts = [standing.team and f"With {standing.team}"]
        if standing.title != self.season.name:
            parts.append(standing.title.removesuffix(f", {self.season}"))
        if standing.figure:
            parts.append(f"{standing.heading}: {standing.figure}")
        if standing.line and standing.line.attended:
            parts.append(counted(standing.line.attended, "night"))
        return " · ".join(filter(None, parts))


def latest_year(seasons: list[Season], who: Player | Team) -> Year | None:
    """The card of the first of these seasons that has closed with them in its standings."""
    for season in seasons:
        if year := year_of(season, who):
            return year
    return None


def year_of(season: Season, who: Player | Team) -> Year | None:
    standing = season_standing(season, who) if season.closed_at else None
    if standing is None:
        return None
    kind: Kind = "team" if isinstance(who, Team) else "player"
    names = names_in(season.club_id, kind)
    results = results_of(season, names, who.pk)
    highlights = [
        _best_night(standing),
        _best_partner(results, names, who.pk),
        _longest_streak(results),
    ]
    # A hand can hold typed text, so a published website is drawn from a copy that has none.
    if not published_club():
        highlights.append(_biggest_comeback(results))
    honors = once_if_publishing(("honors", season), lambda: season_honors(season))
    is_final = once_if_publishing(
        ("final", season), lambda: not unsettled_in_season(season, standing.table, honors)
    )
    winners = [who, Team(pk=standing.row.competitor)] if standing.team else [who]
    awards = []
    for honor in honors if is_final else ():
        if any(winner in honor.winners for winner in winners):
            awards.append(honor.title)
    return Year(str(who), season, standing, awards, [one for one in highlights if one], is_final)


def _best_night(standing: Standing) -> Highlight | None:
    night = standing.best_night
    if night is None or (night.figure or 0) <= 0:
        return None
    label = "Team’s best night" if standing.team else "Best night"
    return Highlight("star", label, night.text, short_date(night.event.date))


def _best_partner(results: list[Result], names: Names, pk: int) -> Highlight | None:
    """One win together singles nobody out."""
    partners, _ = partners_and_opponents([result.game_id for result in results], names, pk)
    by_name = sorted((names[other], other, record) for (_, other), record in partners.items())
    if not by_name:
        return None
    name, _, record = max(by_name, key=lambda partner: partner[2].strength)
    if record.wins < 2:
        return None
    return Highlight("handshake", "Best partner", name, f"Won {record.wins} of {record.games} together")


def _longest_streak(results: list[Result]) -> Highlight | None:
    streak = summarize(results).bests.get("wins_in_a_row")
    if streak is None or streak.value < 2:
        return None
    until = f"In a row, to {short_date(streak.date)}"
    return Highlight("flame", "Longest streak", f"{streak.value} wins", until)


def _biggest_comeback(results: list[Result]) -> Highlight | None:
    """Of the games that they won and played from start to finish, and that were scored hand by hand."""
    won = {}
    for result in results:
        if result.outcome == "W" and result.hands and result.last_occupant and not result.from_position:
            won[result.game_id] = result
    best, most = None, _SMALLEST_COMEBACK - 1
    for sheet in load_sheets(Game.objects.filter(pk__in=won, ending__in=_PLAYED_OUT).order_by("date", "pk")):
        result = won[sheet.game.pk]
        ours, theirs = _furthest_behind(sheet.replay, result.side)
        if theirs - ours > most:
            most, scores = theirs - ours, list(sheet.replay.scores)
            final = score_text([scores.pop(result.side), *scores])
            detail = f"Won {final} on {short_date(result.date)}"
            best = Highlight("trending-up", "Biggest comeback", f"From {score_text([ours, theirs])}", detail)
    return best


def _furthest_behind(replay: Replay, side: int) -> tuple[int, int]:
    """The side's score and the leader's, when they were furthest apart."""
    worst = 0, 0
    for line in replay.lines:
        if line.hand.kind == EntryKind.ADJUSTMENT:
            # The scores before it may have been a mistake that it puts right.
            worst = 0, 0
        ours, theirs = line.scores[side], max(line.scores)
        if theirs - ours > worst[1] - worst[0]:
            worst = ours, theirs
    return worst
