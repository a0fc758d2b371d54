"""The four tables that an event, a season or a club exports."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from games.models import Event, Season
from games.queries.records import Records, Scope
from games.queries.seasons import season_sheet
from games.queries.standings import club_table, final_table, standings_sheet
from games.queries.statistics import players_table
from games.sheets.columns import GAME_COLUMNS, HAND_COLUMNS
from games.sheets.exports import game_rows, hand_rows
from games.sheets.writing import Table, as_xlsx


class Export(NamedTuple):
    label: str
    hint: str
    table: Callable[[Scope], Table]


def _standings(scope: Scope) -> Table:
    if isinstance(scope, Season):
        return season_sheet(scope)
    return standings_sheet(final_table(scope) if isinstance(scope, Event) else club_table(scope))


def _games(scope: Scope) -> Table:
    return Table(GAME_COLUMNS, chain.from_iterable(map(game_rows, Records(scope))), "Games")


def _hands(scope: Scope) -> Table:
    return Table(HAND_COLUMNS, chain.from_iterable(map(hand_rows, Records(scope))), "Hands")


EXPORTS = {
    "standings": Export("Standings", "Ranks and records", _standings),
    "players": Export("Players", "Each player's statistics", players_table),
    "games": Export("Games", "Who played, and the score", _games),
    "hands": Export("Hands", "Every hand of every game", _hands),
}


def export_table(what: str, scope: Scope) -> Table:
    return EXPORTS[what].table(scope)


def workbook(scope: Scope) -> Iterator[bytes]:
    return as_xlsx(*(export.table(scope) for export in EXPORTS.values()))
