"""Which of a season's matches are void, because one of the two teams was struck out."""

from django.db.models import Q
from django.db.models.expressions import RawSQL

#: Their fixtures' ids. It is SQL because the standings' statements need it too.
VOID_FIXTURES = (
    "SELECT vf.id FROM games_strikeout vs JOIN games_event ve ON ve.season_id = vs.season_id"
    " JOIN games_fixture vf ON vf.event_id = ve.id JOIN games_match vm ON vm.id = vf.match_id"
    " WHERE vs.team_id IN (vm.home_id, vm.away_id)"
)


def is_struck_out() -> Q:
    """For rows of `Fixture`."""
    return Q(pk__in=RawSQL(VOID_FIXTURES, ()))
