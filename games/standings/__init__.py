"""Tables, tie-breaks and prizes. A competitor is the id of a player or of a team."""

from games.standings.criteria import CRITERIA, Criterion
from games.standings.meetings import Meeting, Side
from games.standings.money import payouts
from games.standings.options import Options
from games.standings.prizes import Prize, prizes
from games.standings.ranking import Meetings, Override, Row, rank
from games.standings.table import EXPORT_COLUMNS, Adjustment, Competitor, Table
from games.standings.totals import Totals, add_up

__all__ = [
    "CRITERIA",
    "EXPORT_COLUMNS",
    "Adjustment",
    "Competitor",
    "Criterion",
    "Meeting",
    "Meetings",
    "Options",
    "Override",
    "Prize",
    "Row",
    "Side",
    "Table",
    "Totals",
    "add_up",
    "payouts",
    "prizes",
    "rank",
]
