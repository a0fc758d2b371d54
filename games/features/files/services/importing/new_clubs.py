"""A club that the command makes for an import goes again if the import adds nothing to it."""

from datetime import timedelta

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from games.features.clubs.services.clubs import create_club
from games.features.common.services.base import log
from games.models import Actor, Change, Club


def club_for_import(name: str) -> Club:
    club = create_club(actor=Actor(), name=name)
    log(Actor(), "club.for-import", club)
    return club


def delete_if_empty(clubs: QuerySet[Club]) -> None:
    empty = clubs.filter(imports=None, events=None, players=None, seasons=None)
    Club.objects.filter(pk__in=list(empty.values_list("pk", flat=True))).delete()


def clear_abandoned_clubs(silence: timedelta) -> None:
    """A command that is killed can't delete its club. One that anybody has changed since is kept."""
    latest = Change.objects.filter(club=OuterRef("pk")).order_by("-pk")[:1]
    clubs = Club.objects.alias(action=Subquery(latest.values("action")), at=Subquery(latest.values("at")))
    delete_if_empty(clubs.filter(action="club.for-import", at__lt=timezone.now() - silence))
