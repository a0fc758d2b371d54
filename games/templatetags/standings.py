"""Standings and prizes, for any page that shows them. Such a page links `standings.css`."""

from collections.abc import Sequence
from html import escape
from typing import Any

from django import template

from games.models import Player, Team
from games.standings import Row, Table, prizes
from games.standings.cells import explain, lay_out

register = template.Library()


@register.inclusion_tag("standings/table.html")
def standings_table(
    table: Table,
    *,
    rows: Sequence[Row] | None = None,
    brief: bool = False,
    links: bool = False,
    mine: int | None = None,
    label: str = "Standings",
) -> dict[str, Any]:
    """`rows` is one page of the table's, `links` leads each name to its page, and `mine` marks one row."""
    text = lay_out(table, rows, brief=brief)
    address = profile_address(teams=table.teams) if links else ""
    # Escaping here is several times quicker than in the template. The rank and the cells are our own figures.
    lines = [
        (
            line.rank,
            escape(line.name),
            address.format(line.competitor),
            escape(" · ".join(filter(None, (table.competitors[line.competitor].players, line.why)))),
            [escape(note) for note in line.notes],
            line.cells,
            line.competitor == mine,
        )
        for line in text.lines
    ]
    return {"headings": text.headings, "lines": lines, "teams": table.teams, "label": label}


def profile_address(*, teams: bool) -> str:
    """The address of a team's or a player's page, with {} in place of the id."""
    return (Team if teams else Player)(pk=0).get_absolute_url().replace("0", "{}")


@register.inclusion_tag("standings/prizes.html")
def standings_prizes(table: Table) -> dict[str, Any]:
    return {"prizes": [prize for prize in prizes(table) if prize.winners]}


@register.simple_tag
def standings_explained(table: Table) -> str:
    return " ".join(explain(table))
