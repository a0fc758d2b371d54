import io

import pytest
from django.core.management import CommandError, call_command

from games.models import Game, Hand, Seat
from tests.factories import euchred, loner, made, make_club, make_game, make_night, play

pytestmark = pytest.mark.django_db


@pytest.fixture
def game():
    stage = make_night(make_club())
    make_game(stage, score=(10, 6))
    play(make_game(), made(1))
    return make_game(stage, hands=[loner(0), loner(2), euchred(1)])


def audit(*arguments, failure=None):
    out = io.StringIO()
    if failure:
        with pytest.raises(CommandError, match=failure):
            call_command("audit", *arguments, stdout=out)
    else:
        call_command("audit", *arguments, stdout=out)
    return out.getvalue()


def test_sound_results_pass(game):
    assert audit() == "Replayed 3 games: every stored result agrees.\n"


@pytest.mark.parametrize(
    ("model", "planted", "finding"),
    [
        (Game, {"scores": [10, 1]}, "scores is [10, 1], but the hands give [10, 0]"),
        (Seat, {"points_for": 11}, "seat 1: points_for is 11, but the hands give 10"),
        (Seat, {"counted": False}, "seat 1: counted is False"),
        (Seat, {"loners": 7}, "seat 1: loners is 7"),
        (Hand, {"state": "removed"}, "played is 3, but the hands give 2"),
    ],
)
def test_a_planted_difference_is_named_and_can_be_repaired(game, model, planted, finding):
    row = game if model is Game else model.objects.filter(game=game).earliest("pk")
    model.objects.filter(pk=row.pk).update(**planted)

    assert f"Game {game.pk} (2026-03-04): {finding}" in audit(failure="1 of 3 games differ")
    assert f"Game {game.pk} (2026-03-04): repaired." in audit("--repair")
    assert "agrees" in audit()


def test_a_missing_seat_is_found(game):
    game.seats.filter(number=3).delete()
    assert "3 seats filled" in audit(failure="differ")


def test_a_hand_that_cannot_be_read_is_reported_even_after_a_repair(game):
    game.hands.update(facts="{")
    assert "can't be replayed" in audit("--repair", failure="restore a backup")
