"""A throwaway database, where a club's file is brought up to this version before the site takes any of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.cache import caches
from django.core.cache.backends.dummy import DummyCache
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.utils import ConnectionHandler

from games.features.files.services.importing.steps import clear_stopped
from games.features.hosting.services.backups.archive import DAMAGE
from games.features.hosting.services.backups.restore import load_table
from games.features.hosting.services.backups.schema import Schema, TableModel
from games.features.hosting.services.moving.club_file import ClubFile, damaged
from games.models import Club, Import

#: Is told how much is done, out of how much, and of what. It may raise an exception to stop the work.
Progress = Callable[[int, int, str], None]

#: What the site's own code raises when it is given data that it never stores.
BAD_DATA = (
    *(kind for kind in DAMAGE if kind is not OSError),
    ValidationError,
    IntegrityError,
    DataError,
    ArithmeticError,
    AssertionError,
    StopIteration,
)
#: SQLite keeps a database with no name in a temporary file, which goes even if the process is killed.
_TEMPORARY = {"ENGINE": "django.db.backends.sqlite3", "NAME": "file:"}


class Scratch:
    def __init__(self) -> None:
        self._database = ConnectionHandler({"default": dict(_TEMPORARY)})["default"]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Inside the block, this thread reaches neither the site's database nor its cache."""
        real = connections["default"], caches["default"]
        connections["default"], caches["default"] = self._database, DummyCache("", {})
        try:
            yield
        finally:
            connections["default"], caches["default"] = real

    def close(self) -> None:
        self._database.close()


@contextmanager
def blaming(fault: str) -> Iterator[None]:
    """Refuse the file, for this reason, if the block trips over its data."""
    try:
        yield
    except BAD_DATA as cause:
        raise damaged(fault) from cause


def unreadable(table: TableModel) -> str:
    return f"its list of {table._meta.verbose_name} records can't be read"


def fill(file: ClubFile, progress: Progress) -> None:
    """Load the file into the scratch database that is in use, and migrate it."""
    tables = list(file.schema.tables.values())
    file.schema.create_tables()
    with connection.constraint_checks_disabled():
        for done, table in enumerate(tables):
            progress(done, len(tables), "Reading the file")
            if file.is_wanted(table._meta.db_table):
                with blaming(unreadable(table)), transaction.atomic():
                    load_table(table, file)
    with blaming("it refers to records that are not in it"):
        connection.check_constraints()
    _migrate(file.schema, progress)
    # An import that was under way when the file was made will never be finished.
    with blaming(unreadable(Import)):
        Club.with_arriving.update(is_arriving=False)
        Import.objects.exclude(state=Import.State.DONE).update(state=Import.State.CLEARING)
        clear_stopped(Import.objects.all())
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _migrate(schema: Schema, progress: Progress) -> None:
    steps = schema.steps_to_come
    if not steps:
        return
    state = schema.state()
    for done, step in enumerate(steps):
        progress(done, len(steps), "Bringing it up to this version")
        with blaming("it can't be brought up to this version"), connection.schema_editor() as editor:
            state = step.apply(state, editor)
