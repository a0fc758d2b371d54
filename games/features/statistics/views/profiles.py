"""A player's or a team's own pages. `?season=` or `?event=` narrows them, and `?show=` picks the section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from heapq import nlargest, nsmallest
from typing import Any, TypeVar

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from games.features.common import access
from games.features.common.queries.caching import GameVersion
from games.features.common.queries.periods import Period
from games.features.common.queries.publication import once_if_publishing, published_club
from games.features.common.views.handling import is_htmx, whole_number
from games.features.statistics.queries.history import History, games_played, history_of
from games.features.statistics.queries.meetings import (
    ResultLine,
    line_ups,
    partners_and_opponents,
    records_between,
    result_lines,
)
from games.features.statistics.queries.night_totals import own_totals, whose_totals
from games.features.statistics.queries.ratings import ratings
from games.features.statistics.queries.standing import (
    ladder_standing,
    latest_standing,
    season_standing,
    seasons_of,
)
from games.features.statistics.queries.statistics import Kind, Names, names_in, played_seats, results_of
from games.features.statistics.queries.year import latest_year
from games.features.statistics.views.own_season import standing_context
from games.features.statistics.views.parts import period_query, rating_rows
from games.models import Club, Event, Player, Season, Seat, Team
from games.rules.regions import short_date
from games.rules.sheet import SIGNS
from games.standings.bidding import BID_NAMES, has_bid
from games.standings.charts import bar_chart
from games.standings.measures import (
    BIDDING,
    CALLING,
    MEASURES,
    RESULTS,
    SEATS,
    TRUMPS,
    Reading,
    recorded_measures,
    share,
    signed,
)
from games.standings.statistics import Best, Figures, Rate, Record, Result, best_titles, summarize

T = TypeVar("T")
Context = dict[str, Any]

GAMES_A_PAGE = 50
#: With more games than this, the best partners are slow to find, so they load after the other figures.
LONG_HISTORY = 400
_COMPANY_SHOWN = 3
#: The sections that keep to their period, which are all that a private club's ladder code opens.
_ON_ONE_LADDER = ("summary", "figures", "games", "company", "best", "versus")
_OWN_RESULTS = (
    "wins",
    "win_rate",
    "streak",
    "points_for",
    "points_against",
    "margin_per_game",
    "points_per_game",
)
_SEAT_NAMES = {
    "1": "Left of the dealer",
    "2": "Second",
    "3": "Third",
    "4": "Fourth",
    "5": "Fifth",
    "0": "Dealer",
}


@dataclass
class Profile:
    request: HttpRequest
    club: Club
    subject: Player | Team
    kind: Kind
    period: Period

    @property
    def pk(self) -> int:
        return self.subject.pk

    @cached_property
    def names(self) -> Names:
        return names_in(self.club.pk, self.kind)

    @cached_property
    def seasons(self) -> list[Season]:
        return self._shared("seasons", partial(seasons_of, self.club, self.subject))

    @cached_property
    def games(self) -> list[GameVersion]:
        return games_played(self.period, self.names, self.pk)

    @cached_property
    def game_ids(self) -> list[int]:
        # Here and below: a publication reads every result anyway, for the list of games.
        if published_club():
            return list(dict.fromkeys(result.game_id for result in self.results))
        return [game[0] for game in self.games]

    def has_ever_played_a_game(self) -> bool:
        if published_club() and self.results:
            return True
        period = self.club if self.club.is_readable else self.period
        return played_seats(period, self.kind, self.names.with_aliases(self.pk)).exists()

    @cached_property
    def results(self) -> list[Result]:
        return self._shared("results", partial(results_of, self.period, self.names, self.pk))

    def history(self) -> History:
        if not published_club():
            return history_of(self.period, self.names, self.pk, self.games)
        history = History()
        history.add(self.results)
        return history

    def _shared(self, name: str, work: Callable[[], T]) -> T:
        """Each section of a published profile would read the same games again."""
        return once_if_publishing((name, self.period, self.kind, self.pk), work)

    @cached_property
    def players(self) -> Names:
        return self.names if self.names.kind == "player" else names_in(self.club.pk, "player")

    @cached_property
    def query(self) -> str:
        """The start of a query string that stays in this period."""
        return f"?{period_query(self.period)}&".replace("?&", "?")

    def player_link(self, pk: int) -> str:
        return self.players.url(pk) + self.query[:-1]

    def lines(self, results: list[Result]) -> list[ResultLine]:
        return result_lines(results, self.players, self.names if self.names.kind == "team" else None)

    def company(self) -> list[list[tuple[str, int, Record]]]:
        """The partners, then the opponents, each as a name, an id and the record with or against them."""
        met = self._shared("company", partial(partners_and_opponents, self.game_ids, self.names, self.pk))
        return [
            sorted((self.names[other], other, record) for (_, other), record in records.items())
            for records in met
        ]


@require_safe
def player(request: HttpRequest, pk: int) -> HttpResponse:
    if event := whole_number(request.GET.get("event", "")):
        found = access.player_on_ladder(request, pk, event)
    else:
        found = access.player(request, pk)
    if found.merged_into_id:
        return redirect(f"{found.get_absolute_url()}?{request.GET.urlencode()}".removesuffix("?"))
    return _show(request, found, "player")


@require_safe
def team(request: HttpRequest, pk: int) -> HttpResponse:
    return _show(request, access.team(request, pk), "team")


def _show(request: HttpRequest, subject: Player | Team, kind: Kind) -> HttpResponse:
    club, show = subject.club, request.GET.get("show", "summary")
    if club is None or show not in _SECTIONS:
        raise Http404
    profile = Profile(request, club, subject, kind, _period(request, club))
    if show == "summary" and isinstance(profile.period, Event) and not profile.period.is_ladder:
        # The summary is of many nights.
        show = "figures"
    if not club.is_readable and show not in _ON_ONE_LADDER:
        raise Http404
    context = {
        "club": club,
        "subject": subject,
        "kind": kind,
        "show": show,
        "period": None if profile.period is club else profile.period,
        "query": profile.query,
        "seasons": once_if_publishing(("seasons", club), lambda: club.seasons.order_by("-pk"))
        if club.is_readable
        else [],
        **_SECTIONS[show](profile),
    }
    part = "#part" if show in ("rating", "best", "news") and is_htmx(request) else ""
    return render(request, f"statistics/profile_{show}.html{part}", context)


def _period(request: HttpRequest, club: Club) -> Period:
    if event := request.GET.get("event"):
        return access.part(club.events.all(), whole_number(event) or 0)
    if season := request.GET.get("season"):
        return access.part(club.seasons.all(), whole_number(season) or 0)
    return club


def _summary(profile: Profile) -> Context:
    if isinstance(profile.period, Event):
        return _ladder_summary(profile.period, profile.subject)
    if isinstance(profile.period, Season):
        standing = season_standing(profile.period, profile.subject)
    else:
        standing = latest_standing(profile.club, profile.subject, profile.seasons)
    context = standing_context(standing) if standing else {}
    context["seasons"] = profile.seasons
    context["last_closed"] = next((season for season in profile.seasons if season.closed_at), None)
    # An opening balance can count games that are not on record.
    has_games = standing and standing.row.totals.games and not standing.row.totals.opening_balances
    return context | {"has_no_games": not (has_games or profile.has_ever_played_a_game())}


def _ladder_summary(ladder: Event, who: Player | Team) -> Context:
    """It has nothing from outside the ladder, whose code may be all that the visitor holds."""
    standing = ladder_standing(ladder, who) if isinstance(who, Player) else None
    return {"seasons": []} | (standing_context(standing) if standing else {})


def _year(profile: Profile) -> Context:
    """The period's season, or else the latest that has closed."""
    seasons = [profile.period] if isinstance(profile.period, Season) else profile.seasons
    year = latest_year(seasons, profile.subject)
    return {"year": year, "has_no_games": not profile.has_ever_played_a_game()}


def _figures(profile: Profile) -> Context:
    if not profile.game_ids:
        return {"totals": own_totals(whose_totals(profile.period, profile.names, profile.pk))}
    history = profile.history()
    own, recent = history.figures, history.latest
    lines = profile.lines(recent)
    context: dict[str, Any] = {
        "own": own,
        "winner_only": history.winner_only,
        "results": _known(own, _OWN_RESULTS),
        "calling": _known(own, CALLING),
        "chart": bar_chart([short_date(r.date) for r in recent], [r.margin for r in recent]),
        "form": [
            (
                short_date(line.date, year=True),
                str(line.game_id),
                line.outcome,
                line.score,
                "" if r.no_score else signed(r.margin),
            )
            for line, r in zip(lines[::-1], recent[::-1], strict=True)
        ],
        "has_margins": not all(result.no_score for result in recent),
        "form_record": summarize(recent).record,
        "bests": _bests(own, profile.club),
        "splits": _splits(own),
        "long_history": len(profile.game_ids) > LONG_HISTORY,
    }
    if has_bid(own):
        context["bidding"] = _known(own, BIDDING)
    if not context["long_history"]:
        context |= _best_company(profile)
    if profile.names.kind == "team":
        sat = line_ups(profile.period, profile.players, profile.pk)
        rows = [(profile.players[pk], profile.player_link(pk), record) for pk, record in sat.items()]
        context["line_up"] = sorted(rows, key=lambda row: (-row[2].games, row[0]))
    return context


def _bests(own: Figures, club: Club) -> list[tuple[str, Best]]:
    titles = best_titles(has_target=bool(club.rules.target))
    return [(title, own.bests[key]) for key, title in titles.items() if key in own.bests]


def _known(own: Figures, keys: Iterable[str]) -> list[tuple[str, Reading]]:
    """The label and reading of each of these figures that was recorded."""
    return [(MEASURES[key].label, MEASURES[key].read(own)) for key in recorded_measures(keys, [own])]


def _best_company(profile: Profile) -> Context:
    partners, opponents = profile.company()
    return {
        "partners": nlargest(_COMPANY_SHOWN, partners, key=lambda row: row[2].strength),
        "opponents": nsmallest(_COMPANY_SHOWN, opponents, key=lambda row: row[2].strength),
    }


def _splits(own: Figures) -> list[tuple[str, list[tuple[str, str, Reading]]]]:
    """Calls by bid, by seat and by trump, as far as those were recorded."""
    seats = {seat: _SEAT_NAMES[seat] for seat in SEATS}
    trumps = {key: f"{SIGNS.get(key, '')} {name.capitalize()}".lstrip() for key, name in TRUMPS.items()}
    splits = []
    for what, labels, always in (("bid", BID_NAMES, ""), ("seat", seats, "1230"), ("trump", trumps, "CDHS")):
        if own.calls_by.keys().isdisjoint(labels):
            continue
        rows = []
        for key, label in labels.items():
            calls, made = own.calls_by.get(key, (0, 0))
            if calls or key in always:
                rows.append((label, f"{calls:,}", share(Rate(made, calls))))
        splits.append((what, rows))
    return splits


def _paged(profile: Profile, results: list[Result]) -> Context:
    number = whole_number(profile.request.GET.get("page", "")) or 1
    page = Paginator(results[::-1], GAMES_A_PAGE).get_page(number)
    return {"page": page, "lines": profile.lines(list(page))}


def _games(profile: Profile) -> Context:
    return {
        "totals": own_totals(whose_totals(profile.period, profile.names, profile.pk)),
        "has_no_games": not (profile.results or profile.has_ever_played_a_game()),
        **_paged(profile, profile.results),
    }


def _company(profile: Profile) -> Context:
    rows: dict[tuple[str, int], list[Record | None]] = {}
    for column, records in enumerate(profile.company()):
        for name, pk, record in records:
            rows.setdefault((name, pk), [None, None])[column] = record
    ordered = sorted(rows, key=lambda row: (row[0].casefold(), row[1]))
    return {
        "rows": [(name, str(pk), *rows[name, pk]) for name, pk in ordered],
        "has_partners": any(together for together, _ in rows.values()),
    }


def _versus(profile: Profile) -> Context:
    names, period = profile.names, profile.period
    known = set(names.shown)
    if not profile.club.is_readable:
        seated = Seat.objects.filter(game__event=period.pk).values_list("player", flat=True).distinct()
        known = {names.resolve(pk) for pk in seated}
    others = sorted(
        ((pk, name) for pk, name in names.shown.items() if pk in known and pk != profile.pk),
        key=lambda row: row[1].casefold(),
    )
    asked = profile.request.GET.get("with", "")
    other = names.resolve(whole_number(asked) or 0)
    if not asked or other == profile.pk:
        return {"others": others}
    if other not in known:
        raise Http404
    together, against = records_between(period, names, [profile.pk], [other])
    theirs = results_of(period, names, other)
    shared = {result.game_id for result in theirs if result.last_occupant}
    both = [summarize(profile.results), summarize(theirs)]
    keys = RESULTS + CALLING + (BIDDING if any(map(has_bid, both)) else ())
    met = [("As opponents", against.get((profile.pk, other)))]
    if profile.kind == "player":
        met.append(("As partners", together.get((profile.pk, other))))
    return {
        "others": others,
        "other": {"pk": other, "name": names[other], "url": names.url(other) + profile.query[:-1]},
        "met": met,
        "compared": [
            (MEASURES[key].label, [MEASURES[key].read(own) for own in both])
            for key in recorded_measures(keys, both)
        ],
        **_paged(profile, [r for r in profile.results if r.game_id in shared and r.last_occupant]),
    }


def _rating(profile: Profile) -> Context:
    """The rating loads after the other figures, because a new result means rating everyone again."""
    # One night says next to nothing about skill, so an event's page shows the rating for all time.
    period = profile.club if isinstance(profile.period, Event) else profile.period
    pks = {profile.pk}
    if profile.names.kind == "team":
        pks = set(line_ups(period, profile.players, profile.pk))
    everyone = rating_rows(ratings(period), profile.players, profile.player_link)
    return {
        "rated": [row for row in everyone if pks.intersection(row.rating.players)],
        "rated_in": period,
        "all_time": period is profile.club,
    }


_SECTIONS: dict[str, Callable[[Profile], Context]] = {
    "summary": _summary,
    "year": _year,
    "figures": _figures,
    "games": _games,
    "company": _company,
    "best": _best_company,
    "versus": _versus,
    "rating": _rating,
    "news": lambda _: {},
}
