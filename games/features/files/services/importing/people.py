"""Matching the names in a file to a club's players and teams, and finding which are new."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID, uuid4

from games.features.common.queries.roster import Roster, name_key
from games.models import Club, Player, Team
from games.rules.english import listed
from games.sheets.names import likenesses
from games.sheets.records import (
    BadFile,
    ByeRecord,
    FileRecord,
    GameRecord,
    Named,
    ParsedFile,
    Problem,
    TotalRecord,
)


def players_in(record: FileRecord) -> Iterator[Named]:
    if isinstance(record, GameRecord):
        for seat in record.seats:
            yield from filter(None, (seat.player, seat.stands_in_for))
    elif isinstance(record, ByeRecord | TotalRecord) and record.player:
        yield record.player


def teams_by_name(club: Club | None) -> dict[str, list[Named]]:
    """The players of each team that a file may give by name alone: it has two members and a unique name."""
    teams = list(club.teams.prefetch_related("members")) if club else []
    uses = Counter(name_key(team.name) for team in teams)
    return {
        name_key(team.name): [Named(player.name, player.uid, player.note) for player in members]
        for team in teams
        if len(members := team.members.all()) == 2 and uses[name_key(team.name)] == 1
    }


class People:
    """Finds players and teams by id if the file has one, and otherwise by name. New ones are not saved."""

    def __init__(self, club: Club, parsed: ParsedFile) -> None:
        self.club, self.roster = club, Roster(club)
        self.players: dict[Named, Player] = {}
        self._by_uid = {player.uid: player for player in self.roster.by_id.values()}
        self._teams = {team.uid: team for team in club.teams.order_by("-pk")}
        self._named_teams = {name_key(team.name): team for team in self._teams.values()}

        records: list[FileRecord] = [*parsed.games, *parsed.byes, *parsed.totals]
        lines = {named: record.lines for record in reversed(records) for named in players_in(record)}
        #: The ids that the file has already accounted for. Their owners can't be matched again by name.
        self._claimed = {named.id for named in lines}
        problems = []
        for named in sorted(lines, key=lambda one: (one.id is None, lines[one])):
            found = self._find(named)
            self.players[named] = found[0]
            if len(found) > 1:
                message = f"“{named}” could be {listed(found, 'or')}. Write which, as the roster has it."
                problems.append(Problem(message, lines[named]))
        problems += [problem for game in parsed.games for problem in self._seated_twice(game)]
        if problems:
            raise BadFile(*problems)
        self.warnings = list(self._near_misses(lines))

    def _near_misses(self, lines: dict[Named, tuple[int, ...]]) -> Iterator[Problem]:
        known = {key: one for one in self.roster.players(retired=True) for key in likenesses(str(one))}
        new = {one.uid: named for named, one in reversed(self.players.items()) if not (one.pk or named.id)}
        for named in sorted(new.values(), key=lambda one: (lines[one], one.name)):
            keys = likenesses(named.name)
            if like := next((known[key] for key in keys if key in known), None):
                yield Problem(f"“{named}” is taken as a new player, not as {like}.", lines[named])
            known |= dict.fromkeys(keys, self.players[named])

    def _find(self, named: Named) -> list[Player]:
        if named.id in self._by_uid:
            return [self.roster.resolve(self._by_uid[named.id])]
        found = self.roster.matches(str(named))
        exact = [player for player in found if name_key(str(player)) == name_key(str(named))]
        if named.id:
            found = [player for player in exact if player.uid not in self._claimed][:1]
        elif len(exact) == 1:
            found = exact
        if not found:
            found = [Player(club=self.club, name=named.name, note=named.note, uid=named.id or uuid4())]
            self.roster.add(found[0])
        if named.id:
            self._claimed.add(found[0].uid)
            self._by_uid[named.id] = found[0]
        return found

    def _seated_twice(self, game: GameRecord) -> Iterator[Problem]:
        seats: dict[UUID, int] = {}
        for seat in game.seats:
            player = self.players[seat.player]
            if seats.setdefault(player.uid, seat.number) != seat.number:
                yield Problem(f"{player} is in this game twice.", game.lines)

    def team(self, named: Named) -> Team:
        if named.id in self._teams:
            return self._teams[named.id]
        team = self._named_teams.get(name_key(named.name))
        if team is None or (named.id and team.uid in self._claimed):
            team = Team(club=self.club, name=named.name, uid=named.id or uuid4())
            self._named_teams.setdefault(name_key(named.name), team)
        if named.id:
            self._claimed.add(team.uid)
            self._teams[named.id] = team
        return team

    def sitting_out(self, bye: ByeRecord) -> Player | Team:
        if bye.team:
            return self.team(bye.team)
        assert bye.player is not None
        return self.players[bye.player]
