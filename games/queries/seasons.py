"""A season's table, in a fixed number of queries."""

from games.models import Season
from games.queries.standings import nightly_results, standings_sheet
from games.sheets import writing
from games.standings import Options, Table, add_up, rank


def season_table(season: Season, *, by: str = "") -> Table:
    """`by` is a criterion that a visitor chose to rank by instead of the season's."""
    options = Options.from_json(season.standings_options)
    options = options.led_by(by) if by else options
    results = nightly_results(season.events.only("pk", "season"), options=options)
    nights = [night.totals for night in results.nights.values()]
    totals = {one: add_up(night[one] for night in nights if one in night) for one in results.competitors}
    playing = {one: sums for one, sums in totals.items() if sums.took_part}
    return Table(rank(playing, options.criteria, meetings=results.meetings), results.competitors, options)


def season_sheet(season: Season, *, by: str = "") -> writing.Table:
    """The table as it is exported."""
    return standings_sheet(season_table(season, by=by))
