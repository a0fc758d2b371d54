"""The print views as PDFs, with 40-letter names."""

import re

import pytest

from games.features.tournaments.services.codes import make_table_links
from games.rules import Hand
from tests.factories import ORGANISER, euchred, loner, make_club, make_players, organiser_client, play
from tests.tournaments.making import make_tournament, play_rounds, print_cards, start_next

pytestmark = pytest.mark.django_db(transaction=True)
OVERFLOWING = """() => [...document.querySelectorAll('.cut, .who span, .card h2 span, .leaf .scroll')]
    .filter((box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.textContent)"""


def long_named(count, rounds):
    club = make_club()
    names = [f"Wilhelmina Featherstonehaugh-Montgome {number:02}" for number in range(count)]
    event = make_tournament(make_players(club, names), club=club, rounds=rounds)
    event.name = "The Wednesday Fundraiser for the Memorial Hall Roof, Week 12"
    event.save(update_fields=["name"])
    print_cards(event)
    return event


def page_counts(page, event, sheet):
    page.goto(f"/events/{event.pk}/print/{sheet}")
    assert page.evaluate(OVERFLOWING) == []
    return [len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) for size in ("Letter", "A4")]


def test_each_sheet_takes_the_pages_it_should_on_letter_and_a4(new_page):
    event = long_named(13, rounds=10)
    make_table_links(event=event, actor=ORGANISER, tables=3)
    play_rounds(event)
    page = new_page(desktop=True, client=organiser_client(event.club))
    expected = {"signs/": 2, "poster/": 1, "cards/": 4, "cards/?numbers=2,9": 1, "sheets/": 7}
    expected |= {"sheets/?blank": 1, "chart/": 1, "standings/": 1}
    assert {sheet: page_counts(page, event, sheet) for sheet in expected} == {
        sheet: [count, count] for sheet, count in expected.items()
    }
    assert page_counts(page, event, "chart/?by=table") == [4, 3]


def test_the_standings_keep_every_column_on_the_page(new_page):
    event = long_named(5, rounds=4)
    play(*start_next(event), loner(0), euchred(0), loner(0), loner(0))
    play_rounds(event, 2, points=(10, 5))
    play(*start_next(event), Hand(kind="final", points=(6, 6), bell=True))
    page = new_page(desktop=True, client=organiser_client(event.club))
    assert page_counts(page, event, "standings/") == [1, 1]
    assert page.locator("thead th").all_inner_texts()[-3:] == ["Byes", "Loners", "Euchres"]


def test_a_long_nights_cards_go_two_to_a_page(new_page):
    event = long_named(4, rounds=24)
    page = new_page(desktop=True, client=organiser_client(event.club))
    assert page_counts(page, event, "cards/") == [2, 2]
