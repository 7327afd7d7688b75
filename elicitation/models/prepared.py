"""Queries on which Django would spend longer than the database: every save's, and large ones."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, Generic, TypeVar
from uuid import UUID

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet, TextField
from django.db.models.functions import Cast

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
        names = [compiler.select[n][0].target.attname for n in compiler.klass_info["select_fields"]]
        return [self._instance(names, row, compiler.annotation_col_map) for row in rows]

    @cached_property
    def _compiled(self) -> tuple[Any, str, Any, Any]:
        compiler: Any = self.query.query.get_compiler(self.query.db)
        sql, given = compiler.as_sql()
        return compiler, sql, given, compiler.get_converters([each[0] for each in compiler.select])

    def _instance(self, names: list[str], row: list[Any], annotations: dict[str, int]) -> Row:
        instance = self.query.model.from_db(self.query.db, names, row[: len(names)])
        vars(instance).update({name: row[place] for name, place in annotations.items()})
        return instance


def many_values(query: QuerySet[Any], names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Like `values_list`, but a UUID or a time that many rows share is parsed once."""
    parsers: dict[str, Callable[[str], Any]] = {
        "UUIDField": cache(UUID),
        "DateTimeField": cache(_utc),
        "JSONField": msgspec.json.decode,
    }
    fields: list[Any] = [query.model._meta.get_field(name) for name in names]
    parse = [parsers.get(getattr(f, "target_field", f).get_internal_type()) for f in fields]
    wanted = [Cast(name, TextField()) if p else name for name, p in zip(names, parse, strict=True)]
    columns = [
        [text and p(text) for text in column] if p else column
        for column, p in zip(zip(*query.values_list(*wanted), strict=True), parse, strict=False)
    ]
    return zip(*columns, strict=True)


def _utc(text: str) -> datetime:
    """Django's connections give every time in UTC."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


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
