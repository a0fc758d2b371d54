"""Whoever 1.0.0 had marked as paid is still paid."""

import gzip
import json
import sqlite3
from contextlib import closing

from tests.kept.make import HERE

PAID = """
import json
from games.features.money.queries.accounts import Books
from games.models import Entrant

print(json.dumps([one.pk for one in Entrant.objects.order_by("pk") if Books(one.event).has_paid(one.who)]))
"""


def test_paid_marks_move_to_the_ledger(new_site):
    site = new_site(first_run=True)
    site.folder.mkdir()
    file = site.folder / "euchre.sqlite3"
    file.write_bytes(gzip.decompress((HERE / "1.0.0" / "euchre.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE games_entrant SET paid = id % 2, present = present AND id > 1")
        paid = [pk for (pk,) in database.execute("SELECT id FROM games_entrant WHERE paid ORDER BY id")]
    site.run("audit")
    assert json.loads(site.python(PAID)) == paid != []
