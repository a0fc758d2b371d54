"""The check-in list: everyone who could come, and how each stands."""

from typing import NamedTuple

from games.features.common.queries.roster import Roster, name_key
from games.features.tournaments.queries.tournament import Tournament
from games.models import Entrant, Player, Seat, Team


class CheckInRow(NamedTuple):
    who: Player | Team
    entrant: Entrant | None

    @property
    def is_here(self) -> bool:
        return bool(self.entrant and self.entrant.present)


def check_in_list(tournament: Tournament) -> list[CheckInRow]:
    """The order is alphabetical and ignores who is here, so that a name doesn't move when it is tapped."""
    entrants = {e.who: e for e in sorted(tournament.entrants, key=lambda entrant: entrant.present)}
    club = tournament.event.club
    if tournament.first.has_teams:
        return [
            CheckInRow(team, entrants.get(team))
            for team in sorted(club.teams.all(), key=lambda t: name_key(t.name))
        ]
    players = Roster(club).players(retired=True)
    return [CheckInRow(one, entrants.get(one)) for one in players if one in entrants or not one.retired]


def not_at_a_table(tournament: Tournament) -> list[Player]:
    """Those who are here, and are free to stand in: sitting out, spare, or finished."""
    busy = Seat.objects.filter(game__round=tournament.current, game__event=tournament.event, game__ending="")
    playing = set(busy.filter(last_occupant=True).values_list("player", flat=True))
    return [e.player for e in tournament.present.values() if e.player and e.player_id not in playing]
