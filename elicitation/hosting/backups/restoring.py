"""Filling an empty database from a backup, in one transaction."""

import gzip
import json
import zlib
from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import IO, Any

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import JSONField, Value

from elicitation.errors import InputError
from elicitation.hosting.backups.format import FORMAT, migrations_named

UNREADABLE = (gzip.BadGzipFile, EOFError, zlib.error, StopIteration)
MISSHAPEN = (ValueError, LookupError, TypeError, ValidationError)


def restore(file: IO[bytes]) -> None:
    if connection.introspection.table_names():
        raise InputError(
            "The database is not empty. Restore into a new DELPHINET_DATA folder or a new "
            "PostgreSQL database, before `serve` has run on it."
        )
    # SQLite changes tables inside a transaction only if these checks were already off.
    with connection.constraint_checks_disabled(), transaction.atomic():
        try:
            with gzip.open(file) as lines:
                _fill(map(json.loads, lines))
        except (*UNREADABLE, *MISSHAPEN) as error:
            raise InputError(
                "The file is damaged, or is not a Delphinet backup. Nothing was restored."
            ) from error
        except (DataError, IntegrityError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"Nothing was restored. The database refused a row: {cause}"
            ) from error
        executor = _executor()
        executor.migrate(executor.loader.graph.leaf_nodes())


def _executor() -> MigrationExecutor:
    # PostgreSQL will not alter a table while checks of its rows are pending.
    return MigrationExecutor(connection, lambda *progress: connection.check_constraints([]))


def _fill(lines: Iterator[Any]) -> None:
    header, executor = next(lines), _executor()
    if header["format"] != FORMAT:
        raise ValueError(header["format"])
    steps = migrations_named(executor, map(tuple, header["migrations"]))
    apps = executor.migrate([], plan=[(step, False) for step in steps]).apps
    for label, group in groupby(lines, key=itemgetter(0)):
        _insert(apps, label, map(itemgetter(1), group))
    connection.check_constraints()
    models = apps.get_models(include_auto_created=True)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _insert(apps: Apps, label: str, rows: Iterator[dict[str, Any]]) -> None:
    model = apps.get_model(label)
    fields = model._meta.concrete_fields
    for field in fields:
        field.auto_now = field.auto_now_add = False  # These are the migrations' copies.
    while batch := list(islice(rows, 200)):
        model._base_manager.bulk_create(
            model(**{field.attname: _value(field, row[field.attname]) for field in fields})
            for row in batch
        )


def _value(field: Any, stored: Any) -> Any:
    if stored is None:
        return Value(None, field) if isinstance(field, JSONField) and not field.null else None
    return field.to_python(stored)
