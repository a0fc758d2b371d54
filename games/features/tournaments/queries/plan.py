"""Who sits where in every round, played or planned, ready to show or print."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, Subquery

from games import formats, seating
from games.features.tournaments.queries.tournament import Tournament, team_members
from games.formats import three_handed
from games.models import Bye, Entrant, Event, Game, Player, Round, Seat
from games.standings.table import players_beside


class Occupant(NamedTuple):
    """Whoever has a seat or a bye. In a team format, each of a team's two seats has the team's number."""

    #: The number on their card. None for someone who never checked in, such as a passing substitute.
    number: int | None
    #: Empty while the number is vacant.
    name: str
    player_id: int | None = None
    team_id: int | None = None
    team_name: str = ""
    fill_in: bool = False

    def __str__(self) -> str:
        return self.name or f"No. {self.number}"

    @property
    def numbered(self) -> str:
        """The name after its card's number, for paper."""
        return f"{self.number}. {self.name}" if self.name and self.number else str(self)


@dataclass
class TablePlan:
    number: int
    #: Clockwise, so the first and third are partners.
    seats: list[Occupant]
    #: None until the round begins. Each game of a best of three has a `TablePlan` of its own.
    game: Game | None = None
    #: Set where tables of several rounds are listed together.
    round: Round | None = None
    #: Which game of its match this is, from 1. It is 0 unless the match can have several.
    game_number: int = 0

    @property
    def is_three_handed(self) -> bool:
        return len(self.seats) == 3

    @property
    def by_side(self) -> list[list[Occupant]]:
        count = 3 if self.is_three_handed else 2
        if self.game:
            count = len(self.game.shown_scores)
        return [self.seats[side::count] for side in range(count)]

    @property
    def sides(self) -> list[str]:
        """Each side's name: its team's, or else its players'."""
        return [side[0].team_name or " & ".join(dict.fromkeys(map(str, side))) for side in self.by_side]

    @property
    def players(self) -> list[str]:
        """Each side's players, where its name does not say who they are."""
        return [players_beside(side[0].team_name, side) if side[0].team_name else "" for side in self.by_side]

    @property
    def numbered_sides(self) -> list[str]:
        """Each side in full, with its card numbers, for paper."""
        named = []
        for side, name, players in zip(self.by_side, self.sides, self.players, strict=True):
            if side[0].team_name and len({place.number for place in side}) == 1:
                named.append(side[0]._replace(name=f"{name} ({players})" if players else name).numbered)
            else:
                named.append(" & ".join(dict.fromkeys(place.numbered for place in side)))
        return named


@dataclass
class RoundPlan:
    round: Round
    tables: list[TablePlan] = field(default_factory=list)
    #: In a team format, one for each team.
    byes: list[Occupant] = field(default_factory=list)

    @property
    def number(self) -> int:
        return self.round.number

    @property
    def begun(self) -> bool:
        return self.round.begun

    @property
    def bye_table(self) -> int | None:
        """Where those who have a bye play three-handed, if they do. No score is kept there."""
        if len(self.byes) == 3 and self.round.stage.settings.three_handed == three_handed.AS_BYE:
            return seating.spare_table(table.number for table in self.tables)
        return None


def whole_plan(tournament: Tournament) -> list[RoundPlan]:
    """Every round begun, then every round planned, in at most five queries.

    A plan is left out if check-in has changed since. `services.planning.plan_seating` makes a new one.
    """
    is_good = tournament.seating_is_printed or tournament.is_planned(tournament.places)
    return begun_rounds(tournament, tournament.begun) + planned_rounds(
        tournament, tournament.upcoming if is_good else []
    )


def begun_rounds(tournament: Tournament, rounds: Sequence[Round]) -> list[RoundPlan]:
    if not rounds:
        return []
    plans = {round_.pk: RoundPlan(round_) for round_ in rounds}
    for table in tables_of(tournament, Q(round__in=list(plans))):
        assert table.game and table.game.round_id
        table.game.round = plans[table.game.round_id].round
        plans[table.game.round_id].tables.append(table)
    add_byes(tournament, plans)
    return list(plans.values())


def add_byes(tournament: Tournament, plans: dict[int, RoundPlan]) -> None:
    """`plans` are rounds that have begun, by their ids."""
    byes = Bye.objects.filter(round__in=list(plans)).select_related("player__merged_into", "team")
    for bye in byes.order_by("pk"):
        entrant = tournament.by_id.get(bye.team_id or bye.player_id or 0)
        who = Entrant(player=bye.player, team=bye.team)
        plans[bye.round_id or 0].byes.append(_occupant(entrant.number if entrant else None, who))


def tables_of(tournament: Tournament, which: Q) -> list[TablePlan]:
    """These games of the event, with whoever sits in each seat now. Two queries."""
    games = Game.objects.filter(which, event=tournament.event)
    sitting: dict[int, list[Occupant]] = defaultdict(list)
    rows = Seat.objects.filter(game__in=games, last_occupant=True).order_by("game", "number")
    for game, player, name, note, merged, new_name, new_note, regular, team, team_name, fill_in in (
        rows.values_list(
            *("game", "player", "player__name", "player__note"),
            *("player__merged_into", "player__merged_into__name", "player__merged_into__note"),
            *("stands_in_for", "team", "team__name", "fill_in"),
        )
    ):  # fmt: skip
        entrant = tournament.by_id.get(team if tournament.first.has_teams else regular or player)
        shown = Player.shown_name(new_name, new_note) if merged else Player.shown_name(name, note)
        number = entrant.number if entrant else None
        sitting[game].append(Occupant(number, shown, merged or player, team, team_name or "", fill_in))
    if any(stage.has_teams for stage in tournament.stages):
        so_far = Game.objects.filter(match=OuterRef("match"), match__length__gt=1, pk__lte=OuterRef("pk"))
        games = games.annotate(nth=Subquery(so_far.values("match").annotate(n=Count("pk")).values("n")))
    return [
        TablePlan(game.table or 0, sitting[game.pk], game, game_number=getattr(game, "nth", 0) or 0)
        for game in games.order_by("table", "pk")
    ]


def planned_rounds(tournament: Tournament, rounds: Sequence[Round]) -> list[RoundPlan]:
    present = tournament.present
    teams = [entrant.team_id for entrant in present.values() if entrant.team_id]
    members = team_members(teams) if teams and rounds else {}
    places = {number: _occupant(number, entrant) for number, entrant in present.items()}

    def place(number: int) -> Occupant:
        return places.get(number) or Occupant(number, "")

    def member(team: Occupant, index: int) -> Occupant:
        players = members.get(team.team_id or 0, [])[index:]
        return team._replace(name=str(players[0]), player_id=players[0].pk) if players else team

    def seats(table: seating.Table) -> list[Occupant]:
        if tournament.first.has_teams:
            return [member(place(number), index) for index in (0, 1) for number in table.seats]
        return [place(number) for number in table.seats]

    return [
        RoundPlan(round_, [TablePlan(t.number, seats(t)) for t in chart.tables], [*map(place, chart.byes)])
        for round_, chart in ((round_, tournament.as_seated(round_.chart)) for round_ in rounds)
    ]


def _occupant(number: int | None, who: Entrant) -> Occupant:
    player_id = who.player.resolved_id if who.player else None
    return Occupant(number, str(who), player_id, who.team_id, str(who.team or ""), who.fill_in)


def current_game(event: Event, table: int) -> Game | None:
    """The game that a table is on, in one query. `services.rounds.open_table` also moves a match on."""
    return next(iter(table_games(event, table)), None)


_IN_ROUNDS = Game.objects.filter(round__isnull=False)
_LATEST_ROUNDS = _IN_ROUNDS.values("round__number").order_by("-round__number").distinct()
_LATEST_FIRST = _IN_ROUNDS.select_related("round").defer("round__plan").order_by("-round__number", "-pk")
_BEGUN_IN_TURN = Round.objects.filter(started_at__isnull=False).exclude(stage__format=formats.KNOCKOUT)


def table_games(event: Event, table: int) -> list[Game]:
    """The game of the table's latest round, after that of the round before if a phone is still scoring it.

    So starting the next round never interrupts a table. Closing the earlier round leaves only the latest.
    """
    latest_two = _LATEST_ROUNDS.filter(event=event, table=table)[:2]
    recent = _LATEST_FIRST.filter(event=event, table=table, round__number__in=latest_two)
    rounds = [list(its)[::-1] for _, its in groupby(recent, lambda game: game.round_id)]
    found = [_game_in_turn(its) for its in rounds[:1]]
    if len(rounds) > 1 and not any(game.entries for game in rounds[0]):
        before = _game_in_turn(rounds[1])
        is_open = before.round and not before.round.closed_at and not before.finished
        if is_open and any(game.entries for game in rounds[1]):
            found.insert(0, before)
    return found


def _game_in_turn(games: list[Game]) -> Game:
    """Of one table's games in one round: the one being scored, or else the next, or else the last."""
    unfinished = [game for game in games if not game.finished]
    return ([game for game in unfinished if game.entries][-1:] or unfinished or games[-1:])[0]


def is_left_over(game: Game) -> bool:
    """Whether a later round has begun. In a knockout that is usual, since its rounds overlap."""
    assert game.round
    return _BEGUN_IN_TURN.filter(stage=game.stage_id, number__gt=game.round.number).exists()
