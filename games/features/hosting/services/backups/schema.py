"""What tables a database has, going by its migrations."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import AutoField, Model

from games.features.common.services.base import Refused

TableModel = type[Model]


@dataclass
class Schema:
    """The tables as these migrations leave them. Each migration is "app.name"."""

    migrations: list[str]

    @classmethod
    def of_database(cls) -> Self:
        applied = MigrationRecorder(connection).applied_migrations()
        schema = cls(sorted(f"{app}.{name}" for app, name in applied))
        if schema.is_newer:
            raise Refused("This data was last used by a newer version of Euchre League: upgrade to open it.")
        return schema

    @cached_property
    def _loader(self) -> MigrationLoader:
        return MigrationLoader(None)

    @cached_property
    def _known(self) -> dict[str, Migration]:
        """This version's migrations, in the order in which they run."""
        graph = self._loader.graph
        nodes = (node for leaf in graph.leaf_nodes() for node in graph.forwards_plan(leaf))
        return {".".join(node): self._loader.disk_migrations[node] for node in nodes}

    @property
    def is_newer(self) -> bool:
        return bool(set(self.migrations) - set(self._known))

    @property
    def is_older(self) -> bool:
        return bool(set(self._known) - set(self.migrations))

    @property
    def steps(self) -> list[Migration]:
        return [migration for name, migration in self._known.items() if name in self.migrations]

    @property
    def steps_to_come(self) -> list[Migration]:
        return [migration for name, migration in self._known.items() if name not in self.migrations]

    @property
    def is_whole(self) -> bool:
        """Whether it names every migration that those it names depend on."""
        nodes = self._loader.graph.node_map
        needed = (parent.key for step in self.steps for parent in nodes[step.app_label, step.name].parents)
        return all(".".join(key) in self.migrations for key in needed)

    def state(self) -> ProjectState:
        return self._loader.project_state([(step.app_label, step.name) for step in self.steps])

    @cached_property
    def tables(self) -> dict[str, TableModel]:
        models = self.state().apps.get_models(include_auto_created=True)
        return {model._meta.db_table: model for model in models if not model._meta.proxy}

    def create_tables(self) -> None:
        """Make the tables, empty. Running the migrations would give the same ones, but takes seconds."""
        with connection.schema_editor() as editor:
            for table in self.tables.values():
                if not table._meta.auto_created:
                    editor.create_model(table)

    def holds_data(self) -> bool:
        """Whether anyone has used the site. A link alone, such as `serve`'s setup link, doesn't count."""
        used = (name for name in ("auth_user", "games_club", "games_game") if name in self.tables)
        return any(self.tables[name]._base_manager.exists() for name in used)


def columns(table: TableModel) -> dict[str, Any]:
    return {field.attname: field for field in table._meta.concrete_fields}


def last_ids(tables: Iterable[TableModel]) -> dict[str, int]:
    """The last id that each table handed out, even if that row has gone."""
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%(table)s, %(column)s))"
    else:
        sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %(table)s"
    found = {}
    with connection.cursor() as cursor:
        for table in tables:
            if isinstance(key := table._meta.pk, AutoField):
                cursor.execute(sql, {"table": table._meta.db_table, "column": key.column})
                found[table._meta.db_table] = cursor.fetchone()[0] or 0
    return found


def reserve_ids(table: TableModel, count: int) -> list[int]:
    """Rising ids that the table will never hand out itself. Call this inside a transaction."""
    if connection.vendor != "postgresql":
        last = last_ids([table])[table._meta.db_table]
        set_last_id(table, last + count)
        return list(range(last + 1, last + count + 1))
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table._meta.db_table, table._meta.pk.column])
        cursor.execute("SELECT nextval(%s) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
        return sorted(pk for (pk,) in cursor.fetchall())


def set_last_id(table: TableModel, last: int) -> None:
    name = table._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name, table._meta.pk.column, last]
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name, last])
