"""Which of a season's matches are void, because one of the two teams was struck out."""

from django.db.models import Exists, OuterRef, Q

from games.models import StrikeOut


def is_struck_out() -> Exists:
    """For rows of `Fixture`."""
    either = Q(team=OuterRef("match__home")) | Q(team=OuterRef("match__away"))
    return Exists(StrikeOut.objects.filter(either, season=OuterRef("event__season")))
