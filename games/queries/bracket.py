"""A bracket laid out for drawing, and who goes through to one."""

from collections import defaultdict
from typing import NamedTuple

from games import seating
from games.models import Entrant, Game, Team
from games.queries.knockout import Draw
from games.queries.standings import event_table
from games.queries.tournament import Tournament

_SECTIONS = {"winners": "Winners' side", "losers": "Losers' side", "final": "The final"}


class Line(NamedTuple):
    """One team of a match, or where it will come from."""

    name: str
    seed: int | None
    scores: list[int]
    won: bool


class Box(NamedTuple):
    #: Matches are numbered in the order of play.
    number: int
    lines: list[Line]
    games: list[Game]
    if_needed: bool


class Column(NamedTuple):
    label: str
    #: None is the gap that a bye leaves.
    boxes: list[Box | None]
    #: Whether its matches feed the next column's two by two.
    joins: bool


def bracket_sections(draw: Draw) -> list[tuple[str, list[Column]]]:
    """One query."""
    names = dict(Team.objects.filter(pk__in=draw.seeds).values_list("pk", "name"))
    numbers = {match.code: number for number, match in enumerate(draw.bracket.matches, 1)}

    def box(match: seating.BracketMatch) -> Box:
        tally = draw.tallies.get(match.code)
        lines = [
            Line(
                names[team],
                draw.seeds.index(team) + 1,
                tally.scores.get(team, []) if tally else [],
                team == match.winner,
            )
            if team
            else Line(f"{source.kind.capitalize()} of match {numbers[source.match]}", None, [], won=False)
            for team, source in zip(match.teams, match.sources, strict=True)
        ]
        return Box(numbers[match.code], lines, tally.games if tally else [], match.if_needed)

    sections = []
    for section, title in _SECTIONS.items():
        columns: dict[int, dict[int, seating.BracketMatch]] = defaultdict(dict)
        for match in (match for match in draw.bracket.matches if match.section == section):
            columns[match.column][match.row] = match
        ordered = [(next(iter(rows.values())), rows) for _, rows in sorted(columns.items())]
        drawn = [
            Column(
                first.label,
                [box(rows[row]) if row in rows else None for row in range(first.rows)],
                joins=any(2 * later.rows == first.rows for later, _ in ordered[index + 1 : index + 2]),
            )
            for index, (first, rows) in enumerate(ordered)
        ]
        if drawn:
            sections.append((title, drawn))
    return sections


def pools_in_order(tournament: Tournament) -> list[list[tuple[int, Entrant]]]:
    """Each pool's entrants with their ranks in it, best first. Without pools, everyone is one pool."""
    stage, found = tournament.first, []
    for numbers in stage.pools if len(stage.pools) > 1 else [list(tournament.present)]:
        here = (tournament.present[number] for number in numbers if number in tournament.present)
        ids = {entrant.who.pk: entrant for entrant in here if not entrant.fill_in}
        among = list(ids) if len(stage.pools) > 1 else None
        table = event_table(tournament.event, stage=stage, among=among, teams=stage.has_teams)
        ranked: list[tuple[int, Entrant]] = []
        for level in table.order():
            rank = len(ranked) + 1
            ranked += [(rank, ids.pop(one)) for one in level if one in ids]
        found.append(ranked + [(len(ranked) + 1, entrant) for entrant in ids.values()])
    return found


def order_of_merit(tournament: Tournament) -> list[tuple[int, Entrant]]:
    """Those still here with their ranks, for a knockout's cut. Every pool's winner precedes any runner-up."""
    pools = pools_in_order(tournament)
    if len(pools) == 1:
        return pools[0]
    table = event_table(tournament.event, stage=tournament.first, teams=True)
    overall = {one: index for index, level in enumerate(table.order()) for one in level}
    keyed = [((rank, overall.get(e.who.pk, len(overall))), e) for pool in pools for rank, e in pool]
    keys = sorted(key for key, _ in keyed)
    return sorted(((keys.index(key) + 1, entrant) for key, entrant in keyed), key=lambda row: row[0])
