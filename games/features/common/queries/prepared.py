"""Querysets whose SQL is built once, for the few reads that every hand and every poll makes.

Django takes several times longer to build such a statement than the database takes to run it. Only the
statement is kept: every call reads the database.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection, models
from django.db.models import QuerySet
from django.db.models.query import ModelIterable, RelatedPopulator  # type: ignore[attr-defined]

Row = TypeVar("Row")
_FIELDS: dict[str, models.Field] = {"now": models.DateTimeField(), "token": models.TextField()}


class Given(models.Expression):
    """Stands for the call's keyword of this name: `now` is a time, `token` text, and any other a number."""

    def __init__(self, name: str) -> None:
        super().__init__(_FIELDS.get(name) or models.BigIntegerField())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class Prepared(Generic[Row]):
    """Decorates a function that gives a queryset of models (perhaps with `select_related`) or of tuples."""

    def __init__(self, queryset: Callable[[], QuerySet[Any, Row]]) -> None:
        self.queryset = queryset

    def __call__(self, **given: Any) -> list[Row]:
        sql, slots, make = self._compiled
        values = [
            slot.output_field.get_db_prep_value(given[slot.name], connection)
            if isinstance(slot, Given)
            else slot
            for slot in slots
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, values)
            return [make(list(row)) for row in cursor.fetchall()]

    def first(self, **given: Any) -> Row | None:
        return next(iter(self(**given)), None)

    @cached_property
    def _compiled(self) -> tuple[str, tuple[Any, ...], Callable[[list[Any]], Any]]:
        rows = self.queryset()
        compiler: Any = rows.query.get_compiler(rows.db)
        sql, slots = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select]).items()
        is_models = issubclass(rows._iterable_class, ModelIterable)
        build = _model_maker(compiler, rows.db) if is_models else tuple

        def make(row: list[Any]) -> Any:
            for index, (steps, column) in converters:
                for step in steps:
                    row[index] = step(row[index], column, compiler.connection)
            return build(row)

        return sql, slots, make


def _model_maker(compiler: Any, db: str) -> Callable[[list[Any]], models.Model]:
    info, select = compiler.klass_info, compiler.select
    own = slice(info["select_fields"][0], info["select_fields"][-1] + 1)
    names = [column.target.attname for column, *_ in select[own]]
    related = [RelatedPopulator(its, select, db) for its in info.get("related_klass_infos", ())]

    def make(row: list[Any]) -> models.Model:
        made: models.Model = info["model"].from_db(db, names, row[own])
        for populator in related:
            populator.populate(row, made)
        for name, index in compiler.annotation_col_map.items():
            setattr(made, name, row[index])
        return made

    return make
