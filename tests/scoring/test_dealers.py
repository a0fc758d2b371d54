"""Dealers follow the rotation after a correction, unless someone named them."""

import pytest

from games.models import Hand
from games.rules import preset
from tests.factories import made, make_game, play
from tests.scoring.phones import Phone, sheet_of

pytestmark = pytest.mark.django_db


def dealers(game):
    """Who dealt each hand, and who deals next."""
    sheet = sheet_of(game)
    return [sheet.names()[seat] for seat in (*(row.value.dealer for row in sheet.live), sheet.dealer)]


def page_of(game, number):
    return f"hands/{sheet_of(game).live[number - 1].pk}/"


def test_removing_a_hand_and_putting_it_back_moves_the_later_dealers():
    phone = Phone(game := make_game())
    phone.taps("0-made", "0-made", "1-made")
    phone.press("Remove this hand", page_of(game, 2))
    assert dealers(game) == ["Ann", "Bob", "Cy"]
    assert "The dealer of 1 hand changed to keep the order, so Cy deals next" in phone.reads("history/")
    phone.press("Put it back", "history/")
    assert dealers(game) == ["Ann", "Bob", "Cy", "Di"]


@pytest.mark.parametrize("was_noted", [True, False])
def test_a_named_dealer_stays_and_the_rotation_goes_on_from_them(was_noted):
    phone = Phone(game := make_game())
    phone.taps("0-made", "1-made")
    phone.save("seats/", dealer=0)
    phone.tap("2-made", dealer=0)
    phone.tap("3-made", dealer=1)
    if not was_noted:
        Hand.objects.update(dealer_named=None)
    phone.save(f"{page_of(game, 1)}before/", maker=0, result="all")
    assert dealers(game) == ["Ann", "Bob", "Cy", "Ann", "Bob", "Cy"]


def test_dealers_follow_the_new_seats():
    phone = Phone(game := make_game())
    phone.taps("0-made", "0-made")
    phone.save("seats/", swap="", one=1, other=3)
    assert dealers(game) == ["Ann", "Di", "Cy"]


def test_a_tap_takes_the_rotations_dealer_over_the_one_that_its_page_showed():
    phone = Phone(game := make_game())
    phone.taps("0-made")
    phone.save(f"{page_of(game, 1)}before/", maker=0, result="all")
    phone.tap("0-made", dealer=1)
    assert dealers(game) == ["Ann", "Bob", "Cy", "Di"]


def test_correcting_a_dealer_moves_the_later_ones_and_shows_in_the_history():
    phone = Phone(game := make_game())
    phone.taps("0-made", "1-made")
    phone.save(page_of(game, 1), maker=0, result="made", dealer=2)
    assert dealers(game) == ["Cy", "Di", "Ann"]
    assert "Cy dealt. Before: Ann called and made it: 1 to Ann & Cy. Ann dealt." in phone.reads("history/")


def test_a_hand_keeps_its_dealer_if_the_new_one_is_illegal_and_the_page_asks():
    phone = Phone(game := make_game(rules=preset("canadian")))
    play(game, made(3))
    phone.save(f"{page_of(game, 1)}before/", maker=0, result="made")
    assert dealers(game) == ["Ann", "Ann", "Bob"]
    assert "Who is dealing now?" in phone.reads()
    phone.press("Bob")
    assert "Who is dealing now?" not in phone.reads()


def test_seats_can_be_swapped_if_a_hand_is_legal_with_its_new_dealer():
    phone = Phone(game := make_game(rules=preset("canadian")))
    play(game, made(0), made(0))
    phone.save("seats/", swap="", one=1, other=2)
    assert dealers(game) == ["Ann", "Cy", "Bob"]
