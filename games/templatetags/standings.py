"""Standings and prizes, for any page that shows them. Such a page links `standings.css`."""

from collections.abc import Sequence
from html import escape
from typing import Any

from django import template
from django.utils.safestring import mark_safe

from games.models import Player, Team
from games.standings import Row, Table, prizes
from games.standings.cells import Line, explain, lay_out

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
    layout = lay_out(table, rows, brief=brief)
    address = (Team if table.teams else Player)(pk=0).get_absolute_url().replace("0", "{}") if links else ""
    # A template loop takes several times as long over 400 rows.
    body = "".join([_row(line, address, line.competitor == mine) for line in layout.lines])
    headings = "".join([f'<th scope="col" class="num">{escape(heading)}</th>' for heading in layout.headings])
    return {"headings": mark_safe(headings), "body": mark_safe(body), "teams": table.teams, "label": label}


def _row(line: Line, address: str, is_mine: bool) -> str:
    """Names, reasons and notes are escaped. The rank and the cells are our own figures."""
    name = escape(line.name)
    if address:
        name = f'<a href="{address.format(line.competitor)}">{name}</a>'
    if line.why:
        name += f"<small>{escape(line.why)}</small>"
    for note in line.notes:
        name += f'<small class="ruled">{escape(note)}</small>'
    start = '<tr class="mine">' if is_mine else "<tr>"
    cells = "</td><td>".join(line.cells)
    return f'{start}<td>{line.rank}</td><th scope="row">{name}</th><td>{cells}</td></tr>\n'


@register.inclusion_tag("standings/prizes.html")
def standings_prizes(table: Table) -> dict[str, Any]:
    return {"prizes": prizes(table)}


@register.simple_tag
def standings_explained(table: Table) -> str:
    return " ".join(explain(table))
