"""Playoffs, seeded from a season's table."""

import datetime
from collections.abc import Sequence

from games.features.common.services.base import Refused
from games.features.common.services.locks import changing_club, changing_season, check_open
from games.features.leagues.queries.seasons import last_rules
from games.features.tournaments.services.knockout import create_knockout
from games.models import Actor, Event, Player, Playoff, Season, Team


def seed_playoffs(
    *,
    season: Season,
    actor: Actor,
    name: str,
    date: datetime.date,
    seeds: Sequence[int],
    double: bool = False,
    match_length: int = 1,
    balanced: bool = True,
) -> Event:
    """A knockout among these teams or players, best first, under the rules of the season's last night.

    If the season has playoffs with this name and date, they are returned, so a form can be sent twice.
    """
    with changing_club(season.club, actor) as club, changing_season(season, actor) as season:
        check_open(season)
        if made := season.events.filter(name=name, date=date).exclude(playoff=None).first():
            return made
        known: dict[int, Player | Team] = {
            **(club.teams if season.ranks_teams else club.players).in_bulk(seeds)
        }
        if len(known) < len(seeds):
            raise Refused("Each seed must be a different one of this club's players or teams.")
        event = create_knockout(
            club=club,
            actor=actor,
            name=name,
            date=date,
            season=season,
            seeds=[known[one] for one in seeds],
            double=double,
            match_length=match_length,
            balanced=balanced,
            rules=last_rules(season),
        )
        Playoff.objects.create(event=event)
        return event
