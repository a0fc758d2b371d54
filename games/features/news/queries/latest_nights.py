"""The last night that a club or a season played, and who won it."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.features.clubs.queries.nights import is_current
from games.features.common.queries.caching import cached_under
from games.features.common.queries.doubts import MayBeUnsettled
from games.features.leagues.queries.event_text import fixture_line
from games.features.leagues.queries.fixtures import FixtureState, fixtures_of, load_states
from games.features.news.queries.leaders import Ranking, placed_in, top_of
from games.features.scoring.queries.unsettled import Unsettled, unsettled
from games.features.standings.queries.tables import final_table
from games.models import Club, Event, Game, NightTotal, Season
from games.rules.words import score_text

_WINNERS = 3
_MATCHES = 6
_LONGEST_ON_A_STEP = 12
_LETTERS_ACROSS = 28

#: This is slow to build, so it is built once and then narrowed.
_NIGHTS: QuerySet[Any] = (
    Event.objects.alias(
        has_finished_games=Exists(Game.objects.filter(event=OuterRef("pk"), removal=None, ending__gt=""))
    )
    .annotate(
        has_totals=Exists(NightTotal.objects.live().filter(event=OuterRef("pk"))),
        # Without the mark, `unsettled` builds its long query even for a night that has no doubts.
        may_be_unsettled=MayBeUnsettled(Event),
    )
    .select_related("season")
    .order_by("-date", "-pk")
)


class MatchLine(NamedTuple):
    address: str
    #: The winners come first.
    first: str
    score: str = ""
    second: str = ""
    is_won: bool = False


class NightResult(NamedTuple):
    night: Event
    unsettled: Sequence[Unsettled]
    winners: Ranking | None = None
    #: What the winners' figures are, such as "Points".
    figure_name: str = ""
    matches: Sequence[MatchLine] = ()
    more_matches: int = 0
    #: Whether a tie for a prize is still to be broken.
    is_undecided: bool = False

    @property
    def is_last_night(self) -> bool:
        return (timezone.localdate() - self.night.date).days == 1

    @property
    def fits_a_podium(self) -> bool:
        """Whether there are just three winners, whose names can stand side by side on a phone."""
        if not self.winners or self.winners.also_level or len(self.winners.lines) != _WINNERS:
            return False
        widths = [max(map(len, line.name.split()), default=0) for line in self.winners.lines]
        return max(widths) <= _LONGEST_ON_A_STEP and sum(widths) <= _LETTERS_ACROSS

    @property
    def is_final(self) -> bool:
        return not (self.unsettled or self.is_undecided)


def played_nights(club: Club) -> QuerySet[Any]:
    """The nights that have a result and are not still on, latest first. Each has `has_totals`."""
    return _NIGHTS.filter(_is_played(), club=club)


def _is_played() -> Q:
    is_past = Q(date__lte=timezone.localdate(), extra="") & ~is_current()
    is_a_night = ~Q(kind=Event.Kind.LADDER) & ~Q(state=Event.State.CANCELED)
    return is_past & is_a_night & (Q(has_totals=True) | Q(has_finished_games=True))


class LatestNights(NamedTuple):
    of_club: Event | None
    #: By the season's id.
    of_season: dict[int, Event | None]
    #: How many the club has played in all.
    played: int
    #: By the season's id, the dates on which it played, in order.
    dates: dict[int, list[datetime.date]]
    #: By the season's id, the dates of its canceled nights, both past and to come.
    canceled: dict[int, set[datetime.date]]


def latest_nights(club: Club, seasons: Sequence[Season]) -> LatestNights:
    """The last of the club's `played_nights`, and of each of these seasons'. Only those are read whole."""
    nights = _NIGHTS.filter(_is_played() | Q(state=Event.State.CANCELED), club=club)
    rows = nights.values_list("season", "pk", "date", "state")
    listed, canceled = [], defaultdict(set)
    for season_id, night_id, date, state in rows:
        if state == Event.State.CANCELED:
            canceled[season_id].add(date)
        else:
            listed.append((season_id, night_id, date))
    if not listed:
        return LatestNights(None, {}, 0, {}, {})
    _, latest, _ = listed[0]
    last_in, dates = {}, defaultdict(list)
    for season_id, night_id, date in reversed(listed):
        last_in[season_id] = night_id
        dates[season_id].append(date)
    wanted = {season.pk: last_in[season.pk] for season in seasons if season.pk in last_in}
    read = _NIGHTS.in_bulk([latest, *wanted.values()])
    for night in read.values():
        night.club = club
    of_season = {season: read.get(night) for season, night in wanted.items()}
    return LatestNights(read.get(latest), of_season, len(listed), dates, canceled)


def night_result(night: Event, stamp: object) -> NightResult | None:
    """`stamp` is the `club_stamp`."""
    if night.kind == Event.Kind.FIXTURES:
        # Each division has a night of its own on that date.
        that_day = fixtures_of().filter(event__season=night.season_id, event__date=night.date)
        states = load_states(that_day if night.season_id else fixtures_of().filter(event=night))
        states.sort(key=lambda state: not state.score.played)
        matches = [_match_line(state) for state in states[:_MATCHES]]
        return NightResult(night, unsettled(night), matches=matches, more_matches=len(states) - len(matches))
    # The version was read with the night's settings, so it is in step with them.
    key = night.uid, night.version, stamp
    won = cached_under(night, "winners", key, partial(_winners, night))
    if won is None:
        return None
    winners, figure_name, is_undecided = won
    return NightResult(night, unsettled(night), winners, figure_name, is_undecided=is_undecided)


def _winners(night: Event) -> tuple[Ranking, str, bool] | None:
    """The top three, the name of their figure, and whether a tie is still to be broken."""
    table = final_table(night)
    lines, figure_name = placed_in(table, [row for row in table.rows if row.rank and row.rank <= _WINNERS])
    if not lines:
        return None
    return top_of(lines, _WINNERS), figure_name, bool(table.undecided)


def _match_line(state: FixtureState) -> MatchLine:
    address, (home, away) = state.fixture.get_absolute_url(), state.fixture.teams
    if state.is_called_off or state.forfeited_by or not state.score.decided:
        return MatchLine(address, fixture_line(state))
    if state.winner == away:
        return MatchLine(address, str(away), score_text(state.score.figures[::-1]), str(home), is_won=True)
    return MatchLine(address, str(home), score_text(state.score.figures), str(away), state.winner == home)
