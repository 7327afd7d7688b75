"""Queries that every save runs. Django takes longer to build one than the database to run it."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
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
