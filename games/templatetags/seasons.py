"""A season's table, for any page that shows one. Such a page links `standings.css` and `seasons.css`."""

import datetime
from html import escape
from typing import Any

from django import template
from django.urls import reverse
from django.utils.safestring import mark_safe

from games.features.leagues.queries.seasons import SeasonTable
from games.models import Season
from games.rules.english import short_date
from games.standings import CRITERIA
from games.standings.cells import BARE_NIGHTS
from games.standings.criteria import number
from games.standings.season import Line

register = template.Library()


@register.inclusion_tag("leagues/seasons/rows.html")
def season_rows(
    table: SeasonTable,
    season: Season,
    *,
    brief: bool = False,
    until: datetime.date | None = None,
    mine: int | None = None,
) -> dict[str, Any]:
    """`brief` leaves out the nights, and every link, for those who may not be able to follow one."""
    games = reverse("season-games", args=[season.pk]) + (f"?until={until}&amp;" if until else "?")
    rows = _Rows(table, "" if brief else games, mine, closed=bool(season.closed_at))
    below = [line for line in table.lines if line.needs]
    nights = "".join(
        f'<th scope="col" class="num"><a href="{games}event={night.pk}" title="{escape(night.name)}">'
        f"{short_date(night.date)}</a></th>"
        for night in (() if brief else table.nights)
    )
    # A template loop takes several times as long over hundreds of cells.
    return {
        "table": table,
        "has_ties": rows.has_ties,
        "has_forfeits": rows.has_forfeits,
        "nights": mark_safe(nights),
        "above": mark_safe("".join([rows.row(line) for line in table.lines if not line.needs])),
        "below": mark_safe("".join([rows.row(line) for line in below])),
        "width": 6 + rows.has_ties + rows.has_forfeits + (0 if brief else len(table.nights)),
    }


class _Rows:
    """Names and tie-breaks are escaped. All else is our own figures and addresses."""

    def __init__(self, table: SeasonTable, games: str, mine: int | None, *, closed: bool) -> None:
        self.table, self.games, self.mine, self.closed = table, games, mine, closed
        self.kind = "team" if table.teams else "player"
        self.has_ties = any(line.row.totals.ties for line in table.lines)
        self.has_forfeits = any(line.row.totals.forfeit_wins for line in table.lines)

    def row(self, line: Line) -> str:
        row, t = line.row, line.row.totals
        theirs = f"{self.games}{self.kind}={row.competitor}"
        figures = [(_figure(row.figure), ""), (line.attended, "")]
        won, lost = ("–", "–") if t.bare_nights and not t.games else (t.wins, t.losses)
        figures += [(won, "&amp;result=won"), (lost, "&amp;result=lost")]
        figures += [(t.ties, "&amp;result=tied")] * self.has_ties
        figures += [(t.forfeit_wins, "&amp;result=awarded")] * self.has_forfeits
        if self.games:
            cells = [f'<a href="{theirs}{narrowed}">{figure}</a>' for figure, narrowed in figures]
            cells += [
                self.night(line, i, f"{theirs}&amp;event={n.pk}") for i, n in enumerate(self.table.nights)
            ]
        else:
            cells = [str(figure) for figure, _ in figures]
        rank = "–" if row.rank is None else f"{row.rank}=" if row.tied else row.rank
        start = '<tr class="mine">' if row.competitor == self.mine else "<tr>"
        return (
            f'{start}<td>{rank}{_movement(line)}</td><th scope="row">{self.name(line)}</th>'
            f"<td>{'</td><td>'.join(cells)}</td></tr>\n"
        )

    def name(self, line: Line) -> str:
        one = line.row.competitor
        name = escape(self.table.competitors[one].name)
        if self.games:
            name = f'<a href="/{self.kind}s/{one}/">{name}</a>'
        if line.needs:
            nights = f"night{'s' * (line.needs > 1)}"
            short = f"{line.needs} {nights} short" if self.closed else f"Needs {line.needs} more {nights}"
            name += f"<small>{short}</small>"
        if line.row.why:
            name += f"<small>{escape(line.row.why)}</small>"
        if line.row.override:
            name += (
                f'<small class="ruled">Rank set by the organiser: {escape(line.row.override.reason)}</small>'
            )
        if line.row.totals.adjustment_points or line.row.totals.adjustment_wins:
            name += '<small class="ruled">Adjusted by an organiser</small>'
        return name

    @staticmethod
    def night(line: Line, index: int, address: str) -> str:
        cell = line.cells.get(index)
        if cell is None:
            return "–"
        if cell.dropped:
            return (
                f'<a href="{address}"><s>({_figure(cell.figure)})</s><span class="unseen"> dropped</span></a>'
            )
        return f'<a href="{address}">{_figure(cell.figure)}</a>'


def _figure(figure: float | None) -> str:
    return "–" if figure is None else number(figure)


def _movement(line: Line) -> str:
    if not (moved := line.moved):
        return ' <span class="moved new">new</span>' * line.is_new
    word, arrow = ("up", "▲") if moved > 0 else ("down", "▼")
    return (
        f' <span class="moved {word}"><span aria-hidden="true">{arrow}</span>'
        f'<span class="unseen">{word} </span>{abs(moved)}</span>'
    )


@register.simple_tag
def season_explained(table: SeasonTable) -> str:
    said = table.scoring.sentences()
    if tie_breaks := table.tie_breaks:
        said.append(f"Ties go by {', then '.join(CRITERIA[key].label.lower() for key in tie_breaks)}.")
    said.append("Those who are level share a rank (=).")
    if not table.teams and table.options.substitute == "regular":
        said.append("A substitute’s results go to the regular.")
    if any(line.row.totals.bare_nights for line in table.lines):
        said.append(BARE_NIGHTS)
    return " ".join(said)
