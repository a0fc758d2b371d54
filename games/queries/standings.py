"""The standings of an event, a stage or a whole club, for other programs to call."""

from games.features.standings.queries.tables import (
    club_table,
    event_table,
    final_table,
    ranks_teams,
    standings_sheet,
)
from games.standings import EXPORT_COLUMNS, Options, Table

__all__ = [
    "EXPORT_COLUMNS",
    "Options",
    "Table",
    "club_table",
    "event_table",
    "final_table",
    "ranks_teams",
    "standings_sheet",
]
