"""Reading models with SQL written by hand, for the few reads that every phone in a hall makes.

The ORM takes several times as long to write a query with joins as the database takes to answer it.
Use the ORM everywhere else.
"""

import datetime
import json
import uuid
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.db import connection, models

from games.models import Round

M = TypeVar("M", bound=models.Model)

#: The kinds of field that one of the two databases gives in another form, and how each is read.
_READERS: dict[type, Callable[[Any], Any]] = {
    models.JSONField: lambda value: json.loads(value) if isinstance(value, str) else value,
    models.UUIDField: lambda value: uuid.UUID(value) if isinstance(value, str) else value,
    models.DateTimeField: lambda value: value if value.tzinfo else value.replace(tzinfo=datetime.UTC),
}
#: A round's seating is long, and no game needs it. It is fetched if it is asked for.
_DEFERRED = (Round._meta.get_field("plan"),)


class _Table:
    """One table's columns, which begin at `start` in a row."""

    def __init__(self, model: type[models.Model], alias: str, start: int) -> None:
        fields = [one for one in model._meta.concrete_fields if one not in _DEFERRED]
        self.model, self.alias, self.span = model, alias, slice(start, start + len(fields))
        self.columns = [f'"{alias}"."{field.column}"' for field in fields]
        self._names, self._key = [field.attname for field in fields], fields.index(model._meta.pk)
        self._readers = [(n, _READERS[type(one)]) for n, one in enumerate(fields) if type(one) in _READERS]

    def read(self, row: Sequence[Any]) -> Any:
        values = list(row[self.span])
        if values[self._key] is None:
            return None
        for index, reader in self._readers:
            if values[index] is not None:
                values[index] = reader(values[index])
        return self.model.from_db("default", self._names, values)


class Select(Generic[M]):
    """A model's rows with the rows that they point at, such as `Select(Link, "game", "game__event")`.

    In SQL the model's table is called `own`, and each other table by its path. List a path after its parent.
    No manager is used, so hidden rows are not left out.
    """

    def __init__(self, model: type[M], *related: str) -> None:
        last = _Table(model, "own", 0)
        self._tables, joins = {"": last}, ""
        for path in related:
            parent_path, _, name = path.rpartition("__")
            parent = self._tables[parent_path]
            key: Any = parent.model._meta.get_field(name)
            last = self._tables[path] = _Table(key.related_model, path, last.span.stop)
            joins += f' LEFT JOIN {last.model._meta.db_table} "{path}"'
            joins += f' ON "{path}".id = "{parent.alias}"."{key.column}"'
        columns = ", ".join(column for table in self._tables.values() for column in table.columns)
        self._sql = f"SELECT {columns} FROM {model._meta.db_table} own{joins} WHERE "

    def where(self, sql: str, *values: Any, lock: bool = False) -> list[M]:
        """`sql` is everything after WHERE, with `%s` for each value. `lock` locks the model's own rows."""
        if lock and connection.features.has_select_for_update:
            sql += " FOR UPDATE OF own"
        with connection.cursor() as cursor:
            cursor.execute(self._sql + sql, values)
            return [self._read(row) for row in cursor.fetchall()]

    def first(self, sql: str, *values: Any, lock: bool = False) -> M | None:
        return next(iter(self.where(sql, *values, lock=lock)), None)

    def _read(self, row: Sequence[Any]) -> Any:
        found = {}
        for path, table in self._tables.items():
            found[path] = table.read(row)
            if path and found[path] is not None:
                parent, _, name = path.rpartition("__")
                setattr(found[parent], name, found[path])
        return found[""]
