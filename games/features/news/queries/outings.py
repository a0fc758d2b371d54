"""When and where to come next: to a night, or to a team's match."""

import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.features.clubs.queries.next_night import coming_nights, how_soon, is_still_on, when
from games.features.common.queries.own_player import own_ids
from games.features.common.queries.strike_outs import is_struck_out
from games.features.leagues.queries.fixtures import fixtures_of, load_states
from games.features.news.queries.own_nights import own_coming_nights
from games.models import Club, Event, Fixture, Player, Season, Team

#: Only matches of today or played early can be decided already, so the first few hold the next one.
_MATCHES_SEARCHED = 4


class Outing(NamedTuple):
    event: Event
    title: str
    address: str
    date: datetime.date
    time: datetime.time | None
    place: str
    #: Whether it is only a league's usual day. No night is made yet, so `event` is the one before.
    is_expected: bool = False

    @property
    def when(self) -> str:
        return when(self.date, self.time)

    @property
    def how_soon(self) -> str:
        return how_soon(self.date, self.time)

    @property
    def as_next(self) -> str:
        """To end a sentence: "next Thursday at 7:00 PM", or "next game tonight"."""
        is_near = self.date <= timezone.localdate() + datetime.timedelta(days=1)
        return f"next {'game ' * is_near}{self.how_soon}"

    @property
    def is_today(self) -> bool:
        return self.date == timezone.localdate()


def night_outing(night: Event) -> Outing:
    """A night of matches has the time and the place that all its matches share."""
    time, place = night.time, night.place
    if night.kind == Event.Kind.FIXTURES:
        matches = list(night.fixtures.filter(postponed=False).values_list("time", "place"))
        times, places = {own or time for own, _ in matches}, {own or place for _, own in matches}
        time = times.pop() if len(times) == 1 else None
        place = places.pop() if len(places) == 1 else ""
    return Outing(night, night.name, night.get_absolute_url(), night.date, time, place)


def _match_outing(match: Fixture) -> Outing:
    night = match.event
    assert match.date is not None
    return Outing(night, str(match), match.get_absolute_url(), match.date, match.start_time, match.venue)


def first_outing(nights: QuerySet[Event]) -> Outing | None:
    night = nights.first()
    return night_outing(night) if night else None


def next_outing(owner: Club | Season, who: Player | Team | None = None) -> Outing | None:
    """The next night or, for `who`, the next that is theirs. Their match stands in place of its night."""
    if who is None:
        return first_outing(coming_nights(owner))
    assert isinstance(owner, Club)
    ids = own_ids(who)
    night = first_outing(own_coming_nights(owner, ids))
    match = _next_match(owner, ids.teams) if ids.teams else None
    if match is None:
        return night
    own = _match_outing(match)
    return night if night and night.date < own.date else own


def _next_match(club: Club, teams: set[int]) -> Fixture | None:
    today = timezone.localdate()
    to_come = fixtures_of().filter(
        Q(match__home__in=teams) | Q(match__away__in=teams),
        Q(postponed=False, event__date__gte=today) | Q(postponed=True, moved_to__gte=today),
        ~is_struck_out(),
        event__in=club.events.filter(is_still_on()),
    )
    dated = sorted(
        (moved_to or date, pk) for moved_to, date, pk in to_come.values_list("moved_to", "event__date", "pk")
    )
    soonest = [pk for _, pk in dated[:_MATCHES_SEARCHED]]
    states = load_states(fixtures_of().filter(pk__in=soonest)) if soonest else []
    undecided = (state.fixture for state in states if not (state.score.decided or state.is_called_off))
    return min(undecided, key=lambda match: soonest.index(match.pk), default=None)
