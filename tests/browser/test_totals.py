import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from games.features.standings.queries.night_totals import totals_of
from tests.factories import make_club, make_night, make_players, organiser_client

pytestmark = pytest.mark.django_db(transaction=True)


def test_cards_are_typed_with_the_keyboard_alone(new_page):
    night = make_night(make_club()).event
    make_players(night.club, ["Ann Lee", "Ann Roy", "Bob", "Cy", "Di", "Émile", "Flo", "Gus"])
    page = new_page(desktop=True, client=organiser_client(night.club))
    page.goto(f"/events/{night.pk}/totals/")
    page.keyboard.type("ann\n")
    expect(page.locator("#cards")).to_contain_text("Which one: Ann Lee, Ann Roy?")
    page.keyboard.type(" r\n51\nb\n25\nc\n53\ndi\n54\nemi\n55\nf\n56\ng\n57\nbob\n")
    expect(page.locator("#cards")).to_contain_text("Bob already has 25")
    page.keyboard.type("52\n")
    expect(page.locator("#so-far")).to_have_text("7 cards, 378 in all")
    assert Axe().run(page).violations_count == 0
    page.keyboard.type("\n\n")
    page.wait_for_url("**/standings/")
    saved = {str(total.player): total.value for total in totals_of(night).values()}
    assert saved == {"Ann Roy": 51, "Bob": 52, "Cy": 53, "Di": 54, "Émile": 55, "Flo": 56, "Gus": 57}
