"""What each released version left behind still opens whole. `tests/kept/make.py` adds a version."""

import gzip
import json

import pytest

from euchre_league import __version__
from tests.contents import EVERYTHING
from tests.kept.make import HERE

VERSIONS = sorted({__version__, *(path.parent.name for path in HERE.glob("*/backup.zip"))})


def assert_whole(site, version):
    expected = json.loads((HERE / version / "expected.json").read_text())
    assert f"Replayed {len(expected['scores'])} games: every stored result agrees" in site.run("audit").stdout
    rows = json.loads(site.python(EVERYTHING))
    for table, count in expected.pop("rows").items():
        if table.startswith("games_"):
            assert len(rows[table]) == count, table
    assert json.loads(site.python("from tests.kept.sample import describe; describe()")) == expected


@pytest.mark.parametrize("version", VERSIONS)
def test_a_kept_database_opens(new_site, version):
    site = new_site(first_run=True)
    site.folder.mkdir()
    kept = gzip.decompress((HERE / version / "euchre.sqlite3.gz").read_bytes())
    (site.folder / "euchre.sqlite3").write_bytes(kept)
    assert_whole(site, version)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_kept_backup_restores(new_site, database, version):
    site = new_site(database, first_run=True)
    site.run("restore", HERE / version / "backup.zip")
    assert_whole(site, version)
