"""Adding players and teams to a club."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple
from uuid import UUID

from django.db.models import F

from games.features.common.queries.people import PERSON
from games.features.common.queries.roster import Roster, name_key
from games.features.common.services.base import Refused, draft_change, log, wake_games
from games.features.common.services.locks import changing_club
from games.features.common.services.names import checked_name
from games.models import Actor, Change, Club, Player, Team
from games.rules import limits
from games.rules.english import listed


class AddedPlayers(NamedTuple):
    new: list[Player]
    #: Those whose names the roster already had.
    known: list[Player]


def _save_new(club: Club, actor: Actor, roster: Roster, players: list[Player]) -> None:
    if len(roster.by_id) + len(players) > limits.PLAYERS_PER_CLUB:
        raise Refused(f"A club can have {limits.PLAYERS_PER_CLUB:,} players, and this would pass that.")
    if players:
        Player.objects.bulk_create(players)
        log(actor, "players.added", club, after={"players": [player.pk for player in players]})


def add_players(*, club: Club, actor: Actor, names: Iterable[str]) -> AddedPlayers:
    """Add each name that the roster lacks, so that a repeat adds nobody."""
    with changing_club(club, actor):
        roster, added = Roster(club), AddedPlayers([], [])
        for name in (checked_name(name, "A player") for name in names):
            if found := roster.matches(name):
                added.known.extend(player for player in found if player.pk)
            else:
                added.new.append(Player(club=club, name=name))
                roster.add(added.new[-1])
        _save_new(club, actor, roster, added.new)
        return AddedPlayers(added.new, list(dict.fromkeys(added.known)))


def player_named(*, club: Club, actor: Actor, name: str) -> Player:
    """The player of this name, added if there is none. Refused when it could mean several."""
    return players_named(club=club, actor=actor, names=[name])[0]


def players_named(*, club: Club, actor: Actor, names: Sequence[str]) -> list[Player]:
    """As `player_named`, for each name."""
    with changing_club(club, actor):
        roster, players, new = Roster(club), [], []
        for name in names:
            found = roster.matches(checked_name(name, "A player"))
            if len(found) > 1:
                raise Refused(f"“{name.strip()}” could be {' or '.join(map(str, found))}. Say which.")
            if not found:
                found = [Player(club=club, name=checked_name(name, "A player"))]
                roster.add(found[0])
                new += found
            players += found
        _save_new(club, actor, roster, new)
        return players


def add_namesake(*, club: Club, actor: Actor, name: str, note: str) -> Player:
    """Add a player who has the same name as another. The note tells them apart."""
    with changing_club(club, actor):
        roster = Roster(club)
        player = Player(club=club, name=checked_name(name, "A player"), note=note)
        if roster.matches(str(player)):
            raise Refused(f"{player} is already on the roster. For someone else, give a note that differs.")
        _save_new(club, actor, roster, [player])
        return player


def team_name(members: Iterable[Player]) -> str:
    name = " & ".join(map(str, members))
    return name if len(name) <= limits.TEAM_NAME_LENGTH else f"{name[: limits.TEAM_NAME_LENGTH - 1]}…"


class _ClubTeams:
    """A club's teams, read once, so that any number are found or added in the same few queries."""

    def __init__(self, club: Club) -> None:
        self.club, self.teams = club, list(club.teams.order_by("pk"))
        #: The ids of each team's players, through merges. A new team has a uid before it has an id.
        self.players: dict[UUID, list[int]] = defaultdict(list)
        #: A refusal undoes these, so it must not send anyone to look for them.
        self.added: set[UUID] = set()
        members = Team.members.through.objects.filter(team__club=club)
        for uid, player in members.values_list("team__uid", PERSON):
            self.players[uid].append(player)

    def named(self, name: str, other_than: Team | None = None) -> Team | None:
        key = name_key(name)
        return next((team for team in self.teams if team != other_than and name_key(team.name) == key), None)

    def of_exactly(self, members: Sequence[Player], name: str) -> Team | None:
        """With no `name`, any will do."""
        ids = {player.pk for player in members}
        for team in self.teams:
            if set(self.players[team.uid]) == ids and (not name or name_key(team.name) == name_key(name)):
                return team
        return None

    def unused_name(self, name: str, *, was_typed: bool, team: Team | None = None) -> str:
        """No two teams share a name. One that was typed is refused, and one that we made up gets a number."""
        if was_typed and (other := self.named(name, team)):
            if other.uid in self.added:
                raise Refused(f"Two teams in this list are called {other}. Give one of them another name.")
            members = Player.objects.filter(pk__in=self.players[other.uid]).order_by("pk")
            players = listed([str(player) for player in members] or ["nobody"])
            raise Refused(
                f"There is already a team called {other}, with {players}. "
                "Choose another name, or change that team's players on the Players tab."
            )
        numbered = (f"{name[: limits.TEAM_NAME_LENGTH - 6]} ({number})" for number in count(2))
        return next(one for one in chain([name], numbered) if not self.named(one, team))

    def add(self, members: Sequence[Player], name: str, *, was_typed: bool) -> Team:
        """It has no id until `save_new`."""
        team = Team(club=self.club, name=self.unused_name(name, was_typed=was_typed))
        self.teams.append(team)
        self.added.add(team.uid)
        self.players[team.uid] = [player.pk for player in members]
        return team

    def find_or_add(self, members: Sequence[Player], name: str) -> Team:
        members, tidy_name = _checked_team(self.club, members, name)
        was_typed = bool(name.strip())
        known = self.of_exactly(members, tidy_name if was_typed else "")
        return known or self.add(members, tidy_name, was_typed=was_typed)

    def save_new(self, actor: Actor) -> None:
        memberships, changes = [], []
        for team in Team.objects.bulk_create([team for team in self.teams if team.pk is None]):
            players = self.players[team.uid]
            memberships += [Team.members.through(team_id=team.pk, player_id=player) for player in players]
            after = {"team": team.pk, "players": players}
            changes.append(draft_change(actor, "team.created", self.club, after=after))
        Team.members.through.objects.bulk_create(memberships)
        Change.objects.bulk_create(changes)


def _checked_team(club: Club, members: Sequence[Player], name: str) -> tuple[list[Player], str]:
    members = list(dict.fromkeys(player.resolved for player in members))
    if len(members) < 2:
        raise Refused("A team needs two or more different players.")
    if any(player.club_id != club.pk for player in members):
        raise Refused("A team's players must all be in this club.")
    return members, checked_name(
        name.strip() or team_name(members), "A team", longest=limits.TEAM_NAME_LENGTH
    )


def create_team(*, club: Club, actor: Actor, members: Sequence[Player], name: str = "") -> Team:
    """With no name, a team is called after its members, and follows them when they are renamed."""
    with changing_club(club, actor):
        members, tidy_name = _checked_team(club, members, name)
        teams = _ClubTeams(club)
        team = teams.add(members, tidy_name, was_typed=bool(name.strip()))
        teams.save_new(actor)
        return team


def team_for(*, club: Club, actor: Actor, members: Sequence[Player], name: str = "") -> Team:
    """The team of exactly these players (and of this name, if one is given), made if need be."""
    return teams_for(club=club, actor=actor, wanted=[(members, name)])[0]


def teams_for(*, club: Club, actor: Actor, wanted: Iterable[tuple[Sequence[Player], str]]) -> list[Team]:
    """As `team_for`, for each team's members and name."""
    with changing_club(club, actor):
        teams = _ClubTeams(club)
        found = [teams.find_or_add(members, name) for members, name in wanted]
        teams.save_new(actor)
        return found


def pasted_teams(
    *, club: Club, actor: Actor, lines: Iterable[tuple[Sequence[Player], str]], playing: Collection[Team]
) -> list[Team]:
    """As `teams_for`, but a line that only adds players to a team adds them, and makes no second team.

    The line means the team of its name or, if it has none, one of those `playing`.
    """
    with changing_club(club, actor):
        teams, found = _ClubTeams(club), []
        playing = [team for team in teams.teams if team in playing]
        for members, name in lines:
            wanted = {player.resolved_id for player in members}
            for team in filter(None, [teams.named(name)] if name.strip() else playing):
                before = set(teams.players[team.uid])
                if name.strip() and wanted <= before:
                    break
                if before and before < wanted:
                    _add_members(teams, team, members, actor)
                    break
            else:
                team = teams.find_or_add(members, name)
            found.append(team)
        teams.save_new(actor)
        return found


def _add_members(teams: _ClubTeams, team: Team, members: Sequence[Player], actor: Actor) -> None:
    # The team may come from an earlier line of the same list.
    teams.save_new(actor)
    before = [player.resolved for player in team.members.order_by("pk")]
    after = list(dict.fromkeys([*before, *(player.resolved for player in members)]))
    if is_named_after(team, before):
        team.name = teams.unused_name(team_name(after), was_typed=False, team=team)
        team.save(update_fields=["name"])
    team.members.add(*after[len(set(before)) :])
    teams.players[team.uid] = [player.pk for player in after]
    was, now = ({"team": team.pk, "players": [p.pk for p in these]} for these in (before, after))
    log(actor, "team.changed", teams.club, before=was, after=now)


def is_named_after(team: Team, members: Sequence[Player]) -> bool:
    """Whether the team's name is just these players' names, in any order."""
    parts = " & ".join(map(str, members)).split(" & ")
    return sorted(team.name.split(" & ")) == sorted(parts) or team.name == team_name(members)


def update_team(*, team: Team, actor: Actor, members: Sequence[Player], name: str) -> None:
    """Games already played keep the team, and the players who sat in them."""
    with changing_club(team.club, actor) as club:
        team.refresh_from_db()
        before = list(team.members.all())
        follows_members = name == team.name and is_named_after(team, before) and set(before) != set(members)
        typed = "" if follows_members else name.strip()
        members, name = _checked_team(club, members, typed)
        if name != team.name:
            team.name = _ClubTeams(club).unused_name(name, was_typed=bool(typed), team=team)
        team.save(update_fields=["name"])
        team.members.set(members)
        was, now = ({"team": team.pk, "players": [p.pk for p in these]} for these in (before, members))
        log(actor, "team.changed", club, before=was, after=now)
    wake_club(club)


def wake_club(club: Club, players: Sequence[int] = ()) -> None:
    """Make live pages show a changed name. It waits for events' locks, so release the club's first."""
    club.events.update(version=F("version") + 1)
    wake_games(seats__player__in=players)
