"""Migrating the database, backing it up while the site runs, and restoring it.

A backup is gzipped JSON lines: a header, then `[model, {field: value}]` for each row.
The header lists the migrations that shaped the rows, which is how a later release reads them.
"""

import base64
import gzip
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.models import JSONField, Value
from filelock import FileLock

from elicitation.config.data import make_data_dir
from elicitation.errors import InputError

FORMAT = "Delphinet backup 1"
UNREADABLE = (gzip.BadGzipFile, EOFError, zlib.error, StopIteration)
MISSHAPEN = (ValueError, LookupError, TypeError, ValidationError)


def migrations_named(
    executor: MigrationExecutor, keys: Iterable[tuple[str, ...]]
) -> list[Migration]:
    """In the order in which they apply."""
    graph, wanted = executor.loader.graph, set(keys)
    if unknown := wanted - set(graph.nodes):
        raise InputError(
            f"This data is from a later release (it has migration {'.'.join(min(unknown))}). "
            "Upgrade Delphinet first."
        )
    plan = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    return [step for step, _backwards in plan if (step.app_label, step.name) in wanted]


def restore(file: IO[bytes]) -> None:
    if connection.introspection.table_names():
        raise InputError(
            "The database is not empty. Restore into a new DELPHINET_DATA folder or a new "
            "PostgreSQL database, before `serve` has run on it."
        )
    with _all_or_nothing():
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


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    # SQLite changes tables inside a transaction only if these checks were already off.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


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


def back_up(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists already. Give the backup a new name.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with _snapshot(), gzip.open(file, "wt", encoding="ascii") as text:
                text.writelines(json.dumps(line, default=_as_text) + "\n" for line in _lines())
            file.flush()
            os.fsync(file)
        draft.rename(path)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which on SQLite takes the write lock and would hold up every answer."""
    mode = "ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else "DEFERRED"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {mode}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _lines() -> Iterator[object]:
    """The tables as they stand, so a database need not be migrated to be backed up."""
    executor = MigrationExecutor(connection)
    steps = migrations_named(executor, executor.loader.applied_migrations)
    if not steps:
        raise InputError("The database is empty. Check DELPHINET_DATA and DATABASE_URL.")
    applied = [(step.app_label, step.name) for step in steps]
    yield {"format": FORMAT, "migrations": applied}
    for model in executor.loader.project_state(applied).apps.get_models(include_auto_created=True):
        for row in model._base_manager.order_by("pk").values().iterator(chunk_size=200):
            yield [model._meta.label_lower, row]


def _as_text(value: object) -> str:
    """Django's own serialisers cut times to milliseconds, which could reorder answers."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value)


def migrate() -> None:
    """Of several servers that start together, one migrates while the rest wait."""
    is_shared = connection.vendor == "postgresql"
    with _advisory_lock() if is_shared else FileLock(make_data_dir() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        migrations_named(executor, applied)  # Refuses a later release's.
        # Django may commit a migration before recording it. A stop in between blocks every start.
        with nullcontext() if applied else _all_or_nothing():
            call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('delphinet migrate'))")
    try:
        yield
    finally:
        connection.close()  # The lock lasts as long as the connection.
