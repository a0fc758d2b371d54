"""What live pages poll on. Each version takes one light query, and is `None` for a thing that has gone."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Max, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone

from games.features.common.queries.prepared import Given, Prepared
from games.models import Club, Event, Game, Link, Round

#: No database holds a larger one, and SQLite refuses even to compare it.
LARGEST_ID = 2**63 - 1
Rows = QuerySet[Any, tuple[Any, ...]]


class Stamp(NamedTuple):
    """One state of one event. Ids can be used again after a deletion or a restore, hence the uid."""

    pk: int
    uid: UUID
    version: int


def game_version(pk: int) -> str | None:
    return _of(_game, pk)


def event_version(pk: int) -> str | None:
    return _of(_event, pk)


def hands_version(pk: int) -> str | None:
    """An event's, which unlike its own changes with each hand, a clock running out and the first phone."""
    return _of(_hands, pk, now=timezone.now())


def club_version(pk: int) -> str | None:
    """Changes whenever the all-time table may have."""
    return _of(_club, pk)


def linked_game_version(token: str) -> str | None:
    return _text(_linked_game.first(token=token))


def link_stamp(token: str, scope: str) -> Stamp | None:
    """The state of the event that a link of this scope opens."""
    row = _linked_event.first(token=token)
    return Stamp(*row[1:]) if row and row[0] == scope else None


def _of(rows: Prepared[tuple[Any, ...]], pk: int, **given: Any) -> str | None:
    return _text(rows.first(pk=pk, **given)) if pk <= LARGEST_ID else None


def _text(row: tuple[Any, ...] | None) -> str | None:
    return " ".join(map(str, row)) if row else None


@Prepared
def _game() -> Rows:
    return Game.objects.filter(pk=Given("pk")).values_list("version")


@Prepared
def _event() -> Rows:
    return Event.objects.filter(pk=Given("pk")).values_list("version")


@Prepared
def _hands() -> Rows:
    games = Game.objects.filter(event=OuterRef("pk")).values("event")
    late = Round.objects.filter(stage__event=OuterRef("pk"), ends_at__lte=Given("now")).values("stage__event")
    return Event.objects.filter(pk=Given("pk")).values_list(
        "version",
        "phone_seen_at",
        Subquery(games.annotate(total=Sum("version")).values("total")),
        Subquery(late.annotate(rounds=Count("pk")).values("rounds")),
    )


@Prepared
def _club() -> Rows:
    options = Club.objects.filter(pk=Given("pk")).values("standings_options")
    events = Event.objects.filter(club=Given("pk")).values("club")
    totals = events.annotate(count=Count("pk"), newest=Max("pk"), versions=Sum("version"))
    return totals.values_list("count", "newest", "versions", Subquery(options))


@Prepared
def _linked_game() -> Rows:
    links = Link.objects.filter(token=Given("token"), revoked_at=None, game__isnull=False)
    return links.values_list("game__version")


@Prepared
def _linked_event() -> Rows:
    links = Link.objects.filter(token=Given("token"), revoked_at=None)
    return links.values_list("scope", "event", "event__uid", "event__version")
