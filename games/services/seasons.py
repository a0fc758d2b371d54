"""Opening a season."""

from games.models import Actor, Club, Season
from games.queries.roster import name_key
from games.services.base import Refused, log
from games.services.clubs import changing_club, checked_name
from games.standings import Options

SENTENCES = {"season.created": "Opened the season {after[name]}"}


def _free_name(club: Club, name: str) -> str:
    """Files and commands find a season by its name, so no two in a club share one."""
    name = checked_name(name, "A season")
    if name_key(name) in map(name_key, club.seasons.values_list("name", flat=True)):
        raise Refused(f"This club already has a season called {name}. Give this one another name.")
    return name


def create_season(*, club: Club, actor: Actor, name: str, ranked_by: str = "") -> Season:
    """A season that starts from the club's standings options."""
    with changing_club(club, actor) as club:
        options = Options.from_json(club.standings_options)
        options = options.led_by(ranked_by) if ranked_by else options
        season = Season.objects.create(
            club=club, name=_free_name(club, name), standings_options=options.as_json()
        )
        log(actor, "season.created", club, after={"season": season.pk, "name": season.name})
        return season
