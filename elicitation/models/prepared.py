"""Queries that every save runs. Django takes longer to build one than the database to run it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


class PreparedQuery(Generic[Row]):
    """Compiled once. Its rows, in no order, come with its annotations."""

    def __init__(self, query: QuerySet[Row]) -> None:
        self.query = query.order_by()

    def among(self, column: str, values: Collection[int | str], **equal: int) -> list[Row]:
        """Those whose `column` has one of the values. Columns' names are never a user's text."""
        if not values:
            return []
        compiler, sql, given, converters = self._compiled
        tests = [f'found."{column}" IN ({", ".join(["%s"] * len(values))})']
        tests += [f'found."{name}" = %s' for name in equal]
        with connection.cursor() as cursor:
            narrowed = f"SELECT * FROM ({sql}) found WHERE {' AND '.join(tests)}"
            cursor.execute(narrowed, [*given, *values, *equal.values()])
            rows = compiler.apply_converters(cursor.fetchall(), converters)
        return [self._instance(row, compiler.annotation_col_map) for row in rows]

    @cached_property
    def _compiled(self) -> tuple[Any, str, Any, Any]:
        compiler: Any = self.query.query.get_compiler(self.query.db)
        sql, given = compiler.as_sql()
        return compiler, sql, given, compiler.get_converters([each[0] for each in compiler.select])

    def _instance(self, row: list[Any], annotations: dict[str, int]) -> Row:
        names = [field.attname for field in self.query.model._meta.concrete_fields]
        instance = self.query.model.from_db(self.query.db, names, row[: len(names)])
        vars(instance).update({name: row[place] for name, place in annotations.items()})
        return instance


def insert_new(model: type[Model], rows: Sequence[dict[str, Any]], **shared: Any) -> None:
    """Like `bulk_create(ignore_conflicts=True)`, but with no instances, and so no defaults.

    The rows name the same fields in the same order, and all have the `shared` values too.
    """
    if not rows:
        return
    database = connections[DEFAULT_DB_ALIAS]
    fields: dict[str, Any] = {name: model._meta.get_field(name) for name in (*shared, *rows[0])}

    def stored(values: dict[str, Any]) -> list[Any]:
        return [fields[name].get_db_prep_save(value, database) for name, value in values.items()]

    columns = ", ".join(f'"{field.column}"' for field in fields.values())
    same, blanks = stored(shared), f"({', '.join(['%s'] * len(fields))})"
    size = database.ops.bulk_batch_size(list(fields.values()), rows)
    with database.cursor() as cursor:
        for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
            cursor.execute(
                f'INSERT INTO "{model._meta.db_table}" ({columns}) '
                f"VALUES {', '.join([blanks] * len(batch))} ON CONFLICT DO NOTHING",
                [value for row in batch for value in (*same, *stored(row))],
            )
