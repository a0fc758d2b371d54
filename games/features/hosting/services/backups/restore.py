"""Putting a backup in the place of the database's contents."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max

from games.features.common.services.base import Refused
from games.features.hosting.services.backups.archive import Backup
from games.features.hosting.services.backups.old_mail import hold_old_mail, unsubscribes
from games.features.hosting.services.backups.schema import Schema, TableModel, columns, last_ids, set_last_id
from games.features.hosting.services.backups.site import keep_backup
from games.features.hosting.services.folder import setup_lock
from games.features.hosting.services.upgrades import migrate, note_upgrade

_VERSIONED = ("games_event", "games_game")


def restore(backup: Backup, *, replace: bool) -> Path | None:
    """Restore everything or nothing. If the site had data, give the path of the backup made of it."""
    with setup_lock():
        present, kept = Schema.of_database(), None
        if present.holds_data():
            if not replace:
                raise Refused("This site already has data: add --replace to put the backup in its place.")
            kept = keep_backup("before-restore")
        try:
            # SQLite lets tables be made inside a transaction only if its checks were off beforehand.
            with connection.constraint_checks_disabled(), transaction.atomic():
                _replace(present, backup)
        except (DataError, IntegrityError, ValidationError, TypeError, ValueError) as failure:
            cause = str(failure).partition("\n")[0].rstrip(".")
            raise Refused(f"This backup can't be loaded, so nothing was changed: {cause}.") from failure
        note_upgrade(backup.schema)
        migrate()
        return kept


def _replace(present: Schema, backup: Backup) -> None:
    issued = last_ids(present.tables.values())
    shown = {name: _versions(present.tables[name]) for name in _VERSIONED if name in present.tables}
    stopped = unsubscribes(present)
    ledger = MigrationRecorder.Migration._meta.db_table
    with connection.schema_editor() as editor:
        for name in {*present.tables, ledger} & set(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})

    backup.schema.create_tables()
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    recorder.migration_qs.bulk_create(
        recorder.Migration(app=step.app_label, name=step.name) for step in backup.schema.steps
    )
    for table in backup.schema.tables.values():
        load_table(table, backup)
    hold_old_mail(backup.schema, stopped)
    connection.check_constraints()

    # No id is ever given out twice, since browsers' sessions and open pages still hold the old ones.
    for name in last_ids(backup.schema.tables.values()):
        table = backup.schema.tables[name]
        highest = table._base_manager.aggregate(last=Max("pk"))["last"] or 0
        if last := max(highest, issued.get(name, 0), backup.manifest.last_ids.get(name, 0)):
            set_last_id(table, last)
    for name in shown.keys() & backup.schema.tables.keys():
        _pass_versions(backup.schema.tables[name], shown[name])


def _versions(table: TableModel) -> dict[int, int]:
    return dict(table._base_manager.values_list("pk", "version"))


def _pass_versions(table: TableModel, shown: dict[int, int]) -> None:
    """No version is used twice either, since phones and a running site's caches still hold the old ones."""
    for pk, version in _versions(table).items():
        if version < shown.get(pk, 0):
            table._base_manager.filter(pk=pk).update(version=shown[pk] + 1)


def load_table(table: TableModel, backup: Backup) -> None:
    """Load one table with plain SQL, since the ORM would overwrite `auto_now_add` fields."""
    name, quote, database = table._meta.db_table, connection.ops.quote_name, connections["default"]
    fields = [columns(table)[column] for column in backup.manifest.tables[name]["columns"]]
    names, marks = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    rows: Iterator[list[Any]] = (
        [
            field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in backup.rows(name)
    )
    with connection.cursor() as cursor:
        while batch := list(islice(rows, 2000)):
            cursor.executemany(f"INSERT INTO {quote(name)} ({names}) VALUES ({marks})", batch)
