"""Keep a small database and backup made by this version, which every later version must open whole.

The Python interface is listed beside them.
Run once per release, from the checkout: `python -m tests.kept.make`. Never remake a released version's.
"""

import gzip
import json
import tempfile
from pathlib import Path

from euchre_league import __version__
from tests.contents import EVERYTHING
from tests.processes.programs import Site

HERE = Path(__file__).parent


def keep(folder):
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "data"))
        site.run("audit")
        site.python("from tests.kept.sample import fill; fill()")
        site.run("backup", folder / "backup.zip", "--replace")
        rows = {table: len(rows) for table, rows in json.loads(site.python(EVERYTHING)).items()}
        seen = json.loads(site.python("from tests.kept.sample import describe; describe()"))
        (folder / "expected.json").write_text(json.dumps({"rows": rows, **seen}, indent=1) + "\n")
        names = site.python(
            "import json, tests.kept.interface as i; print(json.dumps(i.interface(), indent=1))"
        )
        (folder / "interface.json").write_text(names.strip() + "\n")
        database = (site.folder / "euchre.sqlite3").read_bytes()
        (folder / "euchre.sqlite3.gz").write_bytes(gzip.compress(database, mtime=0))
    empty = [table for table, count in rows.items() if table.startswith("games_") and not count]
    print(f"Kept {folder}. Tables left empty: {', '.join(empty) or 'none'}.")


if __name__ == "__main__":
    keep(HERE / __version__)
