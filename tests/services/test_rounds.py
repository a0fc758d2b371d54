import pytest

from games.queries.plan import whole_plan
from games.services.planning import fresh
from tests.tournaments import make_tournament, play_rounds

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("format", ["rotating", "move-up", "round-robin", "swiss", "knockout"])
def test_each_format_plays_three_rounds(format):
    event = make_tournament(7, format)
    play_rounds(event, 3)
    assert [plan.number for plan in whole_plan(fresh(event)) if plan.begun] == [1, 2, 3]
