"""Standings and prizes, for any page that shows them. Such a page links `standings.css`."""

from collections.abc import Sequence
from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString

from games.models import Player, Team
from games.standings import Row, Table, prizes
from games.standings.cells import RowText, explain, lay_out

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
    lines = SafeString("\n".join(_row(table, line, address, line.competitor == mine) for line in text.lines))
    return {"headings": text.headings, "lines": lines, "teams": table.teams, "label": label}


def _row(table: Table, line: RowText, address: str, is_mine: bool) -> str:
    """A template is slow at hundreds of rows. The rank and the cells are our own figures."""
    name = escape(line.name)
    if address:
        name = f'<a href="{address.format(line.competitor)}">{name}</a>'
    if why := " · ".join(filter(None, (table.competitors[line.competitor].players, line.why))):
        name += f"<small>{escape(why)}</small>"
    name += "".join(f'<small class="ruled">{escape(note)}</small>' for note in line.notes)
    start = '<tr class="mine">' if is_mine else "<tr>"
    cells = "</td><td>".join(line.cells)
    return f'{start}<td>{line.rank}</td><th scope="row">{name}</th><td>{cells}</td></tr>'


def profile_address(*, teams: bool) -> str:
    """The address of a team's or a player's page, with {} in place of the id."""
    return (Team if teams else Player)(pk=0).get_absolute_url().replace("0", "{}")


@register.inclusion_tag("standings/prizes.html")
def standings_prizes(table: Table) -> dict[str, Any]:
    return {"prizes": [prize for prize in prizes(table) if prize.winners]}


@register.simple_tag
def standings_explained(table: Table) -> str:
    return " ".join(explain(table))
