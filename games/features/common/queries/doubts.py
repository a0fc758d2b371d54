"""Which games leave an event in doubt. `scoring/queries/unsettled.py` lists them, and says why."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from games import formats
from games.models import Game, Ruling, Stage


def _q(prefix: str, **lookups: object) -> Q:
    return Q(**{prefix + name: value for name, value in lookups.items()})


def in_question(prefix: str = "") -> Q:
    """Games that wait for an organiser's decision. `prefix` leads to the game, as in "game__"."""
    return _q(prefix, held__gt=0) | _q(prefix, disputed=True) | _q(prefix, review__gt="", removal=None)


def unfinished(prefix: str = "") -> Q:
    """Games that were begun, or seated in a round, and have no result."""
    return _q(prefix, ending="", removal=None) & (_q(prefix, entries__gt=0) | _q(prefix, round__isnull=False))


def night_totals() -> QuerySet[Ruling]:
    """The totals that count. One is in doubt if its player also has games that night."""
    return Ruling.objects.filter(kind=Ruling.Kind.TOTAL, undone_at=None)


def may_be_unsettled(owner: str) -> Q:
    """A mark for rows of events (`owner` is "event") or seasons ("event__season").

    Where it is false nothing is unsettled, so a page is spared the query that lists it.
    """
    here, is_closed = {owner: OuterRef("pk")}, Q(event__closed_at__isnull=False)
    to_replay = Q(match__code__gt="", ending__gt="", winner=None) | Q(match__former_code__gt="")
    games = Game.objects.filter(in_question() | (is_closed & unfinished()) | to_replay, **here)
    knockouts = Stage.objects.filter(is_closed, format=formats.KNOCKOUT, **here)
    return Q(Exists(games)) | Q(Exists(knockouts)) | Q(Exists(night_totals().filter(**here)))
