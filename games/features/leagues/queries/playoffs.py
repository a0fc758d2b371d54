"""Who can go into a season's playoffs."""

from dataclasses import replace

from games.features.leagues.queries.seasons import SeasonTable, season_table
from games.models import Match, Season


def playoff_table(season: Season) -> SeasonTable:
    """The standings, without the teams that were on the schedule and have since left the season."""
    table = season_table(season)
    scheduled = Match.objects.filter(fixture__event__season=season).values_list("home", "away")
    left = {team for pair in scheduled for team in pair} - set(season.teams.values_list("pk", flat=True))
    lines = [line for line in table.lines if not (table.teams and line.row.competitor in left)]
    return replace(table, lines=lines)
