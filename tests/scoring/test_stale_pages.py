"""Two phones have a page open, and one saves first."""

import pytest

from tests.factories import loner, made, make_game, march, play
from tests.scoring.phones import Phone, hidden_fields, sheet_of, words_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def game():
    return make_game()


@pytest.fixture
def a(game):
    return Phone(game)


@pytest.fixture
def b(game):
    return Phone(game)


def test_a_correction_shows_the_one_before_it_and_overwrites_nothing(game, a, b):
    page = f"hands/{play(game, made(0)).live[0].pk}/"
    opened = b.open(page)
    a.save(page, maker=0, result="all")
    answer = b.save(page, opened, maker=0, result="made", trump="H")
    assert "was “Ann called and made it: 1 to Ann & Cy”, and is now “Ann called and took all" in words_of(
        answer
    )
    assert '<option value="H" selected>' in answer.text
    assert sheet_of(game).game.scores == [2, 0]
    b.save(page, hidden_fields(answer.text.split("<hr>")[0]), maker=0, result="all", trump="H")
    assert sheet_of(game).live[0].value.trump == "H"


@pytest.mark.parametrize("page", ["hands/new/", "hands/{}/", "hands/{}/before/"])
def test_a_hand_typed_before_a_seat_swap_is_about_the_same_person(game, a, b, page):
    page = page.format(play(game, made(0)).live[0].pk)
    opened = b.open(page)
    a.save("seats/", swap="", one=1, other=2)
    b.save(page, opened, maker=1, result="all")
    sheet = sheet_of(game)
    if page == f"hands/{sheet.hands[0].pk}/":
        # The hand that B opened has changed sides, so B is shown that first.
        assert sheet.game.scores == [1, 0]
        b.save(page, opened | {"seen": ""}, maker=1, result="all")
        sheet = sheet_of(game)
    assert "Bob called and took all five: 2 to Ann & Bob." in map(sheet.sentence, sheet.live)


def test_a_final_score_typed_before_a_seat_swap_goes_to_the_same_pair(game, a, b):
    opened = b.open("final-score/")
    for one, other in ((0, 1), (2, 3)):
        a.save("seats/", swap="", one=one, other=other)
    b.save("final-score/", opened, points0=10, points1=3)
    assert game.seats.get(player__name="Ann").points_for == 10


def test_a_final_score_shows_the_one_saved_meanwhile(game, a, b):
    opened = b.open("final-score/")
    a.save("final-score/", points0=10, points1=3)
    assert "is now “10–3”" in b.save("final-score/", opened, points0=10, points1=8).text
    assert sheet_of(game).game.scores == [10, 3]


def test_two_phones_that_make_the_same_swap_make_it_once(game, a, b):
    opened = b.open("seats/")
    a.save("seats/", swap="", one=1, other=2)
    assert "is now “Ann, Cy, Bob, Di”" in b.save("seats/", opened, swap="", one=1, other=2).text
    assert sheet_of(game).names() == ["Ann", "Cy", "Bob", "Di"]


def test_two_phones_put_in_a_forgotten_hand_once(game, a, b):
    page = f"hands/{play(game, made(0)).live[0].pk}/before/"
    opened = b.open(page)
    a.save(page, maker=1, result="all")
    assert "Nothing was saved" in b.save(page, opened, maker=1, result="all").text
    assert sheet_of(game).game.scores == [1, 2]


def test_two_phones_remove_one_half_of_a_doubled_hand(game, a, b):
    first, second = (f"hands/{row.pk}/" for row in play(game, march(0), march(0)).live)
    opened = hidden_fields(b.client.get(b.url + first).text.split("<hr>")[1])
    a.press("Remove this hand", second)
    assert "Nothing was saved" in b.save(f"{first}remove/", opened, key="the-second-phone").text
    assert sheet_of(game).game.scores == [2, 0]


@pytest.mark.parametrize(("how", "is_warned"), [("partners", True), ("rematch", False)])
def test_a_phone_is_told_when_another_started_a_different_next_game(game, a, b, how, is_warned):
    play(game, *[loner(0)] * 3)
    a.save("next/", {"how": "rematch"})
    page = words_of(b.save("next/", {"how": how}))
    assert ("already started this game, as Ann & Cy against Bob & Di" in page) == is_warned
