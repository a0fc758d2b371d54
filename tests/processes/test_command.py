import json

import pytest

from tests.contents import EVERYTHING


@pytest.mark.parametrize("arguments", [["--help"], ["serve", "--help"]])
def test_what_needs_no_data_makes_no_folder(new_site, arguments):
    site = new_site(first_run=True)
    assert site.run(*arguments).stdout
    assert not site.folder.exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["deal"], {}, "no command “deal”"),
        (["serve", "--port", "many"], {}, "invalid int value"),
        (["restore", __file__], {}, "not a backup"),
        (["audit"], {"DATABASE_URL": "nonsense"}, "DATABASE_URL must look like"),
        (["audit"], {"EUCHRE_TIME_ZONE": "Mars/Olympus"}, "EUCHRE_TIME_ZONE"),
        (["audit"], {"EUCHRE_PUBLIC_URL": "euchre.example.org"}, "EUCHRE_PUBLIC_URL must look like"),
        (["audit"], {"EUCHRE_DATA_DIR": f"{__file__}/data"}, "Not a directory"),
    ],
)
def test_a_failure_is_one_sentence(new_site, arguments, variables, words):
    site = new_site(first_run=True, **variables)
    done = site.run(*arguments, succeeds=False)
    assert words in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert not site.folder.exists()


def test_a_damaged_database_is_one_sentence(new_site):
    site = new_site()
    (site.folder / "euchre.sqlite3").write_text("These are not the bytes of a database." * 10)
    assert site.run("audit", succeeds=False).stderr == "The database failed: file is not a database.\n"


def test_the_deployment_checks_are_clean_for_https(new_site):
    site = new_site(EUCHRE_PUBLIC_URL="https://euchre.example.org")
    site.run("audit")
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_a_club_moves_from_a_laptop_to_a_server_and_back(new_site, tmp_path):
    laptop, server, second_laptop = new_site(), new_site("postgresql"), new_site(first_run=True)
    laptop.run("demo")
    original = json.loads(laptop.python(EVERYTHING))
    assert len(original["games_hand"]) > 1000

    for name, source, target in [("there.zip", laptop, server), ("back.zip", server, second_laptop)]:
        source.run("backup", tmp_path / name)
        target.run("restore", tmp_path / name)
        assert json.loads(target.python(EVERYTHING)) == original

    new_game = "from tests.factories import make_game; print(make_game(score=(10, 2)).pk)"
    assert server.python(new_game) == second_laptop.python(new_game) == str(len(original["games_game"]) + 1)
    assert "agrees" in server.run("audit").stdout


def test_any_name_can_be_printed_to_a_pipe_that_has_a_windows_code_page(new_site, tmp_path):
    said = new_site(PYTHONIOENCODING="cp1252").run("backup", tmp_path / "Łódź.zip").stdout
    assert "Łódź.zip" in said
