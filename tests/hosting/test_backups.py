import errno
import io
import json
import threading
import zipfile
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.features.common.services.links import link_for
from games.features.hosting.services import upgrades
from games.features.hosting.services.audit import audit
from games.features.hosting.services.backups import site
from games.features.hosting.services.backups.archive import Backup
from games.models import Change, Club, Game, Hand, Link, Match, Player, Team
from tests.contents import everything
from tests.factories import (
    euchred,
    loner,
    made,
    make_club,
    make_game,
    make_night,
    make_players,
    organizer_client,
    phone,
    play,
)

pytestmark = pytest.mark.django_db
committing = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "backups"


def busy_club(name, names=("Zoë", "O'Neil, Jr.", "李明", '=1+1 "x"\n')):
    club = make_club(name)
    players = make_players(club, names)
    Team.objects.create(club=club, name=f"{name} team").members.set(players[:2])
    stage = make_night(club, f"{name} night")
    Match.objects.create(stage=stage, home=club.teams.get(), away=club.teams.create(name=f"{name} guests"))
    make_game(stage, players, hands=[loner(0), loner(2), euchred(1)])
    game = make_game(stage, players)
    play(game, made(1), actor=phone(game))
    link_for(Link.Scope.MEMBERS, club=club)
    club.uploads.create(filename="scores.xlsx", content=bytes(range(256)))
    return club


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.fixture
def backup(tmp_path):
    busy_club("Elm")
    assert "1 club, 4 players, 2 games, 4 hands" in run("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewrite(path, name, change):
    """Change one member of a backup, with a checksum that fits."""
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)


@committing
def test_replacing_brings_back_every_row_keeps_what_was_there_and_reuses_no_id(backup, folder):
    before = everything()
    later = busy_club("Oak")

    assert "before-restore" in run("restore", backup, "--replace")

    assert everything() == before
    (kept,) = folder.glob("before-restore-*")
    with kept.open("rb") as file:
        assert "2 clubs" in str(Backup(file).manifest)
    assert make_club("Ash").pk > later.pk


def test_restore_never_overwrites_unasked(backup):
    busy_club("Oak")
    before = everything()
    with pytest.raises(CommandError, match="--replace"):
        run("restore", backup)
    assert everything() == before


def test_backup_never_overwrites_unasked(backup):
    first = backup.read_bytes()
    busy_club("Oak")
    with pytest.raises(CommandError, match="already exists"):
        run("backup", backup)
    assert backup.read_bytes() == first
    assert "2 clubs" in run("backup", backup, "--replace")


def flip_a_byte(path):
    with zipfile.ZipFile(path) as archive:
        member = archive.getinfo("tables/games_hand.jsonl")
    content = bytearray(path.read_bytes())
    content[member.header_offset + len(member.FileHeader(zip64=True)) + member.compress_size // 2] ^= 1
    path.write_bytes(content)


def skip_a_migration(path):
    with zipfile.ZipFile(path) as archive:
        migrations = json.loads(archive.read("backup.json"))["migrations"]
    migrations.remove("games.0002_removals")
    described(migrations=migrations)(path)


def described(**changes):
    return lambda path: rewrite(path, "backup.json", lambda text: json.dumps(json.loads(text) | changes))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_text("player,score\n"), "not a backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "damaged"),
        (flip_a_byte, "damaged"),
        (
            lambda path: rewrite(path, "tables/games_hand.jsonl", lambda rows: rows.split(b"\n", 1)[1]),
            "damaged",
        ),
        (lambda path: rewrite(path, "backup.json", lambda text: "[]"), "damaged"),
        (described(tables={}), "damaged"),
        (skip_a_migration, "damaged"),
        (described(format=2), "newer version"),
        (described(version="99.0.0"), "newer version"),
        (described(migrations=["games.9999_later"]), "newer version"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_touched(backup, folder, spoil, reason):
    spoil(backup)
    before = everything()
    with pytest.raises(CommandError, match=reason):
        run("restore", backup, "--replace")
    assert everything() == before
    assert not folder.exists()


@committing
def test_a_restore_that_fails_part_way_changes_nothing(backup):
    busy_club("Oak")
    before = everything()
    rewrite(backup, "tables/games_club.jsonl", lambda rows: b"[987654," + rows.split(b",", 1)[1])
    with pytest.raises(CommandError, match="nothing was changed"):
        run("restore", backup, "--replace")
    assert everything() == before


@committing
def test_an_older_database_is_backed_up_before_migrating_and_that_backup_restores(folder):
    busy_club("Elm")
    before = everything()
    call_command("migrate", "axes", "0005", verbosity=0)

    run("audit")

    (kept,) = folder.glob("before-upgrade-*")
    with kept.open("rb") as file:
        assert Backup(file).schema.is_older
    busy_club("Oak")
    run("restore", kept, "--replace")
    assert everything() == before


@committing
def test_an_upgrade_that_is_cut_short_makes_no_second_backup(folder, monkeypatch):
    def one_step_only():
        call_command("migrate", "axes", "0006", verbosity=0)
        raise KeyboardInterrupt

    busy_club("Elm")
    call_command("migrate", "axes", "0005", verbosity=0)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(upgrades, "migrate", one_step_only)
        upgrades.make_ready()
    upgrades.make_ready()
    assert len(list(folder.iterdir())) == 1

    # The next upgrade has a backup of its own.
    call_command("migrate", "axes", "0006", verbosity=0)
    upgrades.make_ready()
    assert len(list(folder.iterdir())) == 2


def test_a_backup_has_no_name_while_its_tables_are_written(tmp_path, monkeypatch):
    seen = set()
    monkeypatch.setattr(site, "_all_rows", lambda table: seen.update(tmp_path.iterdir()) or [])
    site.back_up(tmp_path / "backup.zip")
    assert (seen, list(tmp_path.iterdir())) == (set(), [tmp_path / "backup.zip"])


def test_a_database_from_a_newer_version_is_refused():
    with connection.cursor() as cursor:
        sql = (
            "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_later', '2030-01-01')"
        )
        cursor.execute(sql)
    with pytest.raises(CommandError, match="newer version"):
        run("audit")


@committing
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(tmp_path, monkeypatch):
    busy_club("Elm")
    game, all_rows = Game.objects.get(ending=""), site._all_rows

    def score():
        play(game, made(0))
        connection.close()

    def scoring_meanwhile(table):
        if table._meta.db_table == Hand._meta.db_table:
            scorer = threading.Thread(target=score)
            scorer.start()
            scorer.join()
        return all_rows(table)

    monkeypatch.setattr(site, "_all_rows", scoring_meanwhile)
    assert "4 hands" in run("backup", tmp_path / "backup.zip")
    assert Hand.objects.count() == 5


@committing
class TestRolling:
    @pytest.fixture
    def roll_at(self, monkeypatch, folder):
        def roll_at(minutes):
            moment = datetime(2026, 3, 4, 12, tzinfo=UTC) + timedelta(minutes=minutes)
            monkeypatch.setattr(timezone, "now", lambda: moment)
            site.back_up_if_due(every=timedelta(minutes=15))
            return sorted(path.name for path in folder.iterdir())

        return roll_at

    def test_one_is_taken_only_when_due_and_something_has_changed(self, roll_at):
        assert roll_at(0) == []
        busy_club("Elm")
        assert roll_at(1) == roll_at(20) == ["auto-2026-03-04-120100Z.zip"]
        busy_club("Oak")
        assert len(roll_at(10)) == 1
        assert roll_at(40) == ["auto-2026-03-04-120100Z.zip", "auto-2026-03-04-124000Z.zip"]

    @pytest.mark.only_writer
    def test_no_table_is_read_when_nothing_was_written(self, roll_at):
        busy_club("Elm")
        roll_at(0)
        with CaptureQueriesContext(connection) as queries:
            assert len(roll_at(20)) == 1
        assert len(queries) == 1
        # This write is not logged, and raises no version.
        Club.objects.update(name="Ash")
        assert len(roll_at(40)) == 2

    def test_two_in_one_second_leave_the_later(self, roll_at, folder):
        busy_club("Elm")
        roll_at(0)
        busy_club("Oak")
        site.back_up_if_due(every=timedelta(0))
        (kept,) = folder.iterdir()
        with kept.open("rb") as file:
            assert str(Backup(file).manifest).startswith("2 clubs")

    def test_what_any_killed_backup_left_is_cleared(self, roll_at, folder):
        folder.mkdir()
        for name in ("auto", "before-upgrade", "before-restore"):
            (folder / f".{name}-2026-01-01-000000Z.zip.x1.part").touch()
        assert roll_at(0) == []

    def test_the_latest_and_one_a_day_are_kept_and_nothing_else_is_pruned(self, roll_at, folder, settings):
        settings.TIME_ZONE = "UTC"
        folder.mkdir()
        nights = [f"{datetime(2025, 1, 1) + timedelta(weeks=week):%Y-%m-%d}" for week in range(40)]
        others = ["before-upgrade-2020-01-01-000000Z.zip", "mine.zip"]
        tonight = [f"auto-2026-03-04-{hour:02}{half}00Z.zip" for hour in range(11) for half in ("00", "30")]
        for name in [*others, *tonight, *(f"auto-{day}-{h}0000Z.zip" for day in nights for h in (20, 21))]:
            (folder / name).touch()
        busy_club("Elm")

        last_of_nights = [f"auto-{day}-210000Z.zip" for day in nights[-29:]]
        assert roll_at(0) == [*last_of_nights, *tonight[-11:], "auto-2026-03-04-120000Z.zip", *others]


@committing
class TestSecondFolder:
    PAGE = "/account/backups/"

    def test_backups_are_copied_there_and_the_page_says_when_or_why_not(self, folder, tmp_path_factory):
        client, second = organizer_client(busy_club("Elm")), tmp_path_factory.mktemp("synced")
        assert self.PAGE in client.get("/account/").text
        page = client.post(self.PAGE, {"folder": f'"{second}"'}, follow=True).text
        (copy,) = second.iterdir()
        assert copy.read_bytes() == (folder / copy.name).read_bytes()
        assert "A copy was last made there on" in page
        assert ".m.." not in page
        assert f"Find it in <code>{folder}</code>" in page

        unplugged = second.rename(second.with_suffix(".away"))
        busy_club("Oak")
        site.back_up_if_due(every=timedelta(0))
        assert "failed: the folder is not there" in client.get(self.PAGE).text
        assert not second.exists()

        unplugged.rename(second)
        site.back_up_if_due(every=timedelta(0))
        assert "failed" not in client.get(self.PAGE).text
        with max(second.iterdir()).open("rb") as file:
            assert str(Backup(file).manifest).startswith("2 clubs")

    def test_a_damaged_backup_is_made_again_and_never_copied_over_a_whole_one(self, folder, tmp_path_factory):
        busy_club("Elm")
        second = tmp_path_factory.mktemp("synced")
        site.set_second_folder(str(second))
        (latest,) = folder.iterdir()
        latest.write_bytes(latest.read_bytes()[:500])
        site.back_up_if_due(every=timedelta(0))
        for backup in (max(folder.iterdir()), *second.iterdir()):
            with backup.open("rb") as file:
                assert str(Backup(file).manifest).startswith("1 club")

    def test_a_full_disk_there_spoils_no_copy_and_stops_no_backup(
        self, folder, tmp_path_factory, monkeypatch
    ):
        def fill_up(original, copy):
            copy.write(b"PK")
            raise OSError(errno.ENOSPC, "No space left on device")

        client, second = organizer_client(busy_club("Elm")), tmp_path_factory.mktemp("synced")
        site.set_second_folder(str(second))
        before = {copy: copy.read_bytes() for copy in second.iterdir()}
        busy_club("Oak")
        monkeypatch.setattr(site, "shutil", SimpleNamespace(copyfileobj=fill_up))
        site.back_up_if_due(every=timedelta(0))
        assert {copy: copy.read_bytes() for copy in second.iterdir()} == before
        assert "failed: No space left on device" in client.get(self.PAGE).text
        with max(folder.iterdir()).open("rb") as file:
            assert str(Backup(file).manifest).startswith("2 clubs")

    def test_a_folder_that_will_not_do_is_refused_and_stays_in_the_box(self, tmp_path):
        client = organizer_client(make_club())
        for typed, why in [
            ("Dropbox", "no such folder"),
            ("x" * 999, "no such"),
            (tmp_path, "own data folder"),
        ]:
            page = client.post(self.PAGE, {"folder": str(typed)}).text
            assert why in page and f'value="{typed}"' in page

    def test_only_whoever_set_up_the_site_may_name_it(self, tmp_path_factory):
        make_club()
        client, second = organizer_client(make_club("Other")), tmp_path_factory.mktemp("theirs")
        assert self.PAGE not in client.get("/account/").text
        assert client.post(self.PAGE, {"folder": str(second)}).status_code == 403
        assert not list(second.iterdir())


class TestAClubsDownload:
    def download(self, club):
        response = organizer_client(club).get(f"/clubs/{club.pk}/backup/")
        assert "attachment" in response["Content-Disposition"]
        return b"".join(response.streaming_content)

    @committing
    def test_it_restores_as_a_site_with_only_that_club(self, tmp_path):
        club = busy_club("Elm")
        alone = everything()
        busy_club("Oak", names=("Otto", "Olga", "Omar", "Opal"))
        Game.objects.filter(club=club, ending="").update(next_game=make_game())
        (tmp_path / "club.zip").write_bytes(self.download(club))

        run("restore", tmp_path / "club.zip", "--replace")

        restored = everything()
        for table in alone:
            if table.startswith("games_") and table != "games_link":
                assert restored[table] == alone[table], table
        assert Link.objects.count() == len(alone["games_link"])
        assert not Link.objects.valid()
        assert not User.objects.get().has_usable_password()
        assert Change.objects.exclude(link=None).exists()
        assert (audit().games, audit().faults) == (2, {})

    @committing
    def test_it_holds_no_secret_and_nothing_of_anyone_else(self):
        club, other = busy_club("Elm"), busy_club("Oak", names=("Otto", "Olga", "Omar", "Opal"))
        make_game(players=make_players(None, ("Quentin", "Quinn", "Queenie", "Quincy")))
        with zipfile.ZipFile(io.BytesIO(self.download(club))) as archive:
            text = b"".join(archive.read(name) for name in archive.namelist()).decode()

        assert "Elm night" in text
        for secret in [
            *Link.objects.values_list("token", flat=True),
            *User.objects.values_list("password", flat=True),
            *Player.objects.exclude(club=club).values_list("name", flat=True),
            f'"{other.organizers.get().username}"',
            "Oak night",
        ]:
            assert secret not in text

    def test_only_its_own_organizers_get_it(self, client):
        club, other = make_club(), make_club("Other")
        address = f"/clubs/{club.pk}/backup/"
        assert [client.get(address).status_code, organizer_client(other).get(address).status_code] == [
            404,
            404,
        ]
        Club.objects.update(is_public=True)
        assert [client.get(address).status_code, organizer_client(other).get(address).status_code] == [
            302,
            403,
        ]
        assert organizer_client(club).post(address).status_code == 405


@committing
def test_backup_writes_nothing_in_a_read_only_data_folder(backup, monkeypatch, settings, tmp_path):
    # The tests may run as root, whom no folder's permissions stop.
    monkeypatch.setattr("games.features.hosting.services.folder.os.access", lambda *_: False)
    connection.close()
    (settings.DATA_DIR / "setup.lock").unlink(missing_ok=True)
    before = set(settings.DATA_DIR.iterdir())
    assert "1 club, 4 players, 2 games, 4 hands" in run("backup", tmp_path / "again.zip")
    assert set(settings.DATA_DIR.iterdir()) - before == {tmp_path / "again.zip"}
