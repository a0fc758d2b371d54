"""A club published as a plain website."""

import datetime
import errno
import io
import re
import zipfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import icalendar
import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import CharField, TextField, Value
from django.db.models.functions import Cast, Concat
from django.test import Client
from django.utils import timezone
from lxml import html

from games.features.clubs.services.anonymity import make_anonymous
from games.features.clubs.services.players import merge_players
from games.features.files.queries.public_names import with_initial
from games.features.files.services.public_texts import COLUMNS, save_ticks, text_digest, typed_texts
from games.features.files.services.website import LIST, write_folder
from games.features.files.views.website import standing_alone
from games.features.files.views.website.addresses import published_address
from games.features.files.views.website.pages import club_files
from games.features.signups.services.lists import add_list
from games.features.statistics.queries import statistics
from games.models import Club, Division, Event, Game, LedgerLine, Link, Player, Question
from games.rules import Hand
from games.sheets.pasted.pairs import Party
from tests import world
from tests.factories import (
    ORGANIZER,
    ask_about,
    make_club,
    make_game,
    make_night,
    make_players,
    organizer_client,
    phone,
    play,
)
from tests.files.published import holding, links, pages, pictures_as_words, text_of
from tests.leagues.making import make_season
from tests.tournaments.making import make_tournament, start_next
from tests.whole_site.visits import forget_cached

pytestmark = pytest.mark.django_db

FIRST_NAMES = "Ann Bob Cy Di Ed Flo Gus Hal Ida Jo Kit Lou Max Nan"
SURNAMES = [f"Zyg{letter}worth" for letter in "abcdefghijklmn"]
#: The columns of text that nobody types, and that a page or a rule can't do without.
NOT_TYPED = {"time_zone", "ending", "outcome", "code", "former_code", "planned_for", "figure", "pot", "token"}
NOT_TYPED |= {"color", "logo_digest"}


def typed_columns():
    """Every other column of free text, so a new one is swept without being listed."""
    for model in apps.get_app_config("games").get_models():
        for field in model._meta.concrete_fields:
            is_free = isinstance(field, CharField | TextField) and not field.choices
            if is_free and field.name not in NOT_TYPED and field.model is not Player:
                yield model, field


def marker(model, name):
    return f"Zyg{model.__name__}{name.title().replace('_', '')}"


def plant_markers(club):
    for model, field in typed_columns():
        mark = marker(model, field.name) if (field.max_length or 99) >= 40 else "Zyg"
        rows = model._base_manager.filter(pk=club.pk) if model is Club else model._base_manager.all()
        if field.name == "key":
            rows = rows.exclude(key="")
        if field.name == "title":
            rows = rows.exclude(title="Champion")
        if model.__name__ == "Team":
            rows = rows.exclude(name__contains=" & ")
        rows.update(**{field.name: Concat(Value(mark), Cast("pk", CharField()))})
    club.players.filter(name__startswith="Ed ").update(note=marker(Player, "note"))
    Question.objects.update(change={"facts": {"reason": "ZygRequest"}})


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker):
    """A private club with one of everything, and a marker in every typed column.

    `files` is its website as it comes, and `ticked` is the same with full names and every text ticked.
    """
    with django_db_blocker.unblock(), transaction.atomic(), pictures_as_words():
        c = world._furnish("Oakhurst", [*map(" ".join, zip(FIRST_NAMES.split(), SURNAMES, strict=True))], 0)
        make_players(make_club("Wrenfield", is_public=True), ["Avocet"])
        Event.objects.filter(pk=c.empty_night.pk).update(season=c.season)
        ask_about(c.finished, "check", note="Check this")
        Division.objects.create(season=c.league, number=1, name="East").teams.set(c.teams)
        c.round_robin.carried_over.create(team=c.teams[0], kind="place", place=1, reason="Withdrew")
        add_list(event=c.empty_night, actor=ORGANIZER, pasted=[Party(["Walkin Stranger"])])
        c.tokens = list(Link.objects.values_list("token", flat=True))
        c.has_prizes = LedgerLine.objects.filter(kind="prize").exists()
        plant_markers(c.club)
        c.club.refresh_from_db()
        c.files = club_files(c.club)
        c.pages = pages(c.files)

        texts = [text for group in typed_texts(c.club).values() for text in group]
        save_ticks(club=c.club, actor=ORGANIZER, ticked=set(map(text_digest, texts)))
        c.ticked = club_files(c.club, full_names=True)
        with patch("games.features.files.views.website.pages.public_copy", return_value=nullcontext(c.club)):
            c.from_real_data = club_files(c.club)
        transaction.set_rollback(True)
    forget_cached()
    return c


def test_every_link_and_asset_resolves_inside_the_folder_under_any_path(site):
    assert len(site.pages) > 100
    linked = set()
    for name, page in site.pages.items():
        for file, place in links(name, page):
            assert file in site.files, (name, file)
            # The scorer's script acts on its own places.
            if place and not name.startswith("score/"):
                assert site.pages[file].xpath("//*[@id=$place]", place=place), (name, place)
            linked.add(file)
    assert {name for name in site.files if not name.startswith("score/")} <= linked
    assert not any(re.search(rb"url\((?!['\"]?data:)", site.files[name]) for name in linked if ".css" in name)


def test_no_page_offers_help_since_the_manual_is_not_published(site):
    assert [name for name, page in site.pages.items() if page.xpath("//a[normalize-space()='Help']")] == []


def test_the_first_page_leads_to_everything_and_each_page_says_when(site):
    first = {file for file, _ in links("index.html", site.pages["index.html"])}
    assert first >= {
        f"seasons/{site.season.pk}/calendar.ics",
        *(f"{part}/index.html" for part in ("nights", "season", "players", "stats", "score")),
    }
    nights = {file for file, _ in links("nights/index.html", site.pages["nights/index.html"])}
    assert nights >= {
        f"seasons/{site.season.pk}/index.html",
        *(f"events/{night.pk}/index.html" for night in (site.empty_night, site.closed_night)),
        f"events/{site.tournament.pk}/standings/index.html",
    }
    for name, page in site.pages.items():
        if not name.startswith("score/"):
            assert page.xpath("//time | //link[contains(@href, 'published-at.css')]"), name
            assert not page.xpath("//form | //button | //input | //script | //*[@hx-get]"), name
    assert "80% range" in text_of(site.files[f"players/{site.players[0].pk}/show-figures.html"])
    assert "Published" in text_of(site.files["index.html"]) and b"Published" in site.files["published-at.css"]


def test_no_file_holds_a_token_account_sign_up_or_payment(site):
    assert len(site.tokens) > 10 and site.has_prizes
    assert not holding(site.ticked, *site.tokens, "Walkin", "ZygSignUp", "Wrenfield", "Avocet")
    shown = {
        name: content for name, content in site.ticked.items() if "static/" not in name and ".js" not in name
    }
    accounts = (site.organizer.username, site.fellow.username)
    assert not holding(shown, *accounts, "csrf", "$", "Sign up", "Sign in", "winnings", "localhost")


def test_no_surname_and_nothing_typed_goes_out_unticked(site):
    assert not holding(site.files, "Zyg", "Oakhurst")
    assert b"Ann Z." in site.files[f"seasons/{site.season.pk}/picture.png"]
    everything = " ".join(text_of(site.files[name]) for name in site.pages)
    for shown in ("Ann Z. & Max Z.", "Division 1", f"Team {site.teams[0].pk}", "Champion", "Euchre club"):
        assert shown in everything
    assert (
        site.pages[f"events/{site.closed_night.pk}/index.html"].findtext(".//h1").strip() == "October 1, 2025"
    )
    assert b'"Ann Z."' in site.files["score/index.html"]
    assert all(page.xpath("//head/meta[@name='robots'][@content='noindex']") for page in site.pages.values())


def test_what_is_ticked_goes_out_and_nothing_that_was_not_offered(site):
    published = {word for _, word in holding(site.ticked, *(marker(m, f.name) for m, f in typed_columns()))}
    offered = {marker(column.model, column.name) for column in COLUMNS}
    # Only a game that was set aside in a tournament shows its note, and this club has none.
    assert published == offered - {marker(Player, "note"), marker(Game, "removal_note")}
    assert holding(site.ticked, f"Ed Zygeworth ({marker(Player, 'note')})")
    calendar = icalendar.Calendar.from_ical(site.ticked[f"seasons/{site.league.pk}/calendar.ics"])
    assert all(match["location"].startswith("ZygFixturePlace") for match in calendar.events)


def test_the_copy_lacks_nothing_that_a_page_shows(site):
    assert site.ticked.keys() == site.from_real_data.keys()
    for name in site.pages.keys() & site.ticked.keys() - {"index.html"}:
        assert text_of(site.ticked[name]) == text_of(site.from_real_data[name]), name


def test_a_result_that_waits_for_the_other_side_is_published_as_unconfirmed():
    event = make_tournament(4, confirm_results=True)
    (game,) = start_next(event)
    play(game, Hand(kind="final", points=(10, 6)), actor=phone(game))
    published_page = club_files(event.club)[f"events/{event.pk}/standings/index.html"]
    live_page = organizer_client(event.club).get(f"/events/{event.pk}/standings/").content
    for page in (live_page, published_page):
        assert "the other side has not confirmed the result" in text_of(page)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Lee, Ann", "Ann L."),
        ("J.Smith", "J. S."),
        ("Bob Ray Jr.", "Bob R."),
        ("Zoë Núñez-O’Brien", "Zoë N."),
        ("Mary-Jo van Dyke (Elm Street)", "Mary-Jo D."),
        ("Al 555-0104", "Al"),
        ("Al", "Al"),
        ("pat@example.com", ""),
        ("555-0104", ""),
    ],
)
def test_a_name_with_an_initial(name, shown):
    assert with_initial(name) == shown


def test_short_names_stay_apart(club):
    *_, best, alias = make_players(club, ["Ann Lee", "Ann Long", "Lee, Cy", "Al Best", "Best"])
    merge_players(player=alias, into=best, actor=ORGANIZER)
    files = club_files(club)
    assert all(name in text_of(files["players/index.html"]) for name in ("Ann L. (2)", "Cy L.", "Al B."))
    assert not holding({"roster": files["players/index.html"]}, "Best", "Long")


def test_a_link_that_the_rules_have_never_seen_is_dropped():
    page = html.fromstring(
        """<main><nav><a href="/new/">Tab</a></nav><p><a class="button" href="/s/secret/">Go</a></p>
        <p>See <a href="/clubs/1/?new=1">this</a> and <a href="/clubs/1/">that</a></p>
        <img src="/new.png"></main>"""
    )
    standing_alone.relink(page, lambda url: (found := published_address(url)) and found.file)
    assert " ".join(html.tostring(page, encoding=str).split()) == (
        '<main> <p>See <a>this</a> and <a href="index.html">that</a></p> </main>'
    )


@pytest.fixture
def small():
    club = make_club()
    club.people = make_players(club, ["Ann Quill", "Bob <b>Łoś", "Cy Yarrow", "Di Vetch"])
    club.night = make_game(make_night(club, "Cy Yarrow’s night"), club.people, score=(10, 4)).event
    return club


def publish(folder, *more):
    call_command("publish", str(folder), *more, stdout=(said := io.StringIO()))
    return said.getvalue()


def read(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_publishing_again_replaces_and_removes_only_its_own_files(small, tmp_path):
    assert "leaves out 2 typed texts" in publish(tmp_path, "--club", "test club", "--full-names")
    before = read(tmp_path)
    assert holding(before, "Yarrow") and holding(before, "Bob &lt;b&gt;Łoś") and not holding(before, "<b>Łoś")
    theirs = {"CNAME": b"cards.test", "players/photo.jpg": b"photo"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)

    make_anonymous(player=small.people[2], actor=ORGANIZER)
    publish(tmp_path, "--club", "Test Club", "--initials")
    after = read(tmp_path)
    assert not holding(after, "Yarrow", "Cy Y", "Quill")
    assert ("players/index.html", label := f"Anonymous {small.people[2].pk}") in holding(after, label)

    publish(tmp_path)
    left = read(tmp_path)
    assert {name for name in left if not name.startswith("score/")} == {"index.html", LIST, *theirs}
    assert left.items() >= theirs.items() and not (tmp_path / "events").exists()
    assert not holding(left, "Ann Q", "Test Club")
    assert all(file in left for name, page in pages(left).items() for file, _ in links(name, page))


def test_a_public_club_gets_initials_too_and_its_texts_only_with_full_names(small, tmp_path):
    Club.objects.update(is_public=True)
    publish(tmp_path, "--club", "Test Club")
    assert not holding(read(tmp_path), "Yarrow", "Quill", "noindex")
    assert "leaves out" not in publish(tmp_path, "--club", "Test Club", "--full-names")
    assert holding(read(tmp_path), "Cy Yarrow’s night")


def test_a_publication_reads_the_roster_once_for_every_players_pages(small):
    with patch.object(statistics, "Names", wraps=statistics.Names) as read_names:
        files = club_files(small)
    assert all(f"players/{player.pk}/show-company.html" in files for player in small.people)
    assert read_names.call_count == 1


def test_a_page_loses_only_the_attributes_that_need_a_server():
    content = '<p id="zoë" hx-get="/" data-x="1" aria-label="data-x">Łoś</p><form action="/" method>a</form>'
    standing_alone.drop_controls(page := standing_alone.parse(content.encode()))
    body = html.tostring(page.body, encoding=str)
    assert body == '<body><p id="zoë" aria-label="data-x">Łoś</p><div>a</div></body>'


def test_after_one_more_night_only_what_changed_is_written(small, tmp_path):
    publish(tmp_path, "--club", "Test Club")
    before = {name: (tmp_path / name).stat().st_mtime_ns for name in read(tmp_path)}
    others = make_players(small, ["Eve", "Flo", "Gus", "Hal"])
    make_game(make_night(small, date=small.night.date + datetime.timedelta(days=1)), others, score=(10, 2))
    with patch("django.utils.timezone.now", return_value=timezone.now() + datetime.timedelta(minutes=2)):
        publish(tmp_path, "--club", "Test Club")
    written = {name for name in before if (tmp_path / name).stat().st_mtime_ns != before[name]}
    assert {"index.html", "published-at.css", "standings/index.html"} <= written
    assert not [name for name in written if name.startswith(("events/", "static/", "score/static/"))]


def test_a_calendar_is_written_again_only_when_its_dates_change(small, tmp_path):
    season = make_season(small)
    make_night(small, date=datetime.date(2027, 1, 6), season=season)

    def calendar_after(minutes):
        later = timezone.now() + datetime.timedelta(minutes=minutes)
        with patch("django.utils.timezone.now", return_value=later):
            publish(tmp_path, "--club", "Test Club")
        return (tmp_path / f"seasons/{season.pk}/calendar.ics").read_bytes()

    assert calendar_after(0) == calendar_after(2)
    season.events.update(date=datetime.date(2027, 1, 13))
    assert b"DTSTART;VALUE=DATE:20270113" in calendar_after(4)


@pytest.mark.parametrize("files_that_fit", [0, 1, 2])
def test_a_full_disk_does_not_block_the_next_publication(tmp_path, files_that_fit):
    write_folder(tmp_path, {"a.html": b"old", "gone.html": b"old"})
    files, room, write = {"a.html": b"new", "b.html": b"new"}, [True] * files_that_fit, Path.write_bytes

    def fill_up(path, content):
        write(path, content if room else b"")
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    with patch.object(Path, "write_bytes", fill_up), pytest.raises(OSError, match="No space"):
        write_folder(tmp_path, files)
    assert all(read(tmp_path).values())
    write_folder(tmp_path, files)
    assert read(tmp_path).keys() == {*files, LIST} and read(tmp_path).items() >= files.items()


def test_a_list_that_an_older_version_left_empty_blocks_nothing(tmp_path):
    write_folder(tmp_path, {"a.html": b"old"})
    (tmp_path / LIST).write_bytes(b"")
    write_folder(tmp_path, {"a.html": b"new"})
    assert read(tmp_path)["a.html"] == b"new"


def test_a_tick_is_remembered_until_its_text_changes(small):
    client, address = organizer_client(small), f"/clubs/{small.pk}/website/"

    def boxes(condition=""):
        labels = html.fromstring(client.get(address).text).xpath(f"//label[input[@name='text']{condition}]")
        return {label.text_content().strip(): label[0].get("value") for label in labels}

    make_night(small, date=datetime.date.today() + datetime.timedelta(days=2))
    small.events.update(place="The Legion", note="Door code 4471")
    assert not boxes("[@checked]")
    client.post(address, {"action": "save", "text": [boxes()["The Legion"]]})
    assert list(boxes("[@checked]")) == ["The Legion"]
    files = club_files(small)
    assert holding(files, "The Legion") and not holding(files, "Door code")
    small.events.update(place="The Legion, or 12 Elm Street")
    assert not holding(club_files(small), "Legion")


@pytest.mark.parametrize("theirs", ["index.html", "score", LIST])
def test_somebody_elses_file_in_the_way_stops_it_before_anything_is_written(tmp_path, theirs):
    (tmp_path / theirs).write_bytes(b"mine")
    with pytest.raises(CommandError, match=f"{theirs} was not published from here"):
        publish(tmp_path)
    assert read(tmp_path) == {theirs: b"mine"}


def test_an_edited_list_removes_nothing_outside_the_folder(tmp_path):
    (outside := tmp_path / "notes.txt").write_text("mine")
    write_folder(folder := tmp_path / "site", {"a.html": b""})
    with (folder / LIST).open("a") as listing:
        listing.write(f"../notes.txt\n{outside}\n\n")
    write_folder(folder, {"b.html": b""})
    assert set(read(tmp_path)) == {"notes.txt", "site/b.html", f"site/{LIST}"}


def test_an_organizer_downloads_it_from_share(small, tmp_path):
    client, address = organizer_client(small), f"/clubs/{small.pk}/website/"
    tomorrow = make_night(small, date=datetime.date.today() + datetime.timedelta(days=2)).event
    assert address in client.get(f"/clubs/{small.pk}/sharing/").text
    job = client.post(address)["Location"]
    zipfile.ZipFile(io.BytesIO(b"".join(client.get(f"{job}file/").streaming_content))).extractall(tmp_path)
    files = read(tmp_path)
    assert holding(files, "Ann Q.") and not holding(files, "Quill")
    # A page that is read days later must not say "tomorrow" or only "Thursday".
    assert f"Next: {tomorrow.date:%A, %B} {tomorrow.date.day}" in text_of(files["index.html"])
    assert [Client().get(url).status_code for url in (f"{job}file/", small.get_absolute_url())] == [404, 404]
    publish(tmp_path)
    assert not (tmp_path / "players").exists()
