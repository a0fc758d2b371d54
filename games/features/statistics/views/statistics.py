"""The statistics pages of a club, a season and an event. `?show=` picks the section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.features.common import access
from games.features.common.queries.own_player import own_player
from games.features.common.queries.periods import Period
from games.features.common.views.handling import whole_number
from games.features.statistics.queries.meetings import records_between
from games.features.statistics.queries.ratings import ratings
from games.features.statistics.queries.statistics import (
    Kind,
    Names,
    all_figures,
    has_teams,
    names_in,
    recorded,
)
from games.features.statistics.views import leaders
from games.features.statistics.views.parts import period_query, rating_rows
from games.features.statistics.views.season_race import race_context
from games.models import Club, Event, Season
from games.rules.english import counted
from games.standings.leaders import IN_BIDDING, IN_CALLING, IN_RESULTS, Contests
from games.standings.measures import BIDDING, CALLING, MEASURES, RESULTS, recorded_measures
from games.standings.statistics import best_titles, record_holders

Context = dict[str, Any]

ROWS_A_PAGE = 100
GRID_SIDE = 24
_HOLDERS_SHOWN = 3
#: Each table's columns. It is sorted by the first, which a phone shows without scrolling.
_RESULT_COLUMNS = tuple(dict.fromkeys(("wins", "win_rate", *RESULTS)))
_CALLING_COLUMNS = tuple(
    dict.fromkeys(("net_points_per_call", "calls", "make_rate", "loners_made", *CALLING))
)


@dataclass(frozen=True)
class StatisticsPage:
    request: HttpRequest
    club: Club
    period: Period
    names: Names

    def link(self, pk: int, extra: str = "") -> str:
        """A player's or team's page, if the visitor may open it. A ladder's code opens its players'."""
        is_ladder = isinstance(self.period, Event) and self.period.is_ladder
        if not (self.club.is_readable or (is_ladder and self.names.kind == "player")):
            return ""
        query = "&".join(filter(None, (period_query(self.period), extra)))
        return f"{self.names.url(pk)}{'?' * bool(query)}{query}"

    def named(self, pk: int) -> leaders.Named:
        return self.names[pk], self.link(pk)

    def mine(self) -> int | None:
        """The player whom this phone has picked as its own."""
        own = own_player(self.request, self.club.pk) if self.names.kind == "player" else None
        return own.pk if own else None

    def number(self, name: str) -> int:
        return whole_number(self.request.GET.get(name, "")) or 0

    def by_name(self, pks: Iterable[int]) -> list[int]:
        return sorted(pks, key=lambda pk: (self.names[pk].casefold(), pk))


@require_safe
def club_stats(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk)
    return _show(request, club, club, "club")


@require_safe
def season_stats(request: HttpRequest, pk: int) -> HttpResponse:
    season = access.season(request, pk)
    return _show(request, season.club, season, "season")


@require_safe
def event_stats(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk)
    return _show(request, event.club, event, "event")


def _show(request: HttpRequest, club: Club, period: Period, layout: str) -> HttpResponse:
    show = request.GET.get("show", "results")
    suits_teams = show not in ("race", "ratings", "partners")
    kind: Kind = "team" if suits_teams and request.GET.get("of") == "teams" else "player"
    played = recorded(period)
    absent = {
        "bidding": not played.has_bids,
        "race": not isinstance(period, Season),
        "ratings": isinstance(period, Event),
        "partners": kind == "team",
    }
    sections = {key: section for key, section in _SECTIONS.items() if not absent.get(key)}
    if show not in sections:
        raise Http404
    title, template, build = sections[show]
    # With no caller on record, only counts from paper cards can fill the page of calling.
    if show != "calling" and not played.detailed_hands and not _has_counts(period):
        del sections["calling"]
    context = {
        layout: period,
        "layout": f"common/layout/{layout}.html",
        "period": period,
        "sections": [(key, section[0]) for key, section in sections.items()],
        "show": show,
        "title": title,
        "kind": kind,
        "has_teams": suits_teams and has_teams(period),
        "recorded": played,
        **build(StatisticsPage(request, club, period, names_in(club.pk, kind))),
    }
    return render(request, f"statistics/{template}.html", context)


def _has_counts(period: Period) -> bool:
    return any(own.loners is not None or own.euchres is not None for own in all_figures(period).values())


def _table(page: StatisticsPage, columns: tuple[str, ...], contests: Contests) -> Context:
    """The leaders, and then a row for everyone who has a figure in any of these columns."""
    least, mine = page.number("games"), page.mine()
    figures = {}
    for pk, own in all_figures(page.period, page.names.kind).items():
        if own.record.games >= least and any(MEASURES[key].read(own).value is not None for key in columns):
            figures[pk] = own
    pks = page.by_name(figures)
    figures = {pk: figures[pk] for pk in pks}
    keys = recorded_measures(columns, figures.values())
    asked = page.request.GET.get("sort", "")
    if asked.removeprefix("-") not in (*keys, "name"):
        asked = f"-{keys[0]}" if keys else "name"
    sort = asked.removeprefix("-")
    descending = asked.startswith("-")
    if sort == "name":
        pks = pks[::-1] if descending else pks
    else:
        # Whichever way a column is sorted, an unknown comes last.
        values = {pk: MEASURES[sort].read(figures[pk]).value for pk in pks}
        pks.sort(key=lambda pk: (values[pk] is None, (values[pk] or 0) * (-1 if descending else 1)))

    def heading(key: str, label: str) -> tuple[str, str, str]:
        if key != sort:
            return label, key if key == "name" else f"-{key}", ""
        return (label, key, "descending") if descending else (label, f"-{key}", "ascending")

    shown = Paginator(pks, ROWS_A_PAGE).get_page(page.number("page") or 1)
    rows = []
    for pk in shown:
        cells = [(MEASURES[key].read(figures[pk]), key == sort) for key in keys]
        rows.append((*page.named(pk), pk == mine, cells))
    return {
        "headings": [
            heading("name", page.names.kind.title()),
            *(heading(key, MEASURES[key].label) for key in keys),
        ],
        "rows": rows,
        **(leaders.leaders(contests, figures, page.named) if shown.number == 1 else {}),
        "page": shown,
        "sort": asked,
        "least": least,
    }


def _grid(page: StatisticsPage, *, together: bool) -> Context:
    """One block of the grid. A large club's is cut alphabetically into blocks that a page can hold."""
    everyone = page.by_name(all_figures(page.period, page.names.kind))
    blocks = Paginator(everyone, GRID_SIDE)
    down, across = (blocks.get_page(page.number(name) or 1) for name in ("rows", "columns"))
    records = records_between(page.period, page.names, list(down), list(across))[0 if together else 1]
    if not records and blocks.num_pages == 1:
        return {}
    best = (leaders.best_partnerships if together else leaders.biggest_rivalries)(records, page.named)
    if best and blocks.num_pages > 1:
        best = best._replace(unit="In this part of the grid")

    def cell(pk: int, other: int) -> tuple[str, str, str]:
        record = records.get((pk, other))
        if record is None:
            return "", "", "self" if pk == other else ""
        lean = "ahead" if record.wins > record.losses else "behind" if record.wins < record.losses else ""
        return str(record), page.link(pk, f"show=versus&with={other}"), lean

    return {
        "together": together,
        "podium": best,
        "has_ties": any(record.ties for record in records.values()),
        "columns": [page.names[pk] for pk in across],
        "rows": [
            (page.names[pk], page.link(pk, "show=company"), [cell(pk, other) for other in across])
            for pk in down
        ],
        "blocks": [
            (block.number, f"{page.names[block[0]]} to {page.names[block[-1]]}") for block in blocks if block
        ],
        "down": down.number,
        "across": across.number,
    }


def _records(page: StatisticsPage) -> Context:
    figures = all_figures(page.period, page.names.kind)
    titles = best_titles(has_target=bool(page.club.rules.target))
    records = [
        {
            "title": titles[kind],
            "value": holders[0][1].value,
            "holders": [(page.names[pk], page.link(pk), best) for pk, best in holders[:_HOLDERS_SHOWN]],
            "others": max(len(holders) - _HOLDERS_SHOWN, 0),
        }
        for kind, holders in record_holders(figures).items()
        if kind in titles
    ]
    return {"records": records}


def _ratings(page: StatisticsPage) -> Context:
    rows = rating_rows(ratings(page.period), page.names, page.link)
    shown = Paginator(rows, ROWS_A_PAGE).get_page(page.number("page") or 1)
    entries = (
        leaders.Entry(row.worth, row.players, row.worth, counted(row.rating.games, "game")) for row in rows
    )
    best = leaders.podium("Highest rated", "Points added a game", entries) if shown.number == 1 else None
    return {"page": shown, "podium": best, "mine": page.mine()}


def _race(page: StatisticsPage) -> Context:
    assert isinstance(page.period, Season)
    return race_context(page.period, page.number("follow"))


_SECTIONS: dict[str, tuple[str, str, Callable[[StatisticsPage], Context]]] = {
    "results": ("Results", "table", lambda page: _table(page, _RESULT_COLUMNS, IN_RESULTS)),
    "calling": ("Calling", "table", lambda page: _table(page, _CALLING_COLUMNS, IN_CALLING)),
    "bidding": ("Bidding", "table", lambda page: _table(page, BIDDING, IN_BIDDING)),
    "race": ("The race", "race", _race),
    "partners": ("Partners", "grid", lambda page: _grid(page, together=True)),
    "opponents": ("Opponents", "grid", lambda page: _grid(page, together=False)),
    "records": ("Records", "records", _records),
    "ratings": ("Ratings", "ratings", _ratings),
}
