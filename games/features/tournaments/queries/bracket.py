"""A bracket laid out for drawing."""

from collections import defaultdict
from typing import NamedTuple

from games import seating
from games.features.scoring.queries.knockout import Draw
from games.models import Game, Team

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
