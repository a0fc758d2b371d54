"""Who can go into a season's playoffs."""

from dataclasses import replace

from games.features.leagues.queries.seasons import SeasonTable, season_table
from games.models import Match, Season


def playoff_table(season: Season, division: str = "") -> SeasonTable:
    """The standings, without the teams that were on the schedule and have since left the season.

    Where there are divisions, they are those of the division named, or else of the top one.
    """
    parts = season_table(season).parts
    table = next((part for part in parts if part.division == division), parts[0])
    scheduled = Match.objects.filter(fixture__event__season=season).values_list("home", "away")
    left = {team for pair in scheduled for team in pair} - set(season.teams.values_list("pk", flat=True))
    lines = [line for line in table.lines if not (table.teams and line.row.competitor in left)]
    return replace(table, lines=lines)
