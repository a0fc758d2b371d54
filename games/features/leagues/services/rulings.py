"""An organiser's rulings on a season's table."""

from games.features.common.services.base import Refused
from games.features.common.services.locks import changing_season, check_open
from games.features.leagues.queries.seasons import ruled_table
from games.features.standings.services import rule_on_table
from games.models import Actor, Ruling, Season


def make_season_ruling(
    *, season: Season, actor: Actor, key: str, kind: str, competitor: int, value: int, reason: str = ""
) -> Ruling:
    """Set a rank or record a cut in the season's own table. Points and wins are adjusted on a night."""
    if kind not in (Ruling.Kind.RANK, Ruling.Kind.CUT):
        raise Refused("Adjust points or wins in the standings of one of the season’s nights.")
    with changing_season(season, actor) as season:
        check_open(season)
        return rule_on_table(season, ruled_table(season), actor, key, kind, competitor, value, reason)
