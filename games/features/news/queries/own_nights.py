"""The nights that a player has played, and those to come that are for them."""

from django.db.models import Q, QuerySet

from games.features.clubs.queries.next_night import coming_nights
from games.features.common.queries.own_player import OwnIds
from games.models import Club, Entrant, Event, NightTotal, Season, Seat


def nights_played(club: Club, who: OwnIds) -> QuerySet[Event]:
    seats = Seat.objects.filter(player__in=who.players, counted=True)
    totals = NightTotal.objects.live().filter(player__in=who.players)
    return club.events.filter(Q(pk__in=seats.values("game__event")) | Q(pk__in=totals.values("event")))


def own_seasons(club: Club, who: OwnIds) -> set[int]:
    """The open seasons that list their team, that they have played in, or that follow one they played in."""
    played = set(nights_played(club, who).exclude(season=None).values_list("season", flat=True))
    is_theirs = Q(pk__in=played) | Q(previous__in=played)
    if who.teams:
        is_theirs |= Q(pk__in=Season.teams.through.objects.filter(team__in=who.teams).values("season"))
    return set(club.seasons.filter(is_theirs, closed_at=None).values_list("pk", flat=True))


def own_coming_nights(club: Club, who: OwnIds) -> QuerySet[Event]:
    """The club's coming nights, without those of the leagues that they are not in.

    Somebody who is in no open season may come to any. A team's night of matches is left out, because
    its own match stands in that night's place.
    """
    nights = coming_nights(club)
    if who.teams:
        nights = nights.exclude(kind=Event.Kind.FIXTURES, season__teams__in=who.teams)
    if not (seasons := own_seasons(club, who)):
        return nights
    entrants = Entrant.objects.filter(Q(team__in=who.teams) | Q(player__in=who.players), present=True)
    return nights.filter(Q(season__in=seasons) | Q(season=None) | Q(pk__in=entrants.values("event")))
