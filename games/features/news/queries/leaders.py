"""Who leads a season, a ladder or the whole club, as the club's first page shows it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.urls import reverse

from games.features.common.queries.caching import cached_under, event_versions, merges
from games.features.common.queries.own_player import row_among
from games.features.leagues.queries.season_awards import CHAMPION, season_honors, unsettled_in_season
from games.features.leagues.queries.seasons import season_table
from games.features.standings.queries.ladders import Ladder
from games.features.standings.queries.tables import club_table
from games.models import Club, Event, Player, Season, Team
from games.rules.english import counted, listed, rank_number
from games.standings import Row, Table
from games.standings.cells import lay_out, rank_text
from games.standings.criteria import number

_TOP = 5
_TOP_OF_A_DIVISION = 3


class Placed(NamedTuple):
    competitor: int
    rank: int
    #: The rank as it is written, such as "T2".
    label: str
    name: str
    figure: str
    is_team: bool = False
    moved: int = 0

    @property
    def address(self) -> str:
        model = Team if self.is_team else Player
        return model(pk=self.competitor).get_absolute_url()


class Ranking(NamedTuple):
    division: str
    lines: Sequence[Placed]
    #: How many more share the last place shown.
    also_level: int = 0


class Leaders(NamedTuple):
    title: str
    #: Such as "Points after 6 nights".
    detail: str
    address: str
    rankings: Sequence[Ranking]
    teams: bool = False
    champion: str = ""
    #: The competitor whose line is the reader's own.
    mine: int | None = None


def placed_in(table: Table, rows: Sequence[Row]) -> tuple[list[Placed], str]:
    """These ranked rows, and the name of their figure."""
    text = lay_out(table, rows, brief=True)
    lines = []
    for row, line in zip(rows, text.lines, strict=True):
        lines.append(Placed(row.competitor, row.rank or 0, line.rank, line.name, line.cells[0], table.teams))
    return lines, text.headings[0]


def top_of(lines: Sequence[Placed], count: int, *, division: str = "", mine: int | None = None) -> Ranking:
    """The first few, and the reader's own line. One more is shown sooner than say that one is left out."""
    top = [line for line in lines if line.rank <= count]
    shown = top if len(top) <= count + 1 else top[:count]
    own = [line for line in lines[len(shown) :] if line.competitor == mine]
    left_out = [line for line in top[len(shown) :] if line not in own]
    return Ranking(division, [*shown, *own], len(left_out))


def shortened(leaders: Leaders, me: Player | None) -> Leaders:
    mine = None
    if me:
        everyone = {line.competitor for ranking in leaders.rankings for line in ranking.lines}
        mine = row_among(me, everyone, teams=leaders.teams)
    count = _TOP if len(leaders.rankings) == 1 else _TOP_OF_A_DIVISION
    rankings = [top_of(one.lines, count, division=one.division, mine=mine) for one in leaders.rankings]
    return leaders._replace(rankings=rankings, mine=mine)


def club_stamp(club: Club) -> object:
    """A season's own adjustments, its divisions and its awards change no night, but each is in the log."""
    logged = club.changes.filter(game=None).order_by("-at").values_list("pk", "at").first()
    return logged, merges(club)


def season_leaders(season: Season, stamp: object) -> Leaders | None:
    """`stamp` is the `club_stamp`, which a page reads once for all that it shows."""
    settings = season.name, season.scoring, season.standings_options, season.closed_at
    key = event_versions(season), stamp, settings
    return cached_under(season, "leaders", key, lambda: _season_leaders(season))


def all_time_leaders(club: Club, stamp: object) -> Leaders | None:
    key = event_versions(club), stamp, club.standings_options
    return cached_under(club, "leaders", key, lambda: _all_time_leaders(club))


def ladder_leaders(event: Event) -> Leaders:
    """A new ladder has no lines yet."""
    ladder, lines = Ladder(event), []
    for line in ladder.players():
        if rank := line.rung.rank:
            player, label = line.rung.players[0], rank_number(rank, line.rung.tied)
            lines.append(Placed(player, rank, label, line.name, line.figure, moved=line.moved))
    detail = "By rating" if ladder.by_rating else "By win rate"
    if not lines:
        detail = f"It takes {counted(max(ladder.minimum, 1), 'game')} to get a place."
    return Leaders(event.name, detail, reverse("event-standings", args=[event.pk]), [Ranking("", lines)])


def _season_leaders(season: Season) -> Leaders | None:
    table = season_table(season, so_far=True)
    rankings = []
    for part in table.parts:
        lines = []
        for line in part.lines:
            row = line.row
            if row.rank:
                name = part.competitors[row.competitor].name
                figure = "" if row.figure is None else number(row.figure)
                label, moved = rank_text(row), line.moved or 0
                lines.append(Placed(row.competitor, row.rank, label, name, figure, table.teams, moved))
        if lines:
            rankings.append(Ranking(part.division, lines))
    if not (table.nights and rankings):
        return None
    so_far = " so far," if any(part.is_so_far for part in table.parts) else ""
    detail = f"{table.heading}{so_far} {table.progress}"
    honors, champion = season_honors(season), ""
    if season.closed_at and not unsettled_in_season(season, table, honors):
        detail = f"Final standings, by {table.heading.lower()}"
        for honor in honors:
            if honor.title == CHAMPION and honor.winners:
                champion = listed(honor.winners)
    title = season.name if season.closed_at else f"{season.name} leaders"
    return Leaders(title, detail, season.get_absolute_url(), rankings, table.teams, champion)


def _all_time_leaders(club: Club) -> Leaders | None:
    table = club_table(club)
    lines, figure = placed_in(table, [row for row in table.rows if row.rank])
    if not lines:
        return None
    return Leaders(
        "All-time leaders", figure, reverse("club-standings", args=[club.pk]), [Ranking("", lines)]
    )
