import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from games.features.files.services.importing.save import STEP
from games.models import Game, Player, Season, Upload
from tests.factories import make_club, make_night, organiser_client
from tests.sheets.files import GAMES, HEAD, as_workbook, read

pytestmark = pytest.mark.django_db
IMPORT = {"action": "import"}


@pytest.fixture
def organiser(club):
    return organiser_client(club)


def send(client, about, content=GAMES):
    file = SimpleUploadedFile("scores.csv", content.encode() if isinstance(content, str) else content)
    return client.post(f"{about.get_absolute_url()}files/", {"file": file}, follow=True)


def address():
    return Upload.objects.latest("pk").get_absolute_url()


def test_nothing_is_saved_until_the_preview_is_accepted(organiser, club):
    assert "This will add 2 games and 4 new players" in send(organiser, club, as_workbook(A=GAMES)).text
    assert not (Game.objects.exists() or Player.objects.exists())
    # The preview is in the database, so any process can finish it.
    preview = address()
    assert "Imported 2 games" in organiser_client(club).post(preview, IMPORT, follow=True).text
    assert "no longer waiting" in organiser.post(preview, IMPORT, follow=True).text
    assert (Game.objects.count(), Upload.objects.count()) == (2, 0)
    assert "has already been imported" in send(organiser, club).text


def test_changes_are_previewed_before_they_are_imported(organiser, club):
    send(organiser, club)
    place = {"event_name": "Week 1", "season_name": "Spring", "date": "2026-03-04", **IMPORT}
    assert "Not imported yet" in organiser.post(address(), place, follow=True).text
    organiser.post(address(), place)
    event = club.events.get()
    assert (event.name, event.season.name, str(event.date)) == ("Week 1", "Spring", "2026-03-04")


def test_a_night_or_a_season_takes_the_file_sent_from_its_page(organiser, club):
    event = make_night(club).event
    send(organiser, event)
    organiser.post(address(), IMPORT)
    assert {game.date for game in event.games.all()} == {event.date}
    season = Season.objects.create(club=club, name="Spring")
    assert "in Spring" in send(organiser, season, f"{HEAD}\nEd,Flo,10,Cy,Di,1\n").text


def test_it_asks_which_is_the_day(organiser, club):
    page = send(organiser, club, f"Date,{HEAD}\n03/04/2026,Ann,Bob,10,Cy,Di,7\n").text
    assert "Which is the day" in page
    assert 'value="import"' not in page
    organiser.post(address(), {"day": "first"})
    organiser.post(address(), {"day_first": "True", **IMPORT})
    assert Game.objects.get().date == datetime.date(2026, 4, 3)


def test_suggested_rules_take_one_tap(organiser, club):
    assert 'name="suggestion" value="progressive-8"' in send(organiser, club, f"{HEAD}\nA,B,6,C,D,6\n").text
    assert (
        "This will add 1 game" in organiser.post(address(), {"suggestion": "progressive-8"}, follow=True).text
    )


def test_a_bad_file_lists_its_problems_as_text_and_cannot_be_imported(organiser, club):
    send(organiser, club, f"{GAMES}Ann,Bob,<b>x</b>,Cy,Di,7\n")
    page = organiser.post(address(), IMPORT).text
    assert "Line 4, column “Side 1 score”" in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert not Game.objects.exists()


def test_a_long_import_shows_its_progress(organiser, club):
    send(organiser, club, HEAD + "\nAnn,Bob,10,Cy,Di,7" * (STEP + 1))
    pieces = iter(organiser.post(address(), IMPORT, headers={"Accept-Encoding": "gzip"}).streaming_content)
    top = next(pieces)
    assert b"Starting" in top and b"</main>" not in top
    assert f'value="{STEP}" max="{STEP + 1}"'.encode() in next(pieces)
    rest = b"".join(pieces)
    assert f"Imported {STEP + 1} games".encode() in rest
    assert rest.split()[-4:] == [b"</div>", b"</main>", b"</body>", b"</html>"]
    assert Game.objects.count() == STEP + 1


def test_only_the_clubs_organisers_import(organiser, club):
    send(organiser, club)
    other = make_club("Other", is_public=True)
    assert organiser_client(other).post(address(), IMPORT).status_code == 404
    organiser_client(other).post(f"/clubs/{other.pk}/imports/{Upload.objects.get().pk}/", IMPORT)
    assert "/sign-in/" in send(Client(), other).request["PATH_INFO"]
    assert (Game.objects.count(), Upload.objects.count()) == (0, 1)


def test_no_file_and_a_cancelled_one(organiser, club):
    assert "Choose a file first" in organiser.post(f"/clubs/{club.pk}/files/").text
    send(organiser, club)
    organiser.post(address(), {"action": "discard"})
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("layout", "rows"),
    [
        ("games", "2026-03-04,Ann,Bob,10,Cy,Di,7"),
        ("cards", f"Ann,Bob,Cy,Di,1{',' * 25}10\nCy,Di,Ann,Bob,1{',' * 25}7"),
    ],
)
def test_a_template_reads_once_it_is_filled_in(client, layout, rows):
    blank = b"".join(client.get(f"/templates/{layout}.csv").streaming_content)
    assert read(blank + rows.encode()).games[0].scores == (10, 7)
