"""The four tables that an event, a season or a club exports."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from games.features.common.queries.periods import Period
from games.features.files.queries.records import RecordReader
from games.features.leagues.queries.seasons import season_sheet
from games.features.standings.queries.tables import club_table, final_table, standings_sheet
from games.features.statistics.queries.statistics import players_table
from games.models import Event, Season
from games.sheets.columns import GAME_COLUMNS, HAND_COLUMNS
from games.sheets.exports import game_rows, hand_rows
from games.sheets.writing import Worksheet, as_xlsx


class Export(NamedTuple):
    label: str
    hint: str
    table: Callable[[Period], Worksheet]


def _standings(period: Period) -> Worksheet:
    if isinstance(period, Season):
        return season_sheet(period)
    return standings_sheet(final_table(period) if isinstance(period, Event) else club_table(period))


def _games(period: Period) -> Worksheet:
    return Worksheet(GAME_COLUMNS, chain.from_iterable(map(game_rows, RecordReader(period))), "Games")


def _hands(period: Period) -> Worksheet:
    return Worksheet(HAND_COLUMNS, chain.from_iterable(map(hand_rows, RecordReader(period))), "Hands")


EXPORTS = {
    "standings": Export("Standings", "Ranks and records", _standings),
    "players": Export("Players", "Each player's statistics", players_table),
    "games": Export("Games", "Who played, and the score", _games),
    "hands": Export("Hands", "Every hand of every game", _hands),
}


def export_table(what: str, period: Period) -> Worksheet:
    return EXPORTS[what].table(period)


def workbook(period: Period) -> Iterator[bytes]:
    return as_xlsx(*(export.table(period) for export in EXPORTS.values()))
