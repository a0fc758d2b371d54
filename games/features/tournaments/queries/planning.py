"""Working out seating from the night so far. Nothing here writes, so none of it needs the event's lock."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from games import seating
from games.features.tournaments.queries.tournament import Tournament
from games.models import Bye, Game, Round, Seat, Stage, StageOptions

Format = Stage.Format


@dataclass(frozen=True)
class Brief:
    """All that a plan depends on, as plain values. People are entrants' numbers; leavers are negative."""

    format: str
    options: StageOptions
    lot: int
    numbers: list[int]
    fill_ins: list[int]
    pins: dict[int, int]
    apart: list[tuple[int, int]]
    pools: list[list[int]]
    played: list[seating.Round]
    keep: list[seating.Round]
    #: The last round's winning side at each table that has a result.
    winners: dict[int, int | None] = field(default_factory=dict)
    #: Wins (a bye is one, a tie is half) and point difference.
    records: dict[int, tuple[float, int]] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:32]


class Proposal(NamedTuple):
    rounds: list[seating.Round]
    pools: list[list[int]]


class Mover(NamedTuple):
    """Someone whose table or partner changes. A table of None is sitting out."""

    number: int
    name: str
    old_table: int | None
    new_table: int | None
    #: Their partner now or, for a team, its opponents.
    other: str
    is_new: bool


def brief_for(tournament: Tournament, places: int = 0) -> Brief:
    stage = tournament.first
    numbers, fill_ins = tournament.field(places)
    brief = Brief(
        format=stage.format,
        options=stage.settings,
        lot=stage.lot,
        numbers=numbers,
        fill_ins=fill_ins,
        pins=tournament.pins,
        apart=tournament.apart,
        pools=stage.pools if tournament.begun or tournament.holds else [],
        played=_played(tournament),
        # Before play, nobody knows an unprinted plan, so a fresh one may as well be the best there is.
        keep=[r.chart for r in tournament.upcoming] if tournament.begun or tournament.holds else [],
    )
    if stage.follows_results and brief.played:
        _add_results(tournament, brief)
    return brief


def _played(tournament: Tournament) -> list[seating.Round]:
    """The rounds begun, as people really sat, which swaps and fill-ins make differ from the plan."""
    if not tournament.begun:
        return []
    teams, stage = tournament.first.has_teams, tournament.first
    sat: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    seats = Seat.objects.filter(game__stage=stage, from_position=0, number__lt=2 if teams else 4)
    for round_id, table, player, regular, team in seats.order_by("game__table", "number").values_list(
        "game__round", "game__table", "player", "stands_in_for", "team"
    ):
        sat[round_id][table or 0].append(team if teams else regular or player)
    rested: dict[int, list[int]] = defaultdict(list)
    byes = Bye.objects.filter(round__stage=stage).order_by("pk")
    for round_id, player, team in byes.values_list("round", "player", "team"):
        rested[round_id].append(team or player)

    played = []
    for round_ in tournament.begun:
        tables = sat[round_.pk]
        numbers = _numbers(tournament, [*(one for ids in tables.values() for one in ids), *rested[round_.pk]])
        played.append(
            seating.Round(
                tuple(seating.Table(n, tuple(numbers[one] for one in ids)) for n, ids in tables.items()),
                tuple(numbers[one] for one in rested[round_.pk]),
            )
        )
    return played


def _numbers(tournament: Tournament, ids: Sequence[int]) -> dict[int, int]:
    """Whoever took over a leaver's number has their place on the ladder or in the fixtures.

    Not so with rotating partners, where a newcomer has met nobody yet.
    """
    entrants = {one: tournament.by_id.get(one) for one in ids}
    numbers = {one: entrant.number for one, entrant in entrants.items() if entrant and entrant.present}
    inheritable = set() if tournament.first.format == Format.ROTATING else set(tournament.present)
    inheritable -= set(numbers.values())
    for one, entrant in entrants.items():
        if one not in numbers:
            numbers[one] = entrant.number if entrant and entrant.number in inheritable else -one
            inheritable.discard(numbers[one])
    return numbers


def _add_results(tournament: Tournament, brief: Brief) -> None:
    games = Game.objects.filter(stage=tournament.first, disputed=False).exclude(ending="")
    results = {row[:2]: row[2:] for row in games.values_list("round", "table", "winner", "scores")}
    wins: dict[int, float] = defaultdict(float)
    margin: Counter[int] = Counter()
    for round_, chart in zip(tournament.begun, brief.played, strict=True):
        brief.winners.clear()
        for number in chart.byes:
            wins[number] += 1
        for table in chart.tables:
            if (round_.pk, table.number) not in results:
                continue
            winner, scores = results[round_.pk, table.number]
            brief.winners[table.number] = winner
            for seat, number in enumerate(table.seats):
                wins[number] += 0.5 if winner is None else winner == seat % 2
                margin[number] += scores[seat % 2] - scores[1 - seat % 2]
    brief.records.update({number: (wins[number], margin[number]) for number in brief.numbers})


def propose(brief: Brief) -> Proposal:
    """The rounds to come: all of them, or only the next where seating follows results.

    The same brief gives the same answer. It can take 2 seconds. Raises `seating.SeatingError`.
    """
    options, left = brief.options, (brief.options.rounds or 0) - len(brief.played)
    if brief.format == Format.ROUND_ROBIN:
        return _round_robin(brief)
    if brief.format == Format.SWISS:
        return Proposal([_swiss(brief, left)], [])
    if brief.format == Format.MOVE_UP:
        chart = seating.move_up_round(
            brief.numbers,
            played=brief.played,
            winners=brief.winners,
            losers_move_down=options.losers_move_down,
            winners_leave_head=options.winners_leave_head,
            seed=brief.lot,
            fill_ins=brief.fill_ins,
            pins=brief.pins,
            apart=brief.apart,
        )
        return Proposal([chart], [])
    charts = seating.plan_rotation(
        brief.numbers,
        left,
        seed=brief.lot,
        played=brief.played,
        fill_ins=brief.fill_ins,
        pins=brief.pins,
        apart=brief.apart,
        keep=brief.keep[:left],
    )
    return Proposal(list(charts), [])


def _as_team_rounds(charts: Sequence[seating.Round]) -> list[seating.TeamRound]:
    return [
        seating.TeamRound(
            tuple(seating.Pairing(t.number, (t.seats[0], t.seats[1])) for t in r.tables), r.byes
        )
        for r in charts
    ]


def _as_chart(round_: seating.TeamRound) -> seating.Round:
    return seating.Round(tuple(seating.Table(p.table, p.teams) for p in round_.pairings), round_.byes)


def _swiss(brief: Brief, left: int) -> seating.Round:
    missing = [t.number for r in brief.played[-1:] for t in r.tables if t.number not in brief.winners]
    if missing:
        raise seating.SeatingError(f"Table {missing[0]} needs a result before the next round can be seated.")
    drawn = sorted(brief.numbers, key=lambda team: seating.by_lot(brief.lot, team))
    return _as_chart(
        seating.swiss_round(
            sorted(drawn, key=lambda team: brief.records.get(team, (0, 0)), reverse=True),
            scores={team: wins for team, (wins, _) in brief.records.items()},
            played=_as_team_rounds(brief.played),
            pins=brief.pins,
            seed=brief.lot,
            rounds_to_come=left - 1,
        )
    )


def _round_robin(brief: Brief) -> Proposal:
    """Pools stay as they were drawn, and a latecomer joins the smallest."""
    pools = [list(pool) for pool in brief.pools or seating.split_pools(brief.numbers, brief.options.pools)]
    here = set(brief.numbers)
    for number in sorted(here.difference(*pools)):
        min(pools, key=lambda pool: len(here.intersection(pool))).append(number)
    playing = [[number for number in pool if number in here] for pool in pools]
    wanted, played = brief.options.rounds, _as_team_rounds(brief.played)
    if not wanted and max(map(len, playing)) > seating.MAX_ROUNDS:
        raise seating.SeatingError(f"That would take over {seating.MAX_ROUNDS} rounds. Use more pools.")
    left = (wanted or seating.MAX_ROUNDS) - len(played)
    # More rounds than it takes to meet everyone go round a second time.
    for cycles in range(1, seating.all_play_all.MAX_CYCLES + 1):
        rounds = seating.pool_round_robin(
            playing, cycles=cycles, played=played, pins=brief.pins, seed=brief.lot
        )
        if not wanted or len(rounds) >= left:
            break
    return Proposal([_as_chart(round_) for round_ in rounds[:left]], pools)


def changed_cards(old: Sequence[seating.Round], new: Sequence[seating.Round]) -> set[int]:
    """The numbers whose card, which shows each round's table and everyone at it, would read differently."""

    def cards(charts: Sequence[seating.Round]) -> dict[int, list[tuple[int, seating.Table | None]]]:
        lines = defaultdict(list)
        for index, chart in enumerate(charts):
            for table in (*chart.tables, None):
                for number in table.seats if table else chart.byes:
                    lines[number].append((index, table))
        return lines

    before = cards(old)
    return {number for number, lines in cards(new).items() if lines != before[number]}


def movers(tournament: Tournament, old: seating.Round, new: seating.Round) -> list[Mover]:
    """Those present whose table or partner differs between two plans of one round."""

    def name(number: int) -> str:
        return str(tournament.present.get(number) or f"No. {number}")

    known = {*old.seated, *old.byes}
    across = {one: t.seats[seat - len(t.seats) // 2] for t in new.tables for seat, one in enumerate(t.seats)}
    return [
        Mover(
            move.player,
            name(move.player),
            move.old_table,
            move.new_table,
            name(across[move.player]) if move.player in across else "",
            is_new=move.player not in known,
        )
        for move in seating.moves([old], [new])
        if move.player in tournament.present
    ]


def next_movers(tournament: Tournament) -> list[Mover]:
    """Who sits differently next round than they were told when the last one began."""
    if not tournament.upcoming or tournament.upcoming[0].old_plan is None:
        return []
    coming = tournament.upcoming[0]
    return movers(tournament, Round.decode(coming.old_plan), coming.chart)
