"""How much there is to export, and whether it has changed since a file was made."""

import hashlib

from django.conf import settings
from django.db.models import Count, Max, QuerySet, Sum

from games.features.common.queries.periods import Period, club_of
from games.features.files.queries.records import events_in
from games.models import Club, Game


def games_in(period: Period) -> QuerySet[Game]:
    return Game.objects.filter(event__in=events_in(period).order_by())


def has_at_most(period: Period, *, rows: int) -> bool:
    """Whether the period's games and hands, with the club's players, come to no more than this."""
    entries = list(games_in(period).values_list("entries", flat=True)[: rows + 1])
    # Reading a name costs about a tenth as much as writing a row.
    return len(entries) + sum(entries) + club_of(period).players.count() / 10 <= rows


def data_version(period: Period) -> str:
    """This changes with anything that an export of the period shows."""
    club = club_of(period)
    state = [
        settings.VERSION,
        games_in(period).aggregate(Count("pk"), Max("pk"), Sum("version")),
        list(events_in(period).values_list("pk", "version", "name", "date", "season")),
        # Teams, adjustments and settings have no version of their own, but each change to them is logged.
        club.changes.filter(game=None).aggregate(Count("pk"), Max("pk")),
        *(list(rows.order_by("pk").values_list()) for rows in (club.players, club.teams, club.seasons)),
        list(Club.objects.filter(pk=club.pk).values_list()),
    ]
    return hashlib.sha256(repr(state).encode()).hexdigest()
