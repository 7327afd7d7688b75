"""Copying the whole database to a file, while the site runs."""

import base64
import gzip
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from elicitation.errors import InputError
from elicitation.hosting.backups.format import FORMAT, migrations_named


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
